import { expect, test } from 'vitest';
import { readLog } from '../../../src/decisions/read-log.js';
import { STEP_CATALOGUE } from '../../../src/loops/actions/catalogue.js';
import { loadLoop } from '../../../src/loops/definition/load-loop.js';
import { answer } from '../../../src/workflow/step-commands.js';
import { httpReply, scriptedModel } from '../../support/scripted-model.js';
import { backlog, issue, OPTIONS, pathOf, reply } from '../../workflow/run/backlog.js';
import { runNamed } from './run-named.js';
import { FLAG } from './serve.js';

const CHECKPOINT = '.loops/distill-decisions-checkpoint.txt';
const entriesOf = async (box) => (await readLog(await box.open())).entries;
const finished = (number, date, notes) => ({
  [pathOf(number)]: `---\nstatus: done\ncompleted_at: ${date}\n---\n\n# Job\n\n## Resolution\n\n${notes}\n`,
});

test.each(['autodev', 'refine-to-ready-issue', 'fix-quality-and-tests', 'distill-decisions', 'tend-decisions'])(
  '%s validates without a warning, and holds no script',
  async (name) => {
    const { loop, violations } = loadLoop(await backlog().open(), name, { steps: STEP_CATALOGUE });
    expect(violations).toEqual([]);
    expect(Object.values(loop.states).filter(({ action_type }) => action_type === 'shell')).toEqual([]);
  },
);

test('refine-to-ready-issue decides, scores again, and passes the gate', async () => {
  const model = await scriptedModel(reply);
  const box = backlog(issue(1, { fields: FLAG, body: OPTIONS, scored: false }));
  const result = await runNamed(box, 'refine-to-ready-issue', { input: 'feat-1', env: model.env });
  expect(result).toMatchObject({ status: 'succeeded', needs_person: false });
  expect(result.states.join(' ')).toContain('refine wire score gate decide score gate');
  expect(await entriesOf(box)).toMatchObject([{ issue: 'FEAT-001', selected: 'B' }]);
});

test('refine-to-ready-issue gives up after its rounds, and leaves a finished issue alone', async () => {
  const done = finished(2, '2026-01-01', 'Done.');
  const box = backlog(issue(1, { scored: false }), done);
  const weak = await runNamed(box, 'refine-to-ready-issue', { input: '1', context: { rounds: '2' } });
  expect(weak).toMatchObject({ status: 'failed', final_state: 'not_ready', needs_person: true });
  expect(weak.states.filter((state) => state === 'refine')).toHaveLength(2);
  expect((await runNamed(box, 'refine-to-ready-issue', { input: '2' })).final_state).toBe('blocked');
  expect(box.read(pathOf(2))).toBe(done[pathOf(2)]);
});

test('autodev with builtin goes past a waiting issue, ends at ready, and takes up the answer next time', async () => {
  const config = { '.ll/ll-config.json': { commands: { confidence_gate: { enabled: false } } } };
  const box = backlog(issue(1, { fields: FLAG, body: OPTIONS }), issue(2), config);
  const first = await runNamed(box, 'autodev');
  expect(first).toMatchObject({ status: 'succeeded', needs_person: true });
  expect(first.printed).toMatch(/decision_needed: FEAT-001.*\nready: FEAT-002/);

  await answer(await box.open(), { id: 'FEAT-001', choose: 'A', reason: 'Simpler.' });
  expect(await runNamed(box, 'autodev', { input: 'FEAT-001' })).toMatchObject({
    status: 'succeeded',
    needs_person: false,
  });
});

test('autodev stops at a wrong key, and fails for an id that does not exist', async () => {
  const model = await scriptedModel([httpReply(401, { error: { message: 'Bad key' } })]);
  const box = backlog(issue(1, { scored: false }), issue(2, { scored: false }));
  expect((await runNamed(box, 'autodev', { input: 'FEAT-099' })).status).toBe('failed');
  expect((await runNamed(box, 'autodev', { env: model.env })).status).not.toBe('succeeded');
  expect(model.requests).toHaveLength(1);
});

test('distill-decisions reads from its checkpoint on, and moves it only when it added entries', async () => {
  const box = backlog(finished(1, '2020-01-01', 'Rule: Never log passwords.'), finished(2, '2020-03-01', 'Done.'), {
    [CHECKPOINT]: '2020-02-01\n',
  });
  expect((await runNamed(box, 'distill-decisions')).status).toBe('succeeded');
  expect(box.read(CHECKPOINT)).toBe('2020-02-01\n');

  box.write(finished(3, '2020-03-02', 'Rule: Always store money as whole cents.'));
  expect((await runNamed(box, 'distill-decisions')).status).toBe('succeeded');
  expect(await entriesOf(box)).toMatchObject([{ issue: 'FEAT-003', enforcement: 'advisory' }]);
  expect(box.read(CHECKPOINT)).toMatch(/^(?!2020)\d{4}-\d\d-\d\d\n$/);
});

test('distill-decisions keeps its checkpoint when an issue failed, though another gave a rule', async () => {
  const quote = 'Always store money as whole cents.';
  const candidate = { quote, rule: quote, rationale: 'Exact.', category: 'other', scope: 'global', confidence: 0.9 };
  const model = await scriptedModel(({ issueId }) =>
    issueId === 'FEAT-001' ? 'No JSON.' : { candidates: [candidate] },
  );
  const box = backlog(finished(1, '2020-01-01', quote), finished(2, '2020-01-01', quote));
  expect((await runNamed(box, 'distill-decisions', { env: model.env })).status).toBe('failed');
  expect(await entriesOf(box)).toHaveLength(1);
  expect(box.snapshot()[CHECKPOINT]).toBeUndefined();
});

test('tend-decisions compacts, suggests and syncs, and touches no faulty log', async () => {
  const entry = (id, fields) => ({
    [`.ll/decisions.d/${id}.json`]: { id, timestamp: '2026-01-01T00:00:00Z', category: 'data', labels: [], ...fields },
  });
  const choices = ['sessions', 'caches', 'queues'].map((what, index) =>
    entry(`d${index}`, {
      type: 'decision',
      issue: `FEAT-00${index + 1}`,
      rule: `Use SQLite storage for ${what}`,
      rationale: 'One file.',
    }),
  );
  const box = backlog(
    ...choices,
    entry('r', { type: 'rule', rule: 'No globals', enforcement: 'required', rationale: 'Tests.' }),
  );
  const result = await runNamed(box, 'tend-decisions');
  expect(result.status).toBe('succeeded');
  expect(result.printed).toContain('tiebreak decisions promote d');
  expect(box.read('.ll/decisions.yaml')).toContain('No globals');
  expect(box.read('.ll/ll.local.md')).toContain('No globals');

  box.write({ '.ll/decisions.d/broken.json': '{' });
  const refused = await runNamed(box, 'tend-decisions');
  expect(refused.status).toBe('failed');
  expect(refused.printed).toContain('broken.json');
  expect(refused.states).not.toContain('compact');
});

test('fix-quality-and-tests is refused without a model, before any command runs', async () => {
  const box = backlog({ '.ll/ll-config.json': { project: { test_cmd: 'touch ran' } } });
  await expect(runNamed(box, 'fix-quality-and-tests')).rejects.toThrow(/model/);
  expect(box.snapshot().ran).toBeUndefined();
});
