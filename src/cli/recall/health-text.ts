import { counted } from '../../base/wording.js';
import { ENTRY_TYPES, STATUSES } from '../../decisions/index.js';
import { oneLine } from '../../formats/text.js';
import type { Health, OutcomeRow } from '../../recall/index.js';
import { styled } from '../output.js';
import { formatTable } from '../table.js';
import { briefLine } from './brief-text.js';

const MOST_ROWS = 5;
// Without the whole history, finding none of these shows nothing.
const FROM_HISTORY = ['Perhaps reverted', 'Stale entries', 'Ungoverned hotspots'];

type Section = readonly [title: string, remedy: string, lines: readonly string[]];

export function formatHealth(health: Health, { all = false }: { readonly all?: boolean } = {}): string {
  const sections = listSections(health);
  const shown = all ? Number.POSITIVE_INFINITY : MOST_ROWS;
  const unseen = health.history.state === 'complete' ? [] : FROM_HISTORY;
  const clear = sections.flatMap(([title, , lines]) =>
    lines.length === 0 && !unseen.includes(title) ? title.toLowerCase() : [],
  );
  return [
    summary(health),
    ...sections.map((section) => formatSection(section, shown)),
    outcomeTable('Outcomes by category', health.outcomes.by_category),
    outcomeTable('Outcomes by decider', health.outcomes.by_decider),
    health.counts.total > 0 && clear.length > 0 && styled('dim', `None found: ${clear.join('; ')}.`),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function summary({ counts, history }: Health): string {
  const some = (names: readonly (keyof Health['counts'])[]): string =>
    names.flatMap((name) => (counts[name] > 0 ? `${counts[name]} ${name}` : [])).join(', ');
  const types = ENTRY_TYPES.flatMap((type) => (counts[type] > 0 ? counted(counts[type], type) : [])).join(', ');
  const unknown = counts.unknown > 0 ? `, ${counts.unknown} that history cannot judge` : '';
  return [
    counts.total > 0
      ? `${counted(counts.total, 'entry', 'entries')} (${types}): ${some(STATUSES)}.`
      : 'The log has no entries. `tiebreak decisions add` and `tiebreak decisions mine` fill it.',
    counts.active > 0 &&
      `Of the active: ${counts.fresh} fresh, ${counts.stale} stale, ${counts.unscoped} with no files${unknown}.`,
    counts.unreadable > 0 && `The log has ${counted(counts.unreadable, 'fault')}; \`tiebreak verify\` names them.`,
    history.note,
  ]
    .filter(Boolean)
    .join('\n');
}

function listSections(health: Health): Section[] {
  const rows = <Row extends Health['proposals'][number]>(list: readonly Row[], detail: (row: Row) => string) =>
    list.map((row) => `${briefLine(row)}  (${oneLine(detail(row))})`);
  const { stale, reverted, conflicts, ungoverned_hotspots: hotspots } = health;
  const review = 'decisions confirm ID, or dismiss ID';
  return [
    ['Conflicts', 'decisions deprecate ID', conflicts.map(({ message }) => oneLine(message))],
    [
      'Perhaps reverted',
      'decisions deprecate ID, or outcome ID --result reversed',
      rows(reverted, ({ revert }) => `${revert.commit.slice(0, 8)} ${revert.subject}`),
    ],
    [
      'Stale entries',
      'check that each still holds',
      rows(stale, (row) => `${row.changed_files} of ${counted(row.files, 'file')} changed`),
    ],
    ['Proposals awaiting review', review, health.proposals.map(briefLine)],
    ['Provisional choices', review, health.provisional.map(briefLine)],
    ['Expired exceptions', 'decisions deprecate ID', rows(health.expired_exceptions, ({ expires }) => expires)],
    ['Unresolved evidence', 'decisions show ID', rows(health.unresolved_evidence, ({ paths }) => paths.join(', '))],
    ['Missing issues', 'decisions amend ID', rows(health.missing_issues, ({ issues }) => issues.join(', '))],
    ['Rules with no check', 'decisions amend ID --forbid', rows(health.rules_without_check, (row) => row.enforcement)],
    ['Decisions due an outcome', 'decisions outcome ID', rows(health.due_outcome, ({ days }) => `${days} days old`)],
    [
      'Ungoverned hotspots',
      'decisions add --files',
      hotspots.map(({ path, commits }) => `${oneLine(path)}  (${commits} commits)`),
    ],
    ['Entries with no files', 'decisions amend ID --files', health.unscoped.map(briefLine)],
  ];
}

function formatSection([title, remedy, lines]: Section, shown: number): string {
  if (lines.length === 0) return '';
  const more = lines.length > shown ? [`… and ${lines.length - shown} more (tiebreak decisions health --all)`] : [];
  const heading = `${styled('bold', `${title}: ${lines.length}`)}  ${styled('dim', `→ ${remedy}`)}`;
  return [heading, ...lines.slice(0, shown), ...more].join('\n  ');
}

const COLUMNS = ['worked', 'mixed', 'did_not_work', 'reversed', 'pending'] as const;

function outcomeTable(title: string, rows: readonly OutcomeRow[]): string {
  if (rows.every((row) => COLUMNS.every((column) => column === 'pending' || row[column] === 0))) return '';
  return formatTable([
    [styled('bold', title), ...COLUMNS.map((column) => column.replaceAll('_', ' '))],
    ...rows.map((row) => [`  ${oneLine(row.name)}`, ...COLUMNS.map((column) => String(row[column]))]),
  ]);
}
