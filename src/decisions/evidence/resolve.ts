import { headingText } from '../../formats/anchors.js';
import type { Evidence } from '../../formats/generated/entry.js';
import { passageHash } from '../../formats/passages.js';
import { wordingOf } from '../../formats/quotes.js';
import type { Project } from '../../project/project.js';
import type { Entry } from '../entry.js';
import { findElsewhere } from './find-elsewhere.js';
import { type Place, placeFinder } from './places.js';

export interface Resolved {
  /** As it was given. */
  readonly entry: Entry;
  /** All its rows, as they now stand. */
  readonly evidence: Evidence[];
}

interface ResolveOptions {
  /** The files that text may have moved to. By default, all that git does not ignore. */
  readonly paths?: readonly string[];
}

/**
 * Looks for each quote where its row says, then in the rest of that file, then in other files. It gives the entries of
 * which a row has moved, is gone or is back, and writes nothing.
 */
export async function resolveEvidence(
  project: Project,
  entries: readonly Entry[],
  { paths }: ResolveOptions = {},
): Promise<Resolved[]> {
  const rows = entries.flatMap(({ evidence = [] }) => evidence.filter(isAnchored));
  const placesIn = placeFinder(project);
  const now = new Map<Evidence, Evidence>();
  const lost: Evidence[] = [];
  for (const row of rows.toSorted((one, other) => (one.path < other.path ? -1 : 1))) {
    const places = placesIn(row.path, row);
    // A file that cannot be read says nothing either way.
    if (!places) continue;
    const same = places.find((place) => hasHeading(place, row));
    const place = same ?? places[0];
    if (place && !same) now.set(row, movedTo(row, place));
    else if (place && row.state === 'unresolved') now.set(row, current(row));
    // The whole tree is searched once, when the text goes, and not on every later run.
    else if (!place && row.state !== 'unresolved') lost.push(row);
  }
  const found = await findElsewhere(project, lost, paths);
  const searched = new Set(lost);
  for (const { evidence = [] } of entries) {
    for (const row of evidence.filter((one) => searched.has(one))) {
      const place = found.get(row);
      // A copy that the entry cites already was there before, and is not where this text went.
      const isCited = evidence.some(({ path, quote }) => path === place?.path && quote === row.quote);
      now.set(row, place && !isCited ? movedTo(row, place) : { ...row, state: 'unresolved' });
    }
  }
  return entries.flatMap((entry) => {
    const { evidence = [] } = entry;
    return evidence.some((row) => now.has(row)) ? { entry, evidence: evidence.map((row) => now.get(row) ?? row) } : [];
  });
}

/** What a commit or a conversation said cannot move. */
function isAnchored(row: Evidence): row is Evidence & { path: string } {
  return !!row.path && !row.commit && wordingOf(row.quote ?? '') !== '';
}

/** A source that read one section knows only the headings within it. */
function hasHeading({ passage }: Place, { heading = '' }: Evidence): boolean {
  return !passage || wordingOf(headingText(passage.headings)).endsWith(wordingOf(heading));
}

function movedTo(row: Evidence, { path, passage }: Place): Evidence {
  const { heading: _earlier, ...rest } = current(row);
  const heading = headingText(passage?.headings ?? []);
  return { ...rest, path, ...(heading && { heading }), ...(passage && { hash: passageHash(passage.text) }) };
}

function current({ state: _earlier, ...row }: Evidence): Evidence {
  return row;
}
