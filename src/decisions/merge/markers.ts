import { TiebreakError } from '../../base/errors.js';
import { detectLineEnd } from '../../formats/text.js';
import type { Sides } from './merge-entries.js';

type Place = 'both' | 'ours' | 'base' | 'theirs';

// Each marker, the places where it may stand, and the place that it opens.
const MARKERS: readonly (readonly [RegExp, readonly Place[], Place])[] = [
  [/^<{7,}(?:\s|$)/, ['both'], 'ours'],
  [/^\|{7,}(?:\s|$)/, ['ours'], 'base'],
  [/^={7,}\s*$/, ['ours', 'base'], 'theirs'],
  [/^>{7,}(?:\s|$)/, ['theirs'], 'both'],
];

/** The text as each side of git's conflict markers has it, or undefined when it has none. */
export function splitConflict(text: string, path: string): Sides<string> | undefined {
  if (!/(?:^|[\r\n])<{7}/.test(text)) return undefined;
  const sides = { ours: '', theirs: '' };
  const fail = (cause: string, line: number): TiebreakError =>
    new TiebreakError(cause, { path, line, remedy: 'Resolve the conflict by hand.' });
  let place: Place = 'both';
  let opened = 0;
  for (const [index, line] of text.split(/(?<=\n)/).entries()) {
    const [, after, opens] = MARKERS.find(([marker]) => marker.test(line)) ?? [];
    if (opens) {
      if (!after?.includes(place)) throw fail('this git conflict marker is out of place', index + 1);
      if (opens === 'ours') opened = index + 1;
      place = opens;
      continue;
    }
    if (place === 'both' || place === 'ours') sides.ours += line;
    if (place === 'both' || place === 'theirs') sides.theirs += line;
  }
  if (place !== 'both') throw fail('this git conflict marker is never closed', opened);
  return opened > 0 ? sides : undefined;
}

/** Both texts between markers, as git would write them. */
export function markConflict(ours: string, theirs: string): string {
  const end = detectLineEnd(ours);
  const ended = (text: string): string => (/[\r\n]$/.test(text) ? text : text + end);
  return `<<<<<<< ours${end}${ended(ours)}=======${end}${ended(theirs)}>>>>>>> theirs${end}`;
}
