import type { Command } from 'commander';
import type { Change } from '../../decisions/index.js';
import { oneLine } from '../../formats/text.js';
import { type RelatedEntry, type ShownEntry, showEntry } from '../../recall/index.js';
import { addExamples, loadProject, report } from '../command.js';
import { styled } from '../output.js';
import { formatScoreTable } from '../steps/score-table.js';
import { formatTable, shorten } from '../table.js';
import { actorText, coreFields, field, headline, statusText } from './entry-text.js';
import { evidenceCells, reconciliationLines } from './evidence-text.js';

export function define(command: Command): void {
  command.argument('<id>', 'an id, or any unique start of one').action(async (id: string) => {
    report(command, await showEntry(await loadProject(command), { id }), render);
  });
  addExamples(command, 'tiebreak decisions show 3918de12');
}

function render(entry: ShownEntry): string {
  const { lineage, linked_from: linkedFrom, history = [], evidence = [] } = entry;
  return [
    styled('bold', headline(entry)) + field('title', entry.title) + coreFields(entry) + details(entry).join(''),
    scoreTable(entry),
    section('Evidence', [...optionEvidence(entry), ...evidence.map(evidenceCells)]),
    section(
      'Lineage',
      lineage.length > 1 ? lineage.map((other) => relatedRow(other.id === entry.id ? '*' : '', other)) : [],
    ),
    section(
      'Linked from',
      linkedFrom.map((other) => relatedRow(other.link, other)),
    ),
    history.length > 0 ? [styled('bold', 'History'), ...history.flatMap(changeLines)].join('\n') : '',
  ]
    .filter((part) => part !== '')
    .join('\n\n');
}

function details(entry: ShownEntry): string[] {
  const { check, links, decided_by: decidedBy, confirmed_by: confirmedBy, stored_at: place } = entry;
  const values: Record<string, string | readonly string[] | undefined> = {
    outcome_notes: entry.outcome?.notes,
    question: entry.question?.text,
    selected: entry.selected === null ? 'none of the options' : entry.selected,
    alternatives_rejected: entry.alternatives_rejected,
    context: entry.context,
    consequences: entry.consequences,
    status: statusText(entry),
    enforcement: entry.enforcement,
    scope: entry.scope,
    issue: entry.issue,
    files: entry.files,
    forbid: check?.forbid,
    require: check?.require,
    check_command: check?.command,
    forbid_dependency: check?.forbid_dependency,
    forbid_import: check?.forbid_import,
    forbid_code: check?.forbid_code,
    example: check?.example,
    frozen: check?.frozen ? 'yes' : undefined,
    paths: check?.paths ?? entry.paths,
    expires: entry.expires,
    supersedes: links?.supersedes ?? entry.supersedes,
    refines: links?.refines,
    relates_to: links?.relates_to,
    conflicts_with: links?.conflicts_with,
    refs: entry.refs?.map(({ path }) => path),
    source: entry.source,
    source_issue_id: entry.source_issue_id,
    source_session_id: entry.source_session_id,
    confidence: entry.confidence?.toString(),
    reconciliation: entry.reconciliation && reconciliationLines(entry.reconciliation).join('\n'),
    decided_by: decidedBy && actorText(decidedBy),
    confirmed_by: confirmedBy && actorText(confirmedBy),
    timestamp: entry.timestamp,
    stored_at: `${place.path}:${place.line}`,
  };
  return Object.entries(values).map(([name, value]) =>
    field(name, typeof value === 'object' ? value.join(', ') : value),
  );
}

function scoreTable({ options = [], selected = null }: ShownEntry): string {
  if (options.length === 0) return '';
  const reports = options.map(({ label, title, scores = null, total = null, evidence = [] }) => ({
    ...{ label, title, scores, total, evidence },
    vetoes: [],
  }));
  const table = formatScoreTable({ options: reports, selected }, '  ');
  return `${styled('bold', 'Options')}\n${table}`;
}

function optionEvidence({ options = [] }: ShownEntry): string[][] {
  return options.flatMap(({ label, evidence = [], vetoes = [] }) =>
    [...vetoes.map((veto) => `Ruled out: ${veto}`), ...evidence].map((text) => [label, text]),
  );
}

function relatedRow(mark: string, { id, type, status, timestamp, title, statement }: RelatedEntry): string[] {
  return [mark, id, type, status, timestamp.slice(0, 10), shorten(title || statement, 60)];
}

/** Who did what, and under that each earlier value. `--json` has them in full. */
function changeLines({ at, by, action, old, note }: Change): string[] {
  const values = Object.entries(old).map(([key, value]) => {
    const text = typeof value === 'string' && value !== '' ? value : JSON.stringify(value);
    return `${key} was ${value === null ? 'not set' : shorten(oneLine(text), 100)}`;
  });
  return [
    `  ${oneLine(`${at}  ${action} by ${actorText(by)}${note ? `: ${note}` : ''}`)}`,
    ...values.map((line) => `    ${oneLine(line)}`),
  ];
}

function section(title: string, rows: readonly string[][]): string {
  const cleaned = rows.map((row) => row.map(oneLine));
  return rows.length === 0 ? '' : `${styled('bold', title)}\n${formatTable(cleaned, '  ')}`;
}
