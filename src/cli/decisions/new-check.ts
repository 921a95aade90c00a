import type { Command } from 'commander';
import { counted } from '../../base/wording.js';
import { oneLine } from '../../formats/text.js';
import type { Confirm, NewCheck } from '../../rules/index.js';
import { commonOptions } from '../command.js';
import { isInteractive, note } from '../output.js';

const MOST_LISTED = 10;
const HEADINGS = { given: 'Check', derived: 'Derived check (--no-check declines it)', drafted: 'Drafted check' };

/** Shows what a new check finds. On a terminal it asks about one that a model wrote, or that would have stopped work. */
export function confirmCheck(command: Command): Confirm {
  return async (check) => {
    if (commonOptions(command).json) return undefined;
    for (const line of describeCheck(check)) note(line);
    const { origin, preview } = check;
    const isSurprising = origin === 'derived' && preview !== null && preview.hits.length + preview.stopped.length > 0;
    if (!isInteractive() || (origin !== 'drafted' && !isSurprising)) return undefined;
    const { agrees, Cancelled } = await import('./form.js');
    return agrees('Add this check?').catch((error: unknown) => {
      if (error instanceof Cancelled) return false;
      throw error;
    });
  };
}

function describeCheck({ origin, flags, preview }: NewCheck): string[] {
  const heading = `${HEADINGS[origin]}: ${flags}`;
  if (!preview) return [heading];
  const { hits, commits, stopped, idle } = preview;
  const list = (items: readonly string[]): string[] => [
    ...items.slice(0, MOST_LISTED).map((item) => `  ${oneLine(item)}`),
    ...(items.length > MOST_LISTED ? [`  and ${items.length - MOST_LISTED} more`] : []),
  ];
  const place = ({ path, line, detail }: (typeof hits)[number]): string =>
    `${path ?? '.'}${line ? `:${line}` : ''}: ${detail}`;
  return [
    heading,
    ...(idle ? [`It checks less than it says: ${idle}.`] : []),
    hits.length === 0
      ? 'It has no hits in the repository.'
      : `It has ${counted(hits.length, 'hit')} in the repository. Only new ones will count.`,
    ...list(hits.map(place)),
    ...(commits === 0
      ? []
      : [`It would have stopped ${stopped.length || 'none'} of the last ${counted(commits, 'commit')}.`]),
    ...list(
      stopped.map(
        ({ commit, subject, hits: found }) => `${commit.slice(0, 7)} ${subject} (${found.slice(0, 1).map(place)})`,
      ),
    ),
  ];
}
