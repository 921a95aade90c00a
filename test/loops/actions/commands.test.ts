import { expect, test } from 'vitest';
import { agentProject } from '../../support/agent-project.js';
import { scriptedModel } from '../../support/scripted-model.js';
import { backlog, issue, OPTIONS, pathOf, reply } from '../../workflow/run/backlog.js';
import { FLAG, serve } from './serve.js';

test('only the five issue commands are ours, and only at the start', async () => {
  const { isOwnCommand, slash } = await serve(backlog());
  const ours = [
    '/ll:refine-issue 1',
    ' /ll:Wire_Issue 1\n',
    '/ll:confidence-check',
    '/ll:decide-issue 1',
    '/ll:manage-issue',
  ];
  const others = ['/ll:refine-issues 1', '/ll:commit', '/refine-issue 1', 'Run /ll:refine-issue 1'];
  expect([...ours, ...others].filter(isOwnCommand)).toEqual(ours);
  expect(slash('/ll:commit')).toBeUndefined();
});

test('builtin serves them; a low score or an open question exits 0 unless a flag asks for a check', async () => {
  const box = backlog(issue(1, { scored: false }), issue(2, { fields: FLAG, body: OPTIONS }));
  const { slash } = await serve(box);
  const before = box.read(pathOf(1));
  expect(await slash('/ll:confidence-check FEAT-001 --check')).toMatchObject({ verdict: 'no', exitCode: 1 });
  await slash('/ll:refine-issue "FEAT-001" --dry-run');
  await slash('/ll:manage-issue feature implement FEAT-001 --dry-run');
  expect(box.read(pathOf(1))).toBe(before);

  expect((await slash('/ll:refine-issue --auto FEAT-001')).verdict).toBe('yes');
  expect((await slash('/ll:wire-issue FEAT-001 --auto')).verdict).toBe('yes');
  const scored = await slash('/ll:confidence-check --all --auto');
  expect(scored).toMatchObject({ verdict: 'no', exitCode: 0 });
  expect(scored.output).toMatch(/FEAT-001: readiness.*STOP.*FEAT-002: readiness 95/s);
  expect(box.read(pathOf(1))).toContain('scored_by: builtin');
  expect(await slash('/ll:decide-issue FEAT-002 --auto')).toMatchObject({
    verdict: 'no',
    exitCode: 0,
    needsPerson: true,
  });
  expect((await slash('/ll:decide-issue FEAT-001 --validate-only')).output).toContain('OPTIONS_MISSING');
});

test.each([
  ['/ll:decide-issue FEAT-001 --choose A', 'no flag --choose'],
  ['/ll:refine-issue --auto', 'takes one issue, and got none'],
  ['/ll:wire-issue FEAT-001 FEAT-002', 'takes one issue'],
  ['/ll:manage-issue', 'takes TYPE ACTION ID'],
  ['/ll:manage-issue feature delete FEAT-001', 'takes TYPE ACTION ID'],
  ['/ll:manage-issue feature verify FEAT-001', 'no action verify'],
])('%s is refused', async (text, cause) => {
  await expect((await serve(backlog(issue(1)))).slash(text)).rejects.toThrow(cause);
});

test('manage-issue never passes for done without an agent', async () => {
  const { slash } = await serve(backlog(issue(1)));
  expect(await slash('/ll:manage-issue feature implement')).toMatchObject({ failure: { kind: 'misconfigured' } });
  expect(await slash('/ll:manage-issue bug fix')).toMatchObject({ verdict: 'no' });
  expect(await slash('/ll:manage-issue feature plan FEAT-001')).toMatchObject({ verdict: 'yes' });
});

test('no form of manage-issue starts an agent on a flagged issue; other prompts go as written', async () => {
  const box = agentProject(issue(1, { fields: FLAG, body: OPTIONS }), {
    agent: 'echo "$LL_ACCESS $LL_MODEL" | tee seen',
  });
  const { slash, send } = await serve(box, { model: 'small' });
  const forced = await slash('/ll:manage-issue feature implement FEAT-001 --force-implement');
  expect(forced).toMatchObject({ verdict: 'no', exitCode: 1, needsPerson: true });
  expect(await send('First read it, then run /ll:manage-issue feature implement feat-1.')).toMatchObject({
    verdict: 'error',
  });
  expect(box.readScratch('calls')).toBe('');

  expect((await send('/ll:commit $(now)')).output).toBe('edit small');
  expect(box.prompt('')).toBe('/ll:commit $(now)');
  expect((await send('Again.', 'large')).output).toBe('edit large');
  expect(box.read('seen')).toBe('edit large\n');
  expect(await (await serve(box, { noLlm: true })).send('Hello')).toMatchObject({ failure: { kind: 'misconfigured' } });
});

test('prompts with any model, and the runs of implement, spend from one cap', async () => {
  const model = await scriptedModel((request) => (request.schema ? reply(request) : 'Fine.'));
  const box = backlog(issue(1, { scored: false }), issue(2), {
    '.ll/ll-config.json': { workflow: { max_tokens_per_run: 300 } },
  });
  const { send, step, meter } = await serve(box, { env: model.env });
  expect((await send('One.')).output).toBe('Fine.');
  await send('Two.', 'other');
  expect(model.requests.map(({ body }) => body.model)).toEqual(['scripted', 'other']);

  // 240 tokens are spent, so the run may make one call of 120.
  expect(await step('implement', { id: '1' })).toMatchObject({ failure: { kind: 'budget' } });
  expect(await step('implement', { id: '2' })).toMatchObject({ failure: { kind: 'budget' } });
  expect(await send('Three.')).toMatchObject({ failure: { kind: 'budget' } });
  expect(model.requests).toHaveLength(3);
  expect(meter.total().requests).toBe(3);
});

test("prompts belong to no issue, so one issue's cap does not end a long loop", async () => {
  const model = await scriptedModel(() => 'Fine.');
  const box = backlog({ '.ll/ll-config.json': { workflow: { max_tokens_per_issue: 100 } } });
  const { send } = await serve(box, { env: model.env });
  await send('One.');
  expect(await send('Two.')).toMatchObject({ verdict: 'yes' });
});
