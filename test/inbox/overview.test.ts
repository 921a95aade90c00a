import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runStore } from '../../src/engine/run-store.js';
import { listInbox } from '../../src/inbox/inbox.js';
import { issueBoard } from '../../src/inbox/overview/board.js';
import { projectFingerprint } from '../../src/inbox/overview/fingerprint.js';
import { issueChart, listRuns } from '../../src/inbox/overview/runs.js';
import { issueTimeline } from '../../src/inbox/overview/timeline.js';
import { tryLock } from '../../src/platform/lock.js';
import { run } from '../../src/workflow/run/run.js';
import { answer } from '../../src/workflow/step-commands.js';
import { CODE, issueText, OPTIONS, stepFixture, WELL_WRITTEN } from '../support/step-fixture.js';

const other = (number, status) => ({
  [`.issues/bugs/P3-BUG-00${number}-x.md`]: `---\nstatus: ${status}\n---\n# Slow export\n`,
});
const placed = async (project, input = {}) =>
  Object.fromEntries(
    (await issueBoard(project, input)).columns.flatMap(({ name, cards }) => cards.map(({ id }) => [id, name])),
  );
const journal = (project, number, records) =>
  appendFileSync(
    runStore(project, 'backlog').journal(number),
    records.map((one) => `${JSON.stringify(one)}\n`).join(''),
  );

test('the board and the timeline follow an issue from waiting to ready', async () => {
  const flagged = issueText(WELL_WRITTEN + OPTIONS, 'decision_needed: true\n');
  const project = await stepFixture(flagged, { ...CODE, ...other(2, 'done') }).open({ env: {} });
  await run(project, { decider: 'human' });
  expect(await placed(project)).toEqual({ 'BUG-001': 'waiting', 'BUG-002': 'done' });
  await answer(project, { id: 'BUG-001', choose: 'A' });
  expect((await placed(project))['BUG-001']).toBe('open');
  await run(project);
  expect(await issueBoard(project)).toMatchObject({ run: { run: 2, counts: { ready: 1 } }, states: { ready: 1 } });

  const { events, decisions, issue } = await issueTimeline(project, { id: 'bug-1' });
  const results = events.filter(({ kind }) => kind === 'result').map(({ run, to }) => [run, to]);
  expect(results).toEqual([
    [1, 'waiting'],
    [2, 'ready'],
  ]);
  const steps = events.filter(({ kind }) => kind !== 'person');
  expect(issueChart().states.map(({ name }) => name)).toEqual(expect.arrayContaining(steps.map(({ to }) => to)));
  expect(events.filter((event) => !steps.includes(event))).toMatchObject([{ kind: 'person', event: 'answer' }]);
  expect([issue.column, decisions.length]).toEqual(['ready', 1]);
});

test('an issue is under way only while its run lives, and costs add up past a damaged journal', async () => {
  const box = stepFixture(issueText(WELL_WRITTEN), { ...other(2, 'open'), '.ll/state/runs/backlog/1.jsonl': 'x\n' });
  const project = await box.open();
  const at = (minute) => `2026-01-01T00:0${minute}:00Z`;
  journal(project, 2, [
    { type: 'start', at: at(0), schema_version: 1, definition: 'd', request: {}, queue: ['BUG-001', 'BUG-002'] },
    { type: 'begin', at: at(0), key: 'BUG-001', input: {}, to: 'implement' },
    { type: 'resume', at: at(5) },
    { type: 'spend', at: at(6), key: 'BUG-001', step: 'implement', amounts: { cost_usd: 0.25 } },
    { type: 'step', at: at(6), key: 'BUG-001', from: 'implement', event: { type: 'IMPLEMENTED' }, to: 'verify' },
  ]);
  const lock = tryLock(runStore(project, 'backlog').lock);
  expect(await placed(project)).toEqual({ 'BUG-001': 'working', 'BUG-002': 'queued' });
  expect((await issueBoard(project)).states).toEqual({ verify: 1 });
  const later = { ...project, clock: { ...project.clock, now: () => new Date(at(9)) } };
  expect((await issueBoard(later)).run.seconds).toBe(240);
  lock.release();
  expect(listRuns(later).runs[0].seconds).toBe(60);
  expect(await placed(project)).toEqual({ 'BUG-001': 'open', 'BUG-002': 'open' });

  const { events, spent, issue } = await issueTimeline(project, { id: 'BUG-001' });
  expect([events.at(-1).seconds, spent.cost_usd, issue.reason]).toEqual([60, 0.25, 'Run 2 ended during verify.']);
  expect(listRuns(project)).toMatchObject({ runs: [{ state: 'interrupted' }], spent: { cost_usd: 0.25 } });
  expect(box.warnings).toMatchObject([{ path: expect.stringContaining('1.jsonl') }]);
});

test('a column is cut at the limit and still counted, and words filter it', async () => {
  const project = await stepFixture(issueText(WELL_WRITTEN), { ...other(2, 'open'), ...other(3, 'open') }).open();
  expect((await issueBoard(project, { limit: 1 })).columns[0]).toMatchObject({ total: 3, cards: [{ id: 'BUG-001' }] });
  expect(Object.keys(await placed(project, { text: 'EXPORT slow' }))).toEqual(['BUG-002', 'BUG-003']);
});

test('the fingerprint changes with each kind of file, and not with reading', async () => {
  const box = stepFixture(issueText(WELL_WRITTEN));
  const now = async () => projectFingerprint(await box.open());
  const seen = new Set([await now()]);
  await Promise.all([listInbox(await box.open()), issueBoard(await box.open())]);
  expect(seen).toContain(await now());
  const paths = ['.issues/bugs/a.md', '.ll/decisions.d/a.json', '.ll/decisions.yaml', '.ll/architecture/claims/a.json'];
  for (const path of [...paths, '.ll/state/runs/backlog/1.jsonl']) {
    box.write({ [path]: '' });
    seen.add(await now());
  }
  expect(seen.size).toBe(6);
});
