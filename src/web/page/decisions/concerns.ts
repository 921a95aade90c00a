import type { Brief, Health } from '../../../recall/index.js';
import type { Tone } from '../ui/badge.js';
import { count } from '../ui/text.js';
import { shortId } from './wording.js';

export interface Concern {
  readonly title: string;
  readonly tone: Tone;
  /** What to do about it. */
  readonly advice: string;
  /** A row without a text is named by its entry. */
  readonly rows: readonly { readonly entry?: string; readonly text: string; readonly detail: string }[];
}

/** What in the log needs attention, the gravest first. */
export function listConcerns(health: Health): Concern[] {
  const concerns: Concern[] = [
    {
      title: 'Conflicts',
      tone: 'bad',
      advice: 'Retire one side with `tiebreak decisions deprecate`.',
      rows: health.conflicts.flatMap(({ entries, message }) =>
        entries.map((entry) => ({ entry, text: '', detail: message })),
      ),
    },
    {
      title: 'Possibly reverted',
      tone: 'bad',
      advice: 'If the commit took the decision back, record the outcome as reversed.',
      rows: rows(health.reverted, ({ revert }) => `${revert.commit.slice(0, 8)} ${revert.subject}`),
    },
    {
      title: 'Expired exceptions',
      tone: 'warn',
      advice: 'The rule binds again. Extend or retire the exception.',
      rows: rows(health.expired_exceptions, ({ expires }) => `Expired ${expires.slice(0, 10)}`),
    },
    {
      title: 'Stale',
      tone: 'warn',
      advice: 'Half their files or more have changed. Check that they still hold.',
      rows: rows(health.stale, (row) => `${row.changed_files} of ${count(row.files, 'file')} changed`),
    },
    {
      title: 'Lost evidence',
      tone: 'warn',
      advice: 'The quoted text is gone. Check that they still hold.',
      rows: rows(health.unresolved_evidence, ({ paths }) => paths.join(', ')),
    },
    {
      title: 'To review',
      tone: 'info',
      advice: 'A proposal binds once you confirm it. A provisional choice binds already.',
      rows: [...rows(health.provisional, () => 'Provisional'), ...rows(health.proposals, () => 'Proposed')],
    },
    {
      title: 'Outcome due',
      tone: 'info',
      advice: 'Open one and record how it turned out.',
      rows: rows(health.due_outcome, ({ days }) => `Decided ${count(days, 'day')} ago`),
    },
    {
      title: 'Rules without a check',
      tone: 'neutral',
      advice: 'Add one with `tiebreak decisions amend ID --forbid PATTERN`.',
      rows: rows(health.rules_without_check, ({ enforcement }) => enforcement),
    },
    {
      title: 'Busy files with no decision',
      tone: 'neutral',
      advice: 'Name them in an entry with `tiebreak decisions amend ID --files PATH`.',
      rows: health.ungoverned_hotspots.map(({ path, commits }) => ({ text: path, detail: count(commits, 'commit') })),
    },
    {
      title: 'Missing issues',
      tone: 'neutral',
      advice: 'They name an issue that is not in the backlog. Restore it, or amend the entry.',
      rows: rows(health.missing_issues, ({ issues }) => issues.join(', ')),
    },
    {
      title: 'No files named',
      tone: 'neutral',
      advice: 'Staleness cannot be told. Use `tiebreak decisions amend ID --files PATH`.',
      rows: rows(health.unscoped, () => ''),
    },
  ];
  return concerns.filter((concern) => concern.rows.length > 0);
}

function rows<Row extends Brief>(briefs: readonly Row[], describeRow: (row: Row) => string): Concern['rows'] {
  return briefs.map((row) => ({
    entry: row.id,
    text: row.title || row.statement || shortId(row.id),
    detail: describeRow(row),
  }));
}
