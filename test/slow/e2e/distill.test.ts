import { expect, test } from 'vitest';
import { run } from '../../../src/workflow/run/run.js';
import { agentProject, DILIGENT } from '../../support/agent-project.js';
import { sandbox } from '../../support/sandbox.js';
import { httpReply, scriptedModel } from '../../support/scripted-model.js';
import { reply } from '../../workflow/run/backlog.js';

const issue = (status, rule) =>
  `---\nstatus: ${status}\n---\n\n# Mend the till\n\n## Summary\n\nThe till is wrong. Rule: ${rule}\n`;
const backlog = (status) => ({
  '.issues/bugs/P1-BUG-001-a.md': issue(status, 'store money as integer cents.'),
  '.issues/bugs/P2-BUG-002-b.md': issue(status, 'never log card numbers.'),
});
const configured = (decisions, workflow = {}) => ({
  config: { decisions, workflow, commands: { confidence_gate: { enabled: false } } },
});
const results = ({ issues }) => issues.map(({ result }) => result);

test('both commands work as ll-issues, and leave a log that verifies', async () => {
  const box = sandbox(backlog('done'));
  const legacy = (...args) => box.run(['decisions', ...args], { program: 'll-issues' });
  await legacy('extract-from-completed', '--dry-run');
  expect(box.git('status', '--porcelain')).toBe('');
  expect(await legacy('extract-from-completed')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Extracted 2 rules from 2 completed issues'),
    stderr: expect.stringContaining('[2/2] BUG-002'),
  });
  expect((await legacy('generate', '--from', 'completed')).stdout).toBe(
    'Generated 2 decision entries from completed issues.\n',
  );
  expect((await legacy('extract-from-completed', '--since', 'soon')).code).toBe(1);
  expect((await legacy('extract-from-completed', '--min-confidence', '7')).code).toBe(2);
  expect(await box.run(['verify'])).toMatchObject({ code: 0, stderr: '' });
});

test('when every call fails, tiebreak exits 1 and ll-issues only warns', async () => {
  const box = sandbox(backlog('done'));
  const { env } = await scriptedModel(['No JSON']);
  const args = ['decisions', 'extract-from-completed'];
  expect((await box.run(args, { env })).code).toBe(1);
  expect(await box.run(args, { env, program: 'll-issues' })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('no rules were extracted'),
  });
});

test('a run extracts from what it lands, and the new files block no later merge', async () => {
  const box = agentProject(backlog('open'), configured({ extract_on_completion: true }));
  const first = await box.run(['run', 'BUG-001']);
  expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining('1 advisory rule, not committed') });
  const second = await run(await box.open());
  expect(results(second)).toEqual(['done']);
  expect(second.extracted).toHaveLength(1);
  expect(box.git('status', '--porcelain', '-uall')).toMatch(/^(\?\? \.ll\/decisions\.d\/.*\n){2}$/);
});

test('approving held work extracts from it as a run does', async () => {
  const agent = `${DILIGENT}; echo '{"stop":"unfinished","reason":"No time."}' > "$LL_QUESTION_FILE"`;
  const box = agentProject(backlog('open'), { ...configured({ extract_on_completion: true }), agent });
  expect(results(await run(await box.open(), { ids: ['BUG-001'] }))).toEqual(['waiting']);
  const extracted = async () => (await box.run(['decisions', 'list', '--label', 'extracted'])).stdout;
  const before = await extracted();
  expect((await box.run(['approve', 'BUG-001'])).code).toBe(0);
  expect(await extracted()).not.toBe(before);
});

test.each([
  ['it is not asked for', configured({})],
  ['the work is only handed over', configured({ extract_on_completion: true }, { land: 'branch' })],
])('nothing is extracted when %s', async (_, options) => {
  const box = agentProject(backlog('open'), options);
  const report = await run(await box.open(), { ids: ['BUG-001'] });
  expect([results(report), report.extracted]).toEqual([['done'], undefined]);
  expect(box.warnings.filter(({ message }) => message.includes('extracted'))).toEqual([]);
});

test('an extraction that hangs and then fails holds up no issue and fails none', async () => {
  const box = agentProject(backlog('open'), configured({ extract_on_completion: true }, { review_host: 'none' }));
  let release;
  const bothLanded = new Promise((resolve) => {
    release = resolve;
  });
  const model = await scriptedModel(async (request) => {
    if (request.step !== 'extract') return reply(request);
    await bothLanded;
    return httpReply(401, { error: { message: 'Wrong key' } });
  });
  const onProgress = ({ outcome }) => outcome?.id === 'BUG-002' && release();
  const report = await run(await box.open({ env: { ...process.env, ...model.env } }), { onProgress });
  expect(model.requests.filter(({ step }) => step === 'extract')).toHaveLength(2);
  expect([results(report), report.stopped]).toEqual([['done', 'done'], null]);
  expect(box.warnings.filter(({ remedy }) => remedy?.includes('extract-from-completed'))).toHaveLength(2);
});
