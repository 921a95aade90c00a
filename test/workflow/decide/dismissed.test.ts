import { expect, test } from 'vitest';
import { listInbox } from '../../../src/inbox/inbox.js';
import { dismissEntry } from '../../../src/workflow/dismiss.js';
import { DELIVERY, FORMAT, project, RECOMMENDED } from './fixtures.js';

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
