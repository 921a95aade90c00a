import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { FORMAT, ISSUE, issueText, project, RECOMMENDED } from '../../workflow/decide/fixtures.js';

test('a question waits, shows in the inbox, and is answered from a script', async () => {
  const box = project(FORMAT.replace('Spreadsheet', 'Spread\x1b[2Jsheet'));
  const waiting = await box.run(['decide-issue', 'feat-7']);
  expect(waiting.code).toBe(3);
  expect(waiting.stdout).toMatch(/A +Spread.*\n +One sheet for each table.\n +B +Delimited text/);
  expect(waiting.stdout).not.toContain('/12');

  const inbox = await box.run(['inbox']);
  expect(inbox).toMatchObject({ code: 0, stdout: expect.stringContaining('tiebreak decide FEAT-007 --choose') });
  expect(waiting.stdout + inbox.stdout).not.toContain('\x1b');

  const choose = ['decide', 'FEAT-007', '--choose', 'b', '--reason', 'Simple', '--json'];
  const agent = await box.run(choose, { env: { LL_STEP: 'implement' } });
  expect(agent).toMatchObject({ code: 1, stderr: expect.stringContaining('only a person') });
  // No key is set: an answer needs no host.
  const person = await box.run(choose, { env: { LL_HOST_CLI: 'openai' } });
  expect([person.code, person.json]).toMatchObject([0, { id: 'FEAT-007', selected: 'B', reason: 'Simple' }]);
});

test('a dry run gives the JSON shape, and writes nothing even inside .git', async () => {
  const box = sandbox({ [ISSUE]: issueText(RECOMMENDED) });
  const before = box.snapshot({ withGit: true });
  const { code, json } = await box.run(['decide', 'FEAT-007', '--auto', '--dry-run', '--json']);
  const options = [
    { label: 'A', title: 'Spreadsheet workbook', scores: {}, total: expect.any(Number) },
    { label: 'B' },
  ];
  const question = { question: 'Which format should the export use?', options, selected: 'B' };
  expect([code, json]).toMatchObject([0, { id: 'FEAT-007', ...question, questions: [question] }]);
  expect(box.snapshot({ withGit: true })).toEqual(before);
});

test.each([
  [['--validate-only'], FORMAT, 0, /A {2}Spreadsheet workbook/],
  [['--validate-only'], 'No options.\n', 1, /OPTIONS_MISSING/],
  [['--reason', 'Why'], FORMAT, 2, /--choose/],
  [['--choose', 'Z'], FORMAT, 2, /one of A, B/],
])('%j leaves the issue alone', async (flags, solution, code, output) => {
  const box = project(solution);
  const result = await box.run(['decide', 'FEAT-007', ...flags]);
  expect([result.code, result.stdout + result.stderr]).toEqual([code, expect.stringMatching(output)]);
  expect(box.read(ISSUE)).toBe(issueText(solution));
});
