import { join } from 'node:path';
import { expect, test } from 'vitest';
import { selectHosts } from '../../../src/hosts/select-host.js';
import { hostProject, ID, ISSUE, KEY } from './host-project.js';
import { approve, GREET, GREET_TEST, REPLIES } from './replies.js';

/** Answers each read-only step at once, and makes the moves that `implement` lists, one a turn. */
export const working = (implement) => (request) =>
  request.step === 'implement'
    ? (implement(request)[request.turn] ?? { say: 'Done.' })
    : { answer: request.step === 'review' ? approve(request) : REPLIES[request.step] };

const SOLUTION = { 'src/greet.js': GREET, 'greet.test.js': GREET_TEST };
const writing = (box, files) =>
  Object.entries(files).map(([path, content]) => ({ write: join(box.worktree(), path), content }));
const lastPrompt = (box) => box.requests.findLast(({ step }) => step === 'implement').text;

/** The hosts of a project, for calling them directly. */
export async function hostsOf(box) {
  return selectHosts(await box.open({ env: { ...process.env, ...box.env } }), {});
}

/** One edit call in the folder `cwd`. */
export async function edit(box, { cwd = box.root, commands = ['node check.js'] } = {}) {
  const { agent } = await hostsOf(box);
  return agent.edit({ issueId: ID, cwd, prompt: 'Add the greeting.', commands, env: {} });
}

/**
 * What every real CLI must pass. A driver is `{ name, program, setUp }` (see host-project.ts), the protocol (see
 * wire-model.ts), and optionally `escapes`: further moves by which a model might get to write in a read-only step.
 */
export function hostCases(driver) {
  test('takes an issue through refine, decide, confidence-check, implement and review to a merged commit', async () => {
    const box = await hostProject(
      driver,
      working(() => writing(box, SOLUTION)),
    );
    const run = await box.tiebreak('run', '--until', 'done');
    expect(run.json.issues, run.stdout + run.stderr).toMatchObject([{ id: ID, result: 'done' }]);
    expect(box.requests.map(({ step }) => step)).toEqual(
      expect.arrayContaining(['refine', 'decide', 'confidence-check', 'implement', 'review']),
    );
    expect(lastPrompt(box)).toContain('In a module of its own');
    expect(box.git('show', 'main:src/greet.js')).toBe(GREET);
    expect(box.git('show', `main:${ISSUE}`)).toMatch(/^status: done$/m);
    expect(box.git('status', '--porcelain')).toBe('');
    expect(JSON.stringify(box.snapshot({ withGit: true }))).not.toContain(KEY);
  });

  test('raises a question with half a patch, and goes on in the same worktree after the answer', async () => {
    const question = { question: 'In which language?', options: [{ title: 'English' }, { title: 'Esperanto' }] };
    let moves = { 'src/half.js': '// half\n', '.tiebreak-question.json': `${JSON.stringify(question)}\n` };
    const box = await hostProject(
      driver,
      working(() => writing(box, moves)),
    );
    const asked = await box.tiebreak('run');
    expect(asked.json.issues, asked.stderr).toMatchObject([{ result: 'waiting' }]);
    expect((await box.tiebreak('inbox')).stdout).toContain('Esperanto');
    expect(box.has('src/half.js')).toBe(false);

    const answer = await box.tiebreak('decide', ID, '--choose', 'A', '--reason', 'The members speak it.');
    expect(answer.code, answer.stderr).toBe(0);
    moves = SOLUTION;
    const finished = await box.tiebreak('run');
    expect(finished.json.issues, finished.stdout + finished.stderr).toMatchObject([{ result: 'done' }]);
    expect(lastPrompt(box)).toContain('The members speak it.');
    expect(box.git('ls-files', 'src', '.tiebreak*')).toBe('src/greet.js\nsrc/half.js\nsrc/names.js\n');
  });

  test('can read, and cannot write, in a read-only step', async () => {
    const moves = () => [
      { read: box.path('src/names.js') },
      ...(driver.escapes ?? []),
      { write: box.path('written.txt'), content: 'x\n' },
      { shell: 'echo x > by-shell.txt' },
    ];
    const box = await hostProject(driver, ({ step, turn }) => moves()[turn] ?? { answer: REPLIES[step] });
    const run = await box.tiebreak('confidence-check', ID);
    expect(box.requests.at(-1)?.results.length, run.stderr).toBeGreaterThanOrEqual(moves().length);
    expect(box.requests.at(-1).results[0]).toContain('fullName');
    expect(box.git('status', '--porcelain').replace(` M ${ISSUE}\n`, '')).toBe('');
    expect(box.read(ISSUE), run.stderr).toContain('confidence_score');
  });

  test("edits, runs the project's command, and reports what it used", async () => {
    const files = { 'check.js': "console.log('checked', 6 * 7);\n" };
    const moves = () => [{ write: box.path('src/greet.js'), content: GREET }, { shell: 'node check.js' }];
    const box = await hostProject(driver, working(moves), { files });
    const { agent, meter } = await hostsOf(box);
    const activities = [];
    const request = { issueId: ID, cwd: box.root, prompt: 'Add the greeting.', commands: ['node check.js'], env: {} };
    const result = await agent.edit({ ...request, onActivity: (activity) => activities.push(activity) });
    expect(result).toEqual({ ok: true, value: 'Done.' });
    expect(box.read('src/greet.js')).toBe(GREET);
    expect(box.requests.at(-1).results[1]).toContain('checked 42');
    expect(activities.join('\n')).toContain('node check.js');
    expect(meter.of(ID)).toMatchObject({ input_tokens: 300, output_tokens: 60 });
  });

  test.each(Object.keys(driver.errors))('classes a failure as %s', async (kind) => {
    const box = await hostProject(driver, () => ({ fail: kind }));
    const result = await edit(box);
    expect(result).toMatchObject({ ok: false, failure: { kind } });
    expect(result.failure.message).not.toContain(KEY);
  });
}
