import { expect, test } from 'vitest';
import { writeRecords } from '../../../src/decisions/architecture/write-records.js';
import { readSoundLog } from '../../../src/decisions/read-log.js';
import { findQuestions } from '../../../src/issues/questions/find-questions.js';
import { answerIssue } from '../../../src/workflow/steps/decide/answer.js';
import { decideIssue } from '../../../src/workflow/steps/decide/decide.js';
import { waitingOptions } from '../../../src/workflow/steps/decide/scorecards.js';
import { scriptedModel } from '../../support/scripted-model.js';
import { issueText, stepFixture, WELL_WRITTEN } from '../../support/step-fixture.js';

const OPTIONS =
  '\n## Proposed Solution\n\n**Option A**: Replace Moro with Vex.\n\n**Option B**: Sum in the browser, so that nothing needs Moro.\n';
const entity = (id, name) => ({ schema_version: 1, record_type: 'entity', id, kind: 'datastore', name });

async function waiting(model) {
  const box = stepFixture(issueText(WELL_WRITTEN + OPTIONS, 'decision_needed: true\n'));
  const edge = { schema_version: 1, record_type: 'relationship', id: 'r', from: 'cart', to: 'moro', kind: 'uses' };
  await writeRecords(await box.open(), [entity('cart', 'Cart'), entity('moro', 'Moro'), edge]);
  await box.step(decideIssue, { decider: 'human', model });
  return { box, options: waitingOptions(await box.open(), 'BUG-001', { question: findQuestions(box.text())[0] }) };
}
const ops = ({ delta }) => delta?.operations.map(({ op }) => op);

test('a waiting option keeps its delta, and the answer logs what is still to do', async () => {
  const { box, options } = await waiting();
  expect(options.map(ops)).toEqual([['remove_entity', 'add_entity', 'add_relationship'], undefined]);
  const vex = options[0].delta.operations[1].entity;
  expect(vex).toMatchObject({ name: 'Vex', kind: 'datastore' });

  await writeRecords(await box.open(), [entity(vex.id, 'Vex')]);
  await box.step(answerIssue, { choose: 'A' });
  const [entry] = (await readSoundLog(await box.open())).entries;
  expect(ops(entry.options[0])).toEqual(['remove_entity', 'add_relationship']);
});

test.each([
  [
    {
      entities: [],
      claims: [],
      options: [
        { option: 'B', quote: 'nothing needs Moro', changes: [{ op: 'remove', name: 'Moro', target: '', kind: '' }] },
      ],
    },
    ['remove_entity'],
  ],
  ['not JSON', undefined],
])('a model adds deltas, and its failure costs no scores', async (reply, expected) => {
  const scores = (label) => ({
    label,
    evidence: [],
    goes_against: [],
    consistency: 2,
    simplicity: 2,
    testability: 2,
    risk: 2,
  });
  const model = await scriptedModel(({ schema }) =>
    /score/i.test(schema) ? { options: ['A', 'B'].map(scores), abstain: false, reason: 'Even.' } : reply,
  );
  const { options } = await waiting(model);
  expect(options.map(({ total }) => total)).toEqual([8, 8]);
  expect(options.map(ops)).toEqual([['remove_entity', 'add_entity', 'add_relationship'], expected]);
});
