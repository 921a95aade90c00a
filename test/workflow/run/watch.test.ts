import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runReport } from '../../../src/workflow/run/report.js';
import { run } from '../../../src/workflow/run/run.js';
import { answer } from '../../../src/workflow/step-commands.js';
import { job, night } from '../../slow/e2e/overnight/night.js';
import { backlog, OPTIONS } from './backlog.js';
import { watch } from './observe.js';

const NOTIFY = 'cat >> .git/notices; printf "%s\\n" "$TIEBREAK_EVENT $TIEBREAK_MESSAGE" >> .git/messages';

test('a watching run takes up an answer and a new issue, tells of both ends, and leaves a report', async () => {
  const title = 'Round $(touch x) `touch y` <b>';
  const box = night(
    { ...job(1, { title, body: OPTIONS }), ...job(2, { fields: 'blocked_by: [FEAT-001]\n' }) },
    { config: { workflow: { notify_cmd: NOTIFY, decider: 'human' } } },
  );
  box.setAgent(
    `echo '{"type":"usage","input_tokens":7,"cost_usd":0.25}'; echo "$LL_ISSUE_ID" > "src/$LL_ISSUE_ID.txt"`,
  );
  const watching = watch(box);
  await watching.idleAfter('FEAT-002 blocked');
  expect(await runReport(await box.open())).toMatchObject({ state: 'running', decisions: [] });

  await answer(await box.open(), { id: 'FEAT-001', choose: 'B', reason: 'Safer.' });
  await watching.idleAfter('FEAT-002 done');
  box.write(job(3, { body: OPTIONS }));
  await watching.idleAfter('FEAT-003 waiting');
  const report = await watching.end();
  expect(report.stopped).toBeNull();
  expect(watching.results).toEqual([
    'FEAT-001 waiting',
    'FEAT-002 blocked',
    'FEAT-001 done',
    'FEAT-002 done',
    'FEAT-003 waiting',
  ]);

  expect(box.read('.git/notices').trim().split('\n').map(JSON.parse)).toMatchObject([
    { event: 'waiting', id: 'FEAT-001', title, questions: [{ options: [{ label: 'A' }, { label: 'B' }] }] },
    { event: 'waiting', id: 'FEAT-003' },
    { event: 'end', state: 'finished', report: report.report, spent: { cost_usd: 0.5, attempts: 2 } },
  ]);
  expect(box.read('.git/messages')).toContain('end Run 1 finished: 2 done, 1 waiting.');
  expect(Object.keys(box.snapshot()).filter((path) => /^[xy]$/.test(path))).toEqual([]);

  const text = readFileSync(report.report, 'utf8');
  expect(text).toMatch(/## Waiting for you.*FEAT-003.*tiebreak decide FEAT-003.*## Landed.*FEAT-001.*FEAT-002/s);
  expect(text).toMatch(/## Decided.*Option B: Round down, chosen by .*Safer\..*## Cost.*\*\*All\*\*.* 14 \|.*\$0\.50/s);
  expect(text).toContain('\\<b>');
  expect((await box.run(['report'])).stdout).toBe(text);
  await expect(runReport(await box.open(), 7)).rejects.toThrow('The last run is 1');
});

test('a notify command that fails only warns, and a resume does not repeat a notice', async () => {
  const config = { workflow: { notify_cmd: 'echo "$TIEBREAK_EVENT" >> told; exit 7' } };
  const box = backlog(job(1, { body: OPTIONS }), job(2), { '.ll/ll-config.json': config });
  const stop = new AbortController();
  await run(await box.open(), { signal: stop.signal, onProgress: ({ outcome }) => outcome && stop.abort() });
  expect(await run(await box.open())).toMatchObject({ resumed: true, stopped: null });
  expect(box.read('told')).toBe('waiting\nend\nend\n');
  expect(box.warnings).toContainEqual({ message: 'workflow.notify_cmd failed: it exited with 7' });
});
