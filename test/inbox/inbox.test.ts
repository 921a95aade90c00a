import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { listInbox } from '../../src/inbox/inbox.js';
import { DELIVERY, FORMAT, ISSUE, issueText, project, RECOMMENDED, rule } from '../workflow/decide/fixtures.js';

// Files that have only just changed are never cached.
const inbox = async (box) => (await listInbox(await setTimeout(60).then(() => box.open()))).questions;
const other = (number, solution, fields) => ({
  [`.issues/features/P3-FEAT-${number}-other.md`]: issueText(solution, { id: `FEAT-${number}`, fields }),
});

test('lists each waiting question of the active issues, and what it holds up', async () => {
  const box = project(`${FORMAT}\n${DELIVERY}`, {
    ...other(10, 'Waits.\n', 'blocked_by: [FEAT-007]'),
    ...other(11, 'Waits in turn.\n', 'depends_on: [FEAT-10]'),
    ...other(12, '## Open Questions\n\n- Who pays for storage?\n', 'decision_needed: true'),
    '.issues/features/P3-FEAT-13-done.md': issueText(FORMAT, { id: 'FEAT-13' }).replace('open', 'done'),
  });
  const files = box.files();
  expect(await inbox(box)).toMatchObject([
    {
      id: 'FEAT-007',
      question_id: 'q1',
      options: [{ label: 'A', scores: null }, {}],
      holds_up: ['FEAT-10', 'FEAT-11'],
      option_texts: { A: expect.stringContaining('Option A'), B: expect.stringContaining('Option B') },
    },
    { id: 'FEAT-007', question_id: 'q2', command: expect.stringMatching(/^tiebreak decide FEAT-007 --question q2 /) },
    {
      id: 'FEAT-12',
      question: 'Who pays for storage?',
      options: [],
      reason: expect.stringMatching(/Answer it in words/),
    },
  ]);
  expect(box.files()).toEqual(files);
});

test('follows the scores, the log, the config and the issue, though it caches', async () => {
  const box = project(RECOMMENDED);
  expect(await inbox(box)).toMatchObject([{ reason: expect.stringMatching(/Not scored yet/) }]);
  await box.decide({ decider: 'human' });
  expect(await inbox(box)).toMatchObject([{ suggested: 'B', scored_by: 'builtin', options: [{}, { scores: {} }] }]);
  box.write({ '.ll/ll-config.json': { workflow: { min_margin: 12 } } });
  expect(await inbox(box)).toMatchObject([{ reason: expect.stringMatching(/min_margin/) }]);
  box.write(rule('R-1', 'Never use delimited text'));
  expect(await inbox(box)).toMatchObject([{ options: [{}, { vetoes: [expect.stringContaining('R-1')] }] }]);
  box.edit('Spreadsheet workbook', 'Printed report');
  expect(await inbox(box)).toMatchObject([{ options: [{ title: 'Printed report', scores: null }, {}] }]);
  await box.answer('A');
  expect(await inbox(box)).toEqual([]);
});

test('names an unreadable log file each time, and goes on', async () => {
  const box = project(FORMAT, { '.ll/decisions.d/bad.json': '{' });
  expect([...(await inbox(box)), ...(await inbox(box))]).toHaveLength(2);
  expect(box.warnings.map(({ path }) => path)).toEqual(['.ll/decisions.d/bad.json', '.ll/decisions.d/bad.json']);
});

test('says how to finish an answer that a crash cut short', async () => {
  const box = project(FORMAT);
  await box.answer('B');
  box.write({ [ISSUE]: issueText(FORMAT) });
  expect(await inbox(box)).toMatchObject([{ reason: expect.stringMatching(/Option B.*is logged/) }]);
});

test('says that a damaged issue must be mended before it can be answered', async () => {
  const fields = 'decision_needed: true\n<<<<<<< HEAD\nsize: 1\n=======\nsize: 2\n>>>>>>> other';
  const box = project(FORMAT, { [ISSUE]: issueText(FORMAT, { fields }) });
  expect(await inbox(box)).toMatchObject([{ reason: expect.stringMatching(/mended.*Resolve the conflict/) }]);
});
