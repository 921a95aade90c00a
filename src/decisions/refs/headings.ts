import { TiebreakError } from '../../base/errors.js';
import { type RenderedHeading, renderHeadings } from '../../formats/markdown.js';
import { oneLine } from '../../formats/text.js';

export interface Section extends RenderedHeading {
  readonly anchor: string;
}

const CANDIDATES_SHOWN = 20;

/** Every heading, with the anchor that GitHub gives it. */
export function listSections(lines: readonly string[]): Section[] {
  const uses = new Map<string, number>();
  return renderHeadings(lines).map((heading) => ({
    ...heading,
    text: oneLine(heading.text),
    anchor: unusedAnchor(slugify(heading.text), uses),
  }));
}

/** The sections that a name can mean: the one with that anchor, or else those with that text. */
export function sectionsNamed(sections: readonly Section[], typed: string): Section[] {
  const name = percentDecoded(typed).trim().normalize();
  const fold = (text: string): string => oneLine(text).normalize().toLowerCase();
  const wanted = fold(name.replace(/^#+ */, ''));
  const tests: ((section: Section) => boolean)[] = [
    ({ anchor }) => anchor.normalize() === name.replace(/^#/, ''),
    ({ text, markup }) => fold(text) === wanted || fold(markup) === wanted,
    ({ anchor }) => anchor.normalize() === slugify(wanted),
  ];
  return tests.map((test) => sections.filter(test)).find((found) => found.length > 0) ?? [];
}

/** The one section that a name means, or an error that gives the candidates. */
export function sectionNamed(sections: readonly Section[], name: string, path: string): Section {
  const found = sectionsNamed(sections, name);
  const [only] = found;
  if (only && found.length === 1) return only;
  if (only) throw new TiebreakError(`${found.length} headings match "${name}"`, { path, remedy: offer(found) });
  const slug = slugify(name);
  const near = sections.filter(({ anchor }) => anchor.includes(slug));
  const remedy =
    sections.length === 0 ? 'It has no headings to choose from.' : offer([...new Set([...near, ...sections])]);
  throw new TiebreakError(`no heading matches "${name}"`, { path, remedy });
}

function offer(sections: readonly Section[]): string {
  const shown = sections.slice(0, CANDIDATES_SHOWN).map(({ anchor, start }) => `#${anchor} (line ${start + 1})`);
  const rest = sections.length - shown.length;
  return `Give one of ${shown.join(', ')}${rest > 0 ? `, or of ${rest} more that \`decisions ref --list-headings\` shows` : ''}.`;
}

function slugify(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{Alphabetic}\p{M}\p{Nd}\p{Pc} -]/gu, '')
    .replaceAll(' ', '-');
}

/** A repeated anchor gets `-1`, `-2` and so on. */
function unusedAnchor(slug: string, uses: Map<string, number>): string {
  let anchor = slug;
  while (uses.has(anchor)) {
    const count = (uses.get(slug) ?? 0) + 1;
    uses.set(slug, count);
    anchor = `${slug}-${count}`;
  }
  uses.set(anchor, 0);
  return anchor;
}

/** A browser's address bar encodes an anchor. A `%` that encodes nothing is the heading's own. */
function percentDecoded(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}
