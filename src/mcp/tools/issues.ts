import * as z from 'zod';
import { listInbox } from '../../inbox/index.js';
import { issueText, listIssues, STATUSES, searchIssues, showIssue } from '../../issues/index.js';
import { relativePath } from '../../project/project.js';
import { filled, name, names } from '../arguments.js';
import { offset, pageOf, paging, textPageOf, withPage } from '../page.js';
import { defineTool } from '../tool.js';

const list = defineTool({
  name: 'list_issues',
  title: 'List issues',
  description:
    'Lists the issues of the backlog by priority; the open ones unless status says otherwise. ' +
    'An issue with decision_needed must not be implemented until its question is answered.',
  input: z.strictObject({
    query: name.optional().describe('Words that must all occur in its id, title or text.'),
    status: z.array(z.enum([...STATUSES, 'all'])).optional(),
    type: names.optional().describe('Such as BUG, FEAT or ENH.'),
    priority: names.optional().describe('Such as P0 or P1.'),
    label: names.optional().describe('Any one of them is enough.'),
    parent: name.optional().describe('The id of an epic.'),
    milestone: name.optional(),
    decision_needed: z.boolean().optional(),
    ...paging(),
  }),
  async run({ offset, limit, query, decision_needed, ...rest }, { project }) {
    const filters = { ...rest, decisionNeeded: decision_needed };
    const rows = await (query ? searchIssues(project, { ...filters, query }) : listIssues(project, filters));
    const items = rows.map((row) => ({ ...withoutNulls(row), path: relativePath(project, row.path) }));
    return pageOf(items, { offset, limit });
  },
});

const show = defineTool({
  name: 'show_issue',
  title: 'Show one issue',
  description: "Gives an issue's fields and its Markdown. A long text comes in pages.",
  input: z.strictObject({ id: filled(name).describe('Such as FEAT-007, feat-7 or 7.'), offset }),
  async run({ id, offset }, { project }) {
    const { summary: _inTheText, ...card } = await showIssue(project, { id });
    return withPage({ fields: withoutNulls(card) }, textPageOf(await issueText(project, { id }), offset));
  },
});

const inbox = defineTool({
  name: 'inbox',
  title: 'What waits for a person',
  description:
    'Lists what only a person can settle: the open questions of issues (kind question), the questions of loops ' +
    '(ask), and proposed entries (proposal). Pass them on to the user; no tool answers them.',
  input: z.strictObject({ kind: z.enum(['question', 'ask', 'proposal']).optional(), ...paging() }),
  async run({ kind, ...at }, { project }) {
    const { questions, asks, proposals } = await listInbox(project);
    const items = [
      ...questions.map((question) => ({ ...question, kind: 'question' })),
      ...asks.map((ask) => ({ ...ask, kind: 'ask' })),
      ...proposals.map((proposal) => ({ ...proposal, kind: 'proposal', status: 'proposed' })),
    ].filter((item) => kind === undefined || item.kind === kind);
    const counts = { questions: questions.length, asks: asks.length, proposals: proposals.length };
    return { counts, ...pageOf(items, at) };
  },
});

export const ISSUE_TOOLS = [list, show, inbox];

function withoutNulls(value: object): object {
  return Object.fromEntries(Object.entries(value).filter(([, part]) => part !== null));
}
