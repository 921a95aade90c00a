import { UsageError } from '../../base/errors.js';
import { field, pick, withDefault } from '../../base/input.js';
import type { ListedEntry } from '../../decisions/index.js';
import { ENTRY_AND_REASON, summarizeEntry } from '../../decisions/index.js';
import { ENTRY_FILTERS, listEntries, showEntry } from '../../recall/index.js';
import { clip } from '../fit.js';
import { offset, paging, takePage, takeTextPage } from '../page.js';
import { defineTool } from '../tool.js';

const LONGEST_STATEMENT = 400;

const list = defineTool({
  name: 'list_decisions',
  title: 'List decisions and rules',
  description:
    'Lists the entries of the log, newest first: rules, decisions, exceptions and couplings. ' +
    'Gives only the active ones, which bind, unless status says otherwise.',
  input: {
    ...pick(ENTRY_FILTERS, 'type', 'enforcement', 'category', 'label', 'issue', 'source', 'text'),
    status: withDefault({ ...ENTRY_FILTERS.status, min: 1 }, ['active']),
    ...paging(),
  },
  async run({ offset, limit, ...filters }, { project }) {
    const entries = await listEntries(project, filters);
    return takePage(entries.toReversed().map(toEntryRow), { offset, limit });
  },
});

const show = defineTool({
  name: 'show_decision',
  title: 'Show one entry',
  description:
    'Gives one entry of the log in full: status, rationale, options, evidence, outcome, lineage and history. ' +
    'If the result lists a key under truncated, pass that key as field to read all of it.',
  input: { id: ENTRY_AND_REASON.id, field: field.text('gives only this key, as pages of text'), offset },
  async run({ id, field, offset }, { project }) {
    const entry = await showEntry(project, { id });
    if (!field) return entry;
    const value: unknown = Object.entries(entry).find(([key]) => key === field)?.[1];
    if (value === undefined) {
      throw new UsageError(`${entry.id} has no ${field}`, { remedy: `It has ${Object.keys(entry).join(', ')}.` });
    }
    const whole = typeof value === 'string' ? value : JSON.stringify(value);
    return { id: entry.id, status: entry.status, field, ...takeTextPage(whole, offset) };
  },
});

export const DECISION_TOOLS = [list, show];

export function toEntryRow(entry: ListedEntry): object {
  const { id, type, status, provisional, superseded_by, enforcement, category, issue, timestamp } = entry;
  const statement = summarizeEntry(entry);
  return {
    ...{ id, type, status, superseded_by, category, issue, timestamp },
    // A provisional entry binds, which a proposal does not.
    provisional: status === 'active' ? provisional : undefined,
    // A decision can carry the key without being enforced.
    enforcement: type === 'decision' ? undefined : enforcement,
    title: entry.title && entry.title !== statement ? clip(entry.title, LONGEST_STATEMENT) : undefined,
    statement: clip(statement, LONGEST_STATEMENT),
    files: entry.files ?? entry.check?.paths ?? entry.paths,
    expires: entry.expires,
    outcome: entry.outcome?.result,
  };
}
