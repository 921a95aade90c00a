import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../../../src/workflow/run/run.js';
import { job, jobs, night } from '../../slow/e2e/overnight/night.js';
import { backlog, resultsOf } from './backlog.js';
import { after, timeline } from './observe.js';

const NO_THRESHOLDS = { '.ll/ll-config.json': { commands: { confidence_gate: { enabled: false } } } };

test('with p0Sequential, nothing runs beside a P0 issue', async () => {
  const box = backlog(job(1, { priority: 'P0' }), job(2, { priority: 'P0' }), job(3), job(4));
  const { onProgress, text } = timeline();
  await run(await box.open(), { workers: 4, p0Sequential: true, onProgress });
  expect(text()).toMatch(/^\+1 -1 \+2 -2 \+\d \+\d/);
});

test('a dry run to done forecasts dependants as ready, and writes nothing', async () => {
  const box = night({ ...job(1), ...job(2, after(1)) }, { config: { workflow: { notify_cmd: 'touch told' } } });
  const before = box.snapshot({ withGit: true });
  const report = await box.work({ dryRun: true, until: 'done' }, { readOnlyCache: true });
  expect(resultsOf(report)).toEqual({ 'FEAT-001': 'ready', 'FEAT-002': 'ready' });
  expect([box.calls(), box.snapshot({ withGit: true })]).toEqual([[], before]);
});

test('outside a repository, a run with an agent is refused before any step', async () => {
  const config = { workflow: { implement_host: 'command' }, hosts: { command: { argv: ['true'] } } };
  const box = backlog(jobs(1), { '.ll/ll-config.json': config });
  await expect(run(await box.open())).rejects.toThrow('git init');
  expect((await run(await box.open(), { until: 'ready' })).until).toBe('ready');
});

test.each([
  ['no commit', ['switch', '-q', '--orphan', 'fresh'], 'has no commit'],
  ['a detached HEAD', ['switch', '-q', '--detach'], 'no branch is checked out'],
])('with %s, a run with an agent is refused before any step', async (_, args, message) => {
  const box = night(job(1));
  box.git(...args);
  box.git('restore', '--source=main', '.');
  const before = box.snapshot();
  await expect(box.work()).rejects.toThrow(message);
  expect(box.snapshot()).toEqual(before);
});

test('a dry run does not forecast work on an issue that has been handed over', async () => {
  const box = night(job(1));
  await box.work({ land: 'branch' });
  expect(resultsOf(await box.work({ dryRun: true }))).toEqual({ 'FEAT-001': 'done' });
});

test('the report of a stopped run names each unfinished issue, and where its work is', async () => {
  const box = night(jobs(2));
  const stop = new AbortController();
  const onProgress = ({ step }) => step === 'verify' && stop.abort();
  const { report } = await box.work({ signal: stop.signal, onProgress });
  const text = readFileSync(report, 'utf8');
  expect(text).toContain(`Its work is on branch \`tiebreak/FEAT-001\`, in \`${box.worktrees()[0]}\`.`);
  expect(text).toContain('**FEAT-002** Job 2\n  - It has not started.');
});

test('filters narrow a run, and a word that the project does not have is refused', async () => {
  const bug = { '.issues/bugs/P3-BUG-004-crash.md': '---\nstatus: open\nlabels: [UI]\n---\n\n# BUG-004: Crash\n' };
  const box = backlog(job(1, { ...after(3), priority: 'P1' }), job(2), job(3), bug, NO_THRESHOLDS);
  const idsFor = async (select) => Object.keys(resultsOf(await run(await box.open(), { select, dryRun: true }))).sort();
  expect(await idsFor({ only: ['feat-2', '4', 'BUG-099'] })).toEqual(['BUG-004', 'FEAT-002']);
  expect(box.warnings).toContainEqual({ message: 'there is no issue BUG-099' });
  expect(await idsFor({ types: ['feat'], priorities: ['p2'], skip: ['FEAT-003'] })).toEqual(['FEAT-002']);
  expect(await idsFor({ labels: ['ui'], category: 'bugs' })).toEqual(['BUG-004']);
  expect(await idsFor({ maxIssues: 2 })).toEqual(['FEAT-002', 'FEAT-003']);
  expect(await idsFor({ maxIssues: 1, skip: ['3'] })).toEqual(['FEAT-002']);
  await expect(idsFor({ category: 'bug' })).rejects.toThrow('Use one of bugs');
});
