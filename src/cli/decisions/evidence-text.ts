// What backs an entry: its evidence, and how it compares with the work that landed.
import type { Evidence, Reconciliation } from '../../formats/generated/entry.js';
import { oneLine } from '../../formats/text.js';

/** Where a row points, and what it quotes. */
export function evidenceCells(row: Evidence): [string, string] {
  const { source, path, commit, heading, quote, verdict, repeats, state } = row;
  const revision = commit && `${source === 'pr' ? 'pull request' : 'commit'} ${commit.slice(0, 10)}`;
  const notes = [
    verdict,
    repeats && `said in ${repeats} conversations`,
    state === 'unresolved' && 'unresolved: the text is gone',
  ]
    .filter(Boolean)
    .join(', ');
  return [
    [path ?? revision ?? source, heading].filter(Boolean).join(' # '),
    [quote, notes && `(${notes})`].filter(Boolean).join(' '),
  ];
}

export function reconciliationLines({ state, reason, deviations, citations }: Reconciliation): string[] {
  const cited = citations.map(({ kind, commit, path, quote }) => {
    return `${kind} ${commit ? `${commit.slice(0, 7)} ` : ''}${path}: ${quote}`;
  });
  return [`${state}: ${reason}`, ...deviations, ...cited].map(oneLine);
}
