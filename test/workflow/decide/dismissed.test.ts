import { expect, test } from 'vitest';
import { undoChange } from '../../../src/decisions/use-cases/lifecycle.js';
import { listInbox } from '../../../src/inbox/inbox.js';
import { dismissEntry } from '../../../src/workflow/dismiss.js';
import { scriptedModel } from '../../support/scripted-model.js';
import { DELIVERY, FORMAT, ISSUE, project, RECOMMENDED, rule, scores } from './fixtures.js';

const inbox = async (box) => (await listInbox(await box.open())).questions;
const dismiss = async (box, index) => dismissEntry(await box.open(), { id: (await box.decisions()).at(index).id });

test.each(['A', 'B'])('a dismissed answer leaves its own question to a person, who chooses %s', async (label) => {
  const box = project(RECOMMENDED);
  await box.decide();
  await dismiss(box, 0);
  expect(await inbox(box)).toMatchObject([
    { question_id: 'q1', options: [{ label: 'A' }, { label: 'B' }], reason: expect.stringContaining('dismissed') },
  ]);
  expect(await box.decide()).toMatchObject({ decided: 0, flag_set: true, question_id: 'q1' });
  expect(await box.answer(label)).toMatchObject({ decided: 1, flag_set: false, selected: label });
  expect(box.callouts()).toEqual([expect.stringContaining(`Option ${label}`)]);
  box.reflag();
  expect(await inbox(box)).toMatchObject([{ question_id: 'flag' }]);
});

test('answering one question does not clear the flag over the dismissed answer to another', async () => {
  const box = project(`${FORMAT}\n${DELIVERY}`);
  await box.answer('A');
  await dismiss(box, 0);
  const [, second] = await inbox(box);
  expect(await box.answer(second.options[0].label, { question: 'q2' })).toMatchObject({ flag_set: true });
  expect(await inbox(box)).toMatchObject([{ question_id: 'q1' }]);
  expect(await box.answer('B')).toMatchObject({ flag_set: false });
});

test('the answer that a dismissed one had overruled can be given again', async () => {
  const box = project(FORMAT);
  await box.answer('A');
  await box.answer('B', { question: 'q1' });
  await dismiss(box, -1);
  expect(await inbox(box)).toMatchObject([{ question_id: 'q1' }]);
  expect(await box.answer('A')).toMatchObject({ flag_set: false });
  expect(box.callouts()).toEqual([expect.stringContaining('Option A')]);
});

const ASKED_BY_AGENT = `Write the file.

## Question from the Agent

Found so far: two stores are set up.

Question: Where should the files go?

## Session Log

- \`/ll:implement\` - 2026-01-01T00:00:00 - \`tiebreak\`
`;

test.each([
  ['a label', FORMAT, 'B'],
  ['words, beside options', FORMAT, 'S3'],
  ['words, among listed options', DELIVERY, 'By post'],
  ["words, to an agent's question", ASKED_BY_AGENT, '30'],
])('dismissing an answer given as %s asks the same question again', async (_, solution, words) => {
  const box = project(solution);
  const [asked] = await inbox(box);
  await box.answer(words);
  await dismiss(box, 0);
  expect(box.read(ISSUE)).not.toMatch(/Selected|Rationale|decide-issue/);
  const { question_id, hash, wording, context, option_texts } = asked;
  expect(await inbox(box)).toMatchObject([{ question_id, hash, wording, context, option_texts }]);
  expect(await box.decide()).toMatchObject({ decided: 0, flag_set: true });
  await box.answer('Something else');
  expect(box.callouts()).toEqual([expect.stringContaining('Something else')]);
});

test('an answer whose rationale somebody has edited stays in the issue, and is asked again all the same', async () => {
  const box = project(FORMAT);
  await box.answer('Offer an API', { reason: 'No files' });
  box.edit('**Reasoning**: No files', '**Reasoning**: No files, said the customer');
  await dismiss(box, 0);
  expect(box.read(ISSUE)).toContain('said the customer');
  expect(await inbox(box)).toMatchObject([{ question_id: 'q1', options: [{ label: 'A' }, { label: 'B' }] }]);
});

test("a dismissed answer gives back a model's scores, and the veto", async () => {
  const model = await scriptedModel([scores({ A: 2, B: 2 })]);
  const box = project(FORMAT, rule('R-1', 'Never use a spreadsheet workbook'));
  await box.decide({}, model.env);
  const [{ options, scored_by }] = await inbox(box);
  expect(options).toMatchObject([{ total: 8, vetoes: [expect.stringContaining('R-1')] }, { total: 8 }]);
  await box.answer('B');
  await dismiss(box, 0);
  expect(await inbox(box)).toMatchObject([{ options, scored_by }]);
});

test('undoing the dismissal brings the answer back', async () => {
  const box = project(FORMAT);
  await box.answer('B');
  const answered = box.read(ISSUE);
  await undoChange(await box.open(), { id: (await dismiss(box, 0)).id });
  await box.decide();
  expect(box.read(ISSUE)).toBe(answered);
});

test.each([
  ['options', FORMAT, 'B'],
  ['words', ASKED_BY_AGENT, 'On disk'],
])('an answer to a question with %s is changed by its entry, once', async (_, solution, first) => {
  const box = project(solution);
  const [{ question_id: question, hash: seen }] = await inbox(box);
  await box.answer(first);
  await expect(box.answer('Late', { question, seen })).rejects.toThrow(`already answered by Test: `);
  const [{ id: replaces }] = await box.decisions();
  await box.answer('In a bucket', { replaces });
  expect(box.callouts()).toEqual([expect.stringContaining('In a bucket')]);
  expect((await box.decisions()).filter(({ supersedes }) => supersedes === replaces)).toHaveLength(1);
  await expect(box.answer('On tape', { replaces })).rejects.toThrow(/already answered by Test: .*In a bucket/);
});

test("the inbox has a question in full, with the agent's context", async () => {
  const long = `Should ${'the very long export '.repeat(20)}be kept?`;
  const box = project(`The ledger is large.\n\n${FORMAT.replace('Which format should the export use?', long)}`);
  expect(await inbox(box)).toMatchObject([{ wording: long, context: 'The ledger is large.' }]);
  expect(await inbox(project(ASKED_BY_AGENT))).toMatchObject([
    { wording: 'Where should the files go?', context: 'Found so far: two stores are set up.' },
  ]);
});
