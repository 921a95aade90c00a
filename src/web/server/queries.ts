// The routes that read. Each loads its operation on first use, so that the first view waits for no other.
import { basename } from 'node:path';
import { BUILD } from '../../base/build.js';
import { UsageError } from '../../base/errors.js';
import { ENTRY_TYPES, STATUSES } from '../../decisions/index.js';
import { browseEntries, entryDetail, listInbox } from '../../inbox/index.js';
import type { Choices, GraphQueries, Queries } from '../api.js';
import { ENFORCEMENT, OUTCOME } from './actions.js';
import type { Routes } from './route.js';

const BY_ID = { fields: { id: 'text' }, required: ['id'] } as const;

const CHOICES = { select: 'texts', scenario: 'text' } as const;

const GRAPH_QUERIES: Routes<GraphQueries> = {
  '/api/graph': {
    fields: CHOICES,
    run: async (project, input) => (await import('../../graph/index.js')).architectureGraph(project, selected(input)),
  },
  '/api/what-if': {
    fields: { ...CHOICES, compare: 'text' },
    run: async (project, input) => (await import('../../graph/index.js')).whatIf(project, selected(input)),
  },
  '/api/entity': {
    fields: { ...CHOICES, entity: 'text' },
    required: ['entity'],
    run: async (project, input) => (await import('../../graph/index.js')).inspectEntity(project, selected(input)),
  },
};

export const QUERIES: Routes<Queries> = {
  ...GRAPH_QUERIES,
  '/api/project': { fields: {}, run: ({ root }) => ({ name: basename(root), root, version: BUILD.version }) },
  '/api/inbox': {
    fields: {},
    async run(project) {
      const provisional = await browseEntries(project, { provisional: true, status: ['active'], limit: Infinity });
      return {
        ...(await listInbox(project)),
        provisional: provisional.entries,
      };
    },
  },
  '/api/precedents': {
    fields: { id: 'text', question: 'text' },
    required: ['id'],
    run: async (project, input) => (await import('../../inbox/index.js')).questionPrecedents(project, input),
  },
  '/api/board': {
    fields: { text: 'text', limit: 'count' },
    run: async (project, input) => (await import('../../inbox/index.js')).issueBoard(project, input),
  },
  '/api/machine': { fields: {}, run: async () => (await import('../../inbox/index.js')).issueChart() },
  '/api/timeline': {
    ...BY_ID,
    run: async (project, input) => (await import('../../inbox/index.js')).issueTimeline(project, input),
  },
  '/api/runs': {
    fields: {},
    run: async (project) => (await import('../../inbox/index.js')).listRuns(project),
  },
  '/api/report': {
    fields: { run: 'count' },
    run: async (project, { run }) => (await import('../../workflow/index.js')).runReport(project, run),
  },
  '/api/entries': {
    fields: {
      ...{ text: 'text', category: 'text', label: 'text', source: 'text', issue: 'text' },
      ...{ noOutcome: 'flag', staleOnly: 'flag', provisional: 'flag', offset: 'count', limit: 'count' },
      type: { oneOf: ENTRY_TYPES },
      status: { oneOf: STATUSES, many: true },
      enforcement: ENFORCEMENT,
      outcome: OUTCOME,
    },
    run: browseEntries,
  },
  '/api/entry': { ...BY_ID, run: entryDetail },
  '/api/why': {
    fields: { query: 'text', limit: 'count' },
    required: ['query'],
    run: async (project, input) => (await import('../../recall/index.js')).whyQuestion(project, input),
  },
  '/api/health': {
    fields: {},
    run: async (project) => (await import('../../recall/index.js')).decisionHealth(project),
  },
};

// The routes that compile the architecture graph.
function selected<Input extends Choices>({ select = [], ...rest }: Input) {
  const pairs = select.map((choice): [string, string] => {
    const [, decision, option] = /^([^=]+)=(.+)$/s.exec(choice) ?? [];
    if (decision && option) return [decision, option];
    throw new UsageError(`"${choice}" is not a selection`, { remedy: 'Write it as DECISION=OPTION.' });
  });
  return { ...rest, selections: Object.fromEntries(pairs) };
}
