import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { chooseExitCode } from '../../../src/cli/loop/program.js';
import { listInbox } from '../../../src/inbox/inbox.js';
import { answerLoop } from '../../../src/loops/use-cases/asks.js';
import { installLoop, selectLoops, validateAllLoops, validateLoop } from '../../../src/loops/use-cases/definitions.js';
import { planLoop, resumeLoop, startLoop } from '../../../src/loops/use-cases/run.js';
import { findLatestRun, listRunsOfLoop, readLoopEvents, requireRun } from '../../../src/loops/use-cases/runs.js';
import { init } from '../../../src/setup/init/init.js';
import { sandbox } from '../../support/sandbox.js';

const loop = (name, states, more = {}) => ({
  name,
  description: 'For a test.',
  initial: Object.keys(states)[0],
  states: { ...states, done: { terminal: true } },
  ...more,
});
const ASKS = loop('asks', {
  which: { ask: 'Which colour?', capture: 'colour', next: 'write' },
  write: { action: `printf %s "\${captured.colour.output}" > colour.txt`, next: 'done' },
});
const COUNTS = loop('counts', { tick: { step: 'count', on_yes: 'tick', on_no: 'done' } });

async function opened(loops) {
  const files = Object.entries(loops).map(([name, content]) => [`.loops/${name}.yaml`, content]);
  const box = sandbox({ '.ll/ll-config.json': {}, ...Object.fromEntries(files) }, { git: false });
  return { box, project: await box.open() };
}

describe('definitions', () => {
  test('validation reports a broken loop, a good one and one that is not there', async () => {
    const broken = 'name: broken\ninitial: a\nstates:\n  a:\n    action: "true"\n    next: nowhere\n';
    const { project } = await opened({ broken, counts: COUNTS });
    const [first, second, ...rest] = validateAllLoops(project);
    expect([first.valid, second.valid, rest]).toEqual([false, true, []]);
    expect(first.violations).toContainEqual(expect.objectContaining({ file: '.loops/broken.yaml', line: 6 }));
    expect(validateLoop(project, { loop: 'absent' })).toMatchObject({
      valid: false,
      violations: [{ severity: 'error' }],
    });
  });

  test('the list hides internal loops, and filters by category and label', async () => {
    const { project } = await opened({
      a: { ...COUNTS, name: 'a', category: 'Night', labels: ['x'] },
      b: { ...COUNTS, name: 'b', category: 'night', visibility: 'internal' },
    });
    const names = (filter) => selectLoops(project, filter).map(({ name }) => name);
    expect(names({ category: 'night' })).toEqual(['a']);
    expect(names({ category: 'night', visibility: 'all' })).toEqual(['a', 'b']);
    expect(names({ label: ['x', 'y'], visibility: 'all' })).toEqual(['a']);
  });

  test('an installed loop is valid, and an edited one is replaced only by force', async () => {
    const { box, project } = await opened({});
    const { path } = installLoop(project, { loop: 'autodev' });
    expect(validateAllLoops(project)).toMatchObject([{ loop: 'autodev', valid: true }]);
    expect(installLoop(project, { loop: 'autodev' }).changed).toBe(false);
    box.write({ [path]: 'mine' });
    expect(() => installLoop(project, { loop: 'autodev' })).toThrow('--force');
    expect(box.read(path)).toBe('mine');
    expect(installLoop(project, { loop: 'autodev', force: true }).changed).toBe(true);
    expect(() => installLoop(project, { loop: 'absent' })).toThrow(/no built-in.*autodev/);
  });

  test('init ignores the run folders of a project that has loops', async () => {
    const { box, project } = await opened({ counts: COUNTS });
    await init(project, { yes: true });
    expect(box.read('.gitignore')).toContain('\n.loops/runs/\n');
  });
});

describe('runs', () => {
  test('a plan refuses the input that a run would refuse', async () => {
    const { project } = await opened({ needs: { ...COUNTS, name: 'needs', required_inputs: ['input'] } });
    await expect(planLoop(project, { loop: 'needs' })).rejects.toThrow('input');
    expect((await planLoop(project, { loop: 'needs', input: 'x', maxSteps: 7 })).max_steps).toBe(7);
  });

  test('a question shows in the inbox, only a person answers it, and the run goes on with the answer', async () => {
    const { box, project } = await opened({ asks: ASKS });
    expect((await startLoop(project, { loop: 'asks' })).status).toBe('waiting');
    const [ask] = (await listInbox(project)).asks;
    expect(ask).toMatchObject({ question: 'Which colour?', command: 'tiebreak loop answer asks ANSWER --resume' });

    const reply = { loop: 'asks', answer: "it's $(red)" };
    await expect(answerLoop(await box.open({ env: { LL_STEP: 'implement' } }), reply)).rejects.toThrow('only a person');
    await expect(answerLoop(project, { ...reply, hash: 'another' })).rejects.toThrow();
    await answerLoop(project, { ...reply, hash: ask.hash });
    expect((await listInbox(project)).asks).toEqual([]);

    await expect(resumeLoop(project, { loop: 'asks', instance: 'asks-1' })).rejects.toThrow(ask.instance);
    expect((await resumeLoop(project, { loop: 'asks' })).status).toBe('succeeded');
    expect(box.read('colour.txt')).toBe(reply.answer);
    await expect(resumeLoop(project, { loop: 'asks' })).rejects.toThrow('nothing to resume');
  });

  test('a resume keeps the host that the run began with, unless given another', async () => {
    const { box, project } = await opened({ asks: ASKS });
    await startLoop(project, { loop: 'asks', host: 'builtin' });
    const changed = await box.open({ env: { LL_HOST_CLI: 'unheard-of' } });
    expect((await resumeLoop(changed, { loop: 'asks' })).status).toBe('waiting');
    await expect(resumeLoop(changed, { loop: 'asks', host: 'other' })).rejects.toThrow('"other"');
  });

  test('are found by the file or the name, even once the file is broken or gone', async () => {
    const { box, project } = await opened({ file: COUNTS });
    await startLoop(project, { loop: 'file' });
    expect(findLatestRun(project, 'file').loop).toBe('counts');
    box.write({ '.loops/file.yaml': 'states: [' });
    expect(findLatestRun(project, 'file').loop).toBe('counts');
    rmSync(box.path('.loops/file.yaml'));
    expect(findLatestRun(project, 'counts').status).toBe('succeeded');
    expect(listRunsOfLoop(project, 'other')).toEqual([]);
  });

  test('history lists the newest first, and filters events before it takes the tail', async () => {
    const { project } = await opened({ counts: COUNTS });
    await startLoop(project, { loop: 'counts', maxSteps: 1 });
    await startLoop(project, { loop: 'counts' });
    expect(listRunsOfLoop(project, 'counts').map(({ status }) => status)).toEqual(['succeeded', 'exhausted']);
    const run = requireRun(project, 'counts', 'latest');
    expect(readLoopEvents(run, { event: 'route', tail: 2 }).map(({ to }) => to)).toEqual(['tick', 'done']);
    expect(readLoopEvents(run, { state: 'absent' })).toEqual([]);
    expect(readLoopEvents(run, { since: Date.now() + 60_000 })).toEqual([]);
    expect(() => requireRun(project, 'counts', '3')).toThrow('no run');
  });

  test("the manual's example tags only after the answer", async () => {
    const manual = readFileSync(new URL('../../../docs/loops.md', import.meta.url), 'utf8');
    const release = /```yaml\n(.*?)```/s.exec(manual)[1].replace('npm test', 'git status');
    const box = sandbox({ '.loops/release.yaml': release });
    const project = await box.open();
    await startLoop(project, { loop: 'release', input: 'v1.2.0' });
    expect(box.git('tag')).toBe('');
    await answerLoop(project, { loop: 'release', answer: 'ship' });
    await resumeLoop(project, { loop: 'release' });
    expect([box.git('tag'), box.warnings]).toEqual(['v1.2.0\n', []]);
  });
});

test.each([
  ['succeeded', 'terminal', 0, 0],
  ['failed', 'terminal', 1, 2],
  ['exhausted', 'max_steps', 1, 1],
  ['waiting', 'ask', 3, 3],
  ['handoff', 'handoff', 3, 0],
  ['stopped', 'interrupted', 1, 0],
  ['stopped', 'stop_signal', 1, 1],
])('%s by %s exits %i, and %i from ll-loop', (status, terminated_by, ...codes) => {
  expect([false, true].map((legacy) => chooseExitCode({ status, terminated_by }, legacy))).toEqual(codes);
});

test('a failure terminal that waits for a person exits 3, but not from ll-loop', () => {
  const result = { status: 'failed', terminated_by: 'terminal', final_state: 'not_ready' };
  expect([chooseExitCode(result, false), chooseExitCode(result, true)]).toEqual([3, 2]);
});
