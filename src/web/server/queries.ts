// The routes that read. Those with much to load do so on first use, so that the first view waits for no other.
import { basename } from 'node:path';
import { BUILD } from '../../base/build.js';
import { field, type Input, pick } from '../../base/input.js';
import { ENTRY_AND_REASON } from '../../decisions/index.js';
import {
  architectureGraph,
  CODE_INPUT,
  GRAPH_INPUT,
  INSPECT_INPUT,
  inspectEntity,
  parseSelections,
  showCode,
  WHAT_IF_INPUT,
  whatIf,
} from '../../graph/index.js';
import { BOARD_INPUT, BROWSE_INPUT, browseEntries, entryDetail, issueBoard, listInbox } from '../../inbox/index.js';
import { ISSUE_ID } from '../../issues/index.js';
import { QUESTION_INPUT } from '../../recall/index.js';
import { route } from './route.js';

// A query string cannot hold the object `selections`.
const CHOICES = {
  select: field.list('each is DECISION=OPTION, such as FEAT-001:q1=B'),
  scenario: GRAPH_INPUT.scenario,
};

export const QUERIES = {
  '/api/project': route({}, ({ root, config }) => ({
    name: config.project.name || basename(root),
    root,
    version: BUILD.version,
  })),
  '/api/inbox': route({}, async (project) => {
    const { entries } = await browseEntries(project, { provisional: true, status: ['active'], limit: Infinity });
    const { work } = await (await import('../../workflow/index.js')).listWorkToReview(project);
    const landed = work.filter(({ state }) => state === 'landed');
    return { ...(await listInbox(project)), landed, provisional: entries };
  }),
  '/api/work': route(ISSUE_ID, async (project, input) =>
    (await import('../../workflow/index.js')).showWork(project, input),
  ),
  '/api/precedents': route({ ...ISSUE_ID, question: field.text('such as q2') }, async (project, input) =>
    (await import('../../inbox/index.js')).questionPrecedents(project, input),
  ),
  '/api/board': route(BOARD_INPUT, issueBoard),
  '/api/machine': route({}, async () => (await import('../../inbox/index.js')).issueChart()),
  '/api/timeline': route(ISSUE_ID, async (project, input) =>
    (await import('../../inbox/index.js')).issueTimeline(project, input),
  ),
  '/api/runs': route({}, async (project) => (await import('../../inbox/index.js')).listRuns(project)),
  '/api/report': route({ run: field.integer('the latest by default') }, async (project, { run }) =>
    (await import('../../workflow/index.js')).runReport(project, run),
  ),
  '/api/entries': route(BROWSE_INPUT, browseEntries),
  '/api/entry': route(pick(ENTRY_AND_REASON, 'id'), entryDetail),
  '/api/why': route(pick(QUESTION_INPUT, 'query', 'limit'), async (project, input) =>
    (await import('../../recall/index.js')).whyQuestion(project, input),
  ),
  '/api/health': route({}, async (project) => (await import('../../recall/index.js')).decisionHealth(project)),
  '/api/graph': route(CHOICES, (project, input) => architectureGraph(project, withSelections(input))),
  '/api/code': route(CODE_INPUT, showCode),
  '/api/what-if': route({ ...CHOICES, compare: WHAT_IF_INPUT.compare }, (project, input) =>
    whatIf(project, withSelections(input)),
  ),
  '/api/entity': route({ ...CHOICES, entity: INSPECT_INPUT.entity }, (project, input) =>
    inspectEntity(project, withSelections(input)),
  ),
};

function withSelections<Given extends Input<typeof CHOICES>>({ select = [], ...rest }: Given) {
  return { ...rest, selections: parseSelections(select) };
}
