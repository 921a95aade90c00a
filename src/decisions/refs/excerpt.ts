import { TiebreakError } from '../../base/errors.js';
import { splitLines } from '../../formats/text.js';
import { decodeText } from '../../formats/utf8.js';
import type { Project } from '../../project/project.js';
import { fetchFromGitHub } from './github.js';
import { listSections, type Section, sectionNamed, sectionsNamed } from './headings.js';
import { readLocalDocument } from './local.js';
import { parseSpec } from './spec.js';

/** The part of a document that a spec selects. */
export interface Excerpt {
  /** A spec that selects the same again, with anchors for the headings. */
  readonly source: string;
  /** The commit that holds this text, where one does. */
  readonly revision?: string;
  /** The document's own path. */
  readonly path: string;
  readonly anchor?: string;
  /** With line feeds, and one at the end. */
  readonly text: string;
  readonly sections: readonly Section[];
}

/** Reads what a spec names, leaving out the subsections that it or `exclude` names. It writes nothing. */
export async function readExcerpt(project: Project, typed: string, exclude: readonly string[] = []): Promise<Excerpt> {
  const { document, repository, path, fragment } = parseSpec(typed);
  const file = repository
    ? { ...(await fetchFromGitHub(project, repository, path)), path }
    : await readLocalDocument(project, path);
  const name = repository ? document : file.path;
  const text = decodeText(file.bytes, name);
  if (text.includes('\0')) throw new TiebreakError('this is binary data, not Markdown', { path: name });
  const lines = splitLines(text);
  const all = listSections(lines);

  // A heading's own text may hold a tilde.
  const isOneName = sectionsNamed(all, fragment).some((section) => section.text.includes('~'));
  const [heading, ...excluded] = isOneName ? [fragment] : fragment.split('~');
  const chosen = heading ? sectionNamed(all, heading, name) : undefined;
  const [from, to] = [chosen?.start ?? 0, chosen?.end ?? lines.length];
  const inside = all.filter((section) => section !== chosen && section.start >= from && section.start < to);
  const place = chosen ? `${name}#${chosen.anchor}` : name;
  const dropped = [...new Set([...excluded, ...exclude].map((each) => sectionNamed(inside, each, place)))];
  const isKept = (line: number): boolean =>
    line >= from && line < to && !dropped.some(({ start, end }) => line >= start && line < end);

  const kept = lines.filter((_, line) => isKept(line));
  const last = kept.findLastIndex((line) => line.trim() !== '');
  if (last === -1)
    throw new TiebreakError('there is no text to keep', { path: place, remedy: 'Name a part that has some.' });
  const selection = [chosen, ...dropped].map((section) => section?.anchor ?? '').join('~');
  return {
    source: selection === '' ? name : `${name}#${selection}`,
    revision: file.revision,
    path: file.path,
    anchor: chosen?.anchor,
    text: `${kept.slice(0, last + 1).join('\n')}\n`,
    sections: all.filter(({ start }) => isKept(start)),
  };
}
