import { expect, test } from 'vitest';
import { checkReadiness } from '../../../src/issues/use-cases/checks.js';
import { listIssues, searchIssues } from '../../../src/issues/use-cases/list.js';
import { nextIssue } from '../../../src/issues/use-cases/next-issue.js';
import { sequenceIssues } from '../../../src/issues/use-cases/sequence.js';
import { showIssue } from '../../../src/issues/use-cases/show.js';
import { sandbox } from '../../support/sandbox.js';

const issue = (fields, body = '') => `---\n${fields}\n---\n${body}`;
const FILES = {
  '.issues/bugs/P1-BUG-001-a.md': issue(
    'title: Crash\nlabels: cli, io\neffort: 3',
    '## Summary\n\nThe cache breaks.\n',
  ),
  '.issues/bugs/P3-BUG-002-b.md': issue(
    'title: Cache breaks\nconfidence_score: 85\noutcome_confidence: 70\ndecision_needed: true\nparent: EPIC-5\neffort: 1',
    'This depends on BUG-001.\n',
  ),
  '.issues/features/P0-FEAT-003-c.md': issue(
    'outcome_confidence: 99\nblocked_by: BUG-002\ndepends_on: [BUG-001, ENH-4]',
  ),
  '.issues/enhancements/P2-ENH-004-d.md': issue('status: completed\nmilestone: v1'),
  '.issues/epics/P0-EPIC-005-e.md': issue('outcome_confidence: 100'),
};
const open = (config = {}, files = FILES) => sandbox({ '.ll/ll-config.json': config, ...files }, { git: false }).open();
const numbers = (rows) => rows.map(({ id }) => Number(id.split('-')[1]));

test.each([
  [{}, [3, 5, 1, 2]],
  [{ status: ['all'], sort: 'id', desc: true, limit: 2 }, [5, 4]],
  [{ status: ['Done'], milestone: 'v1' }, [4]],
  [{ type: ['bug'], priority: ['p1', 'P0'] }, [1]],
  [{ label: ['IO'] }, [1]],
  [{ parent: 'epic-005' }, [2]],
  [{ decisionNeeded: true }, [2]],
  [{ decisionNeeded: false, sort: 'outcome' }, [3, 5, 1]],
])('list %j', async (input, expected) => {
  expect(numbers(await listIssues(await open(), input))).toEqual(expected);
});

test.each([{ type: ['TASK'] }, { status: ['dnoe'] }, { priority: ['P9'] }, { sort: 'size' }])(
  'list names the words it knows for %j',
  async (input) => {
    await expect(listIssues(await open(), input)).rejects.toThrow(/Use one of/);
  },
);

test('search needs every word, and puts titles first', async () => {
  const rows = await searchIssues(await open(), { query: 'BREAKS cache', includeSummary: true });
  expect(rows).toMatchObject([
    { id: 'BUG-002', summary: null },
    { id: 'BUG-001', summary: 'The cache breaks.' },
  ]);
});

test('show gives strings and nulls', async () => {
  const project = await open();
  expect(await showIssue(project, { id: '3' })).toMatchObject({
    issue_id: 'FEAT-003',
    outcome: '99',
    confidence: null,
    decision_needed: null,
    depends_on: 'BUG-001, ENH-4',
    path: '.issues/features/P0-FEAT-003-c.md',
  });
  expect(await showIssue(project, { id: '4' })).toMatchObject({ status: 'Completed', raw_status: 'done' });
});

test('next-issue passes over epics and blocked issues, and ranks as configured', async () => {
  const next = async (next_issue, input = {}) => nextIssue(await open({ issues: { next_issue } }), input);
  expect(await next({})).toMatchObject({ id: 'BUG-002', decision_needed: true });
  expect(await next({ strategy: 'priority_first' })).toMatchObject({ id: 'BUG-001' });
  expect(await next({ sort_keys: [{ key: 'effort', direction: 'desc' }] })).toMatchObject({ id: 'BUG-001' });
  expect(await next({}, { skip: ['1', 'bug-2'] })).toBeNull();
  expect(await next({}, { includeBlocked: true })).toMatchObject({
    id: 'FEAT-003',
    blocked: true,
    blocked_by: ['BUG-002'],
    pending_prerequisites: ['BUG-001'],
  });
});

test('sequence puts prerequisites first, and marks cycles', async () => {
  const cyclic = { '.issues/bugs/P0-BUG-006-f.md': issue('blocked_by: BUG-6') };
  const rows = await sequenceIssues(await open({}, { ...FILES, ...cyclic }), {});
  expect(numbers(rows)).toEqual([5, 1, 2, 3, 6]);
  expect(rows[2]).toMatchObject({ blocks: ['FEAT-003'], unverified_prose_deps: ['BUG-001'], in_cycle: false });
  expect(rows[4].in_cycle).toBe(true);
});

test('check-readiness takes its thresholds from the config, else the flags', async () => {
  const ready = async (confidence_gate, input) =>
    (await checkReadiness(await open({ commands: { confidence_gate } }), { id: '2', ...input })).ready;
  expect(await ready({}, {})).toBe(true);
  expect(await ready({}, { id: '3' })).toBe(false);
  expect(await ready({}, { readiness: 86 })).toBe(false);
  expect(await ready({ readiness_threshold: 85 }, { readiness: 86 })).toBe(true);
});

test('a filter left blank filters nothing', async () => {
  const project = await sandbox(FILES, { git: false }).open();
  const blank = { type: [], priority: [], status: [], label: [], milestone: '', parent: '' };
  const rows = await listIssues(project, blank);
  expect(rows).not.toEqual([]);
  expect(rows).toEqual(await listIssues(project, {}));
});

test('a listing names an issues folder that is not there', async () => {
  const box = sandbox({ ...FILES, '.ll/ll-config.json': { issues: { base_dir: '.isues' } } }, { git: false });
  expect(await listIssues(await box.open(), {})).toEqual([]);
  expect(box.warnings).toMatchObject([{ path: '.isues', message: 'there is no such folder' }]);
});
