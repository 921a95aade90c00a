import { describe, expect, test } from 'vitest';
import { UsageError } from '../../../src/base/errors.js';
import { scriptedModel } from '../../support/scripted-model.js';
import { DELIVERY, FORMAT, ISSUE, issueText, project, RECOMMENDED, rule, scores } from './fixtures.js';

describe("a person's answer", () => {
  test.each(['b', 'Option B', '(B)', 'delimited text', 'Option B: Delimited text'])(
    '%s names an option',
    async (typed) => {
      const box = project(FORMAT);
      expect(await box.answer(typed, { reason: 'Any tool reads it' })).toMatchObject({
        selected: 'B',
        flag_set: false,
      });
      expect(box.callouts()).toEqual(['> **Selected:** Option B: Delimited text — Any tool reads it']);
    },
  );

  test.each(['Z', 'option 7', 'BB', 'optoin B', ' '])('"%s" is a usage error', async (typed) => {
    await expect(project(FORMAT).answer(typed)).rejects.toThrow(UsageError);
  });

  test('may be none of the options', async () => {
    const box = project(FORMAT);
    await box.answer('Offer an API', { reason: 'No files' });
    expect(box.callouts()).toEqual(['> **Selected:** None of the options: Offer an API — No files']);
    expect(await box.decisions()).toMatchObject([
      {
        rule: 'Offer an API',
        selected: null,
        decided_by: { kind: 'person', name: 'Test' },
        options: [{ scores: {} }, {}],
      },
    ]);
  });

  test("carries a model's kept scores into the log", async () => {
    const model = await scriptedModel([scores({ A: 2, B: 2 })]);
    const box = project(FORMAT);
    await box.decide({}, model.env);
    await box.answer('A');
    expect(await box.decisions()).toMatchObject([{ options: [{ total: 8 }, { total: 8 }] }]);
  });

  test('is warned of a veto, and stands', async () => {
    const box = project(FORMAT, rule('R-1', 'Never use a spreadsheet workbook'));
    expect(await box.answer('A')).toMatchObject({ selected: 'A' });
    expect(box.warnings).toMatchObject([{ message: expect.stringMatching(/vetoed.*R-1/) }]);
  });

  test('goes to the first open question unless another is named', async () => {
    const box = project(`${FORMAT}\n${DELIVERY}`);
    await expect(box.answer('A', { question: 'q3' })).rejects.toThrow(/q1 .*q2 /);
    const first = await box.answer('B', { question: '2' });
    expect(first).toMatchObject({ flag_set: true, questions: [{ state: 'waiting' }, { state: 'decided' }] });
    expect(await box.answer('A')).toMatchObject({ question_id: 'q1', flag_set: false });
  });

  test('is recorded once when repeated, and when two people disagree at once', async () => {
    const box = project(FORMAT);
    const results = await Promise.allSettled(['A', 'B'].map((label) => box.answer(label, { question: 'q1' })));
    expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    const files = box.files();
    const [entry, ...others] = await box.decisions();
    await box.answer(entry.selected);
    await box.answer(entry.selected, { question: 'q1' });
    expect([others, box.files()]).toEqual([[], files]);
  });

  test('replaces an earlier one only when the question is named', async () => {
    const box = project(RECOMMENDED);
    await box.decide();
    const [earlier] = await box.decisions();
    await expect(box.answer('A')).rejects.toThrow(/already answered.*--question q1/);
    await box.answer('A', { question: 'q1', reason: 'Accountants' });
    expect(box.callouts()).toEqual(['> **Selected:** Option A: Spreadsheet workbook — Accountants']);
    expect(box.read(ISSUE)).toMatch(/#### Earlier Answer\n\nIts callout read: Option B/);
    expect(await box.decisions()).toContainEqual(expect.objectContaining({ selected: 'A', supersedes: earlier.id }));
    expect(box.warnings).toEqual([]);
  });

  test('wins over a host that was still scoring', async () => {
    const box = project(FORMAT);
    const model = await scriptedModel(async () => {
      await box.answer('B');
      return scores({ A: 3, B: 0 });
    });
    expect(await box.decide({}, model.env)).toMatchObject({ selected: 'B', decided: 0, flag_set: false });
    expect(await box.decisions()).toMatchObject([{ decided_by: { kind: 'person' } }]);
  });

  test('is refused when the question is not the one that they saw', async () => {
    const box = project(FORMAT);
    const [{ hash }] = (await box.decide()).questions;
    box.edit('One sheet', 'One file');
    await expect(box.answer('A', { question: 'q1', seen: hash })).rejects.toThrow(/changed while/);
  });
});

describe('asked at a prompt', () => {
  test('a confirmed suggestion is the choice of the person', async () => {
    const box = project(RECOMMENDED);
    await box.decide({ ask: async (_id, { suggested }) => ({ choose: suggested }) });
    expect(await box.decisions()).toMatchObject([{ selected: 'B', decided_by: { kind: 'person' } }]);
  });

  test.each([
    ['later', ['q1', 'q2']],
    ['quit', ['q1']],
  ])('"%s" decides nothing', async (reply, expected) => {
    const box = project(`${RECOMMENDED}\n${DELIVERY}`);
    const asked = [];
    const ask = async (_id, { id }) => asked.push(id) && reply;
    expect(await box.decide({ ask })).toMatchObject({ decided: 0, flag_set: true });
    expect(asked).toEqual(expected);
  });
});

describe('after a crash between the log entry and the edit', () => {
  test.each([
    ['a host', RECOMMENDED, (box) => box.decide()],
    ['a person, against the scores', RECOMMENDED, (box) => box.answer('A')],
    ['a person, in words', 'No options here.\n', (box) => box.answer('Page through the rows')],
  ])('the answer of %s is finished, and no model is asked', async (_name, solution, first) => {
    const model = await scriptedModel([scores({ A: 0, B: 3 })]);
    const box = project(solution);
    await first(box);
    const finished = box.files();
    for (const again of [() => box.decide({}, model.env), () => first(box)]) {
      box.write({ [ISSUE]: issueText(solution) });
      expect(await again()).toMatchObject({ flag_set: false });
      expect(box.files()).toEqual(finished);
    }
    expect(model.requests).toEqual([]);
  });

  test('an answer from a clock that was ahead can be changed, and changed back', async () => {
    const box = project(`${FORMAT}\n${DELIVERY}`);
    const open = box.open;
    box.open = (options) => open({ ...options, clock: { now: () => new Date('2099-01-01T00:00:00Z') } });
    await box.answer('A', { question: 'q1' });
    box.open = open;
    for (const label of ['B', 'A', 'B']) {
      const before = box.read(ISSUE);
      expect(await box.answer(label, { question: 'q1' })).toMatchObject({ selected: label });
      expect(box.callouts()).toEqual([expect.stringContaining(`Option ${label}`)]);
      // As after a crash between the log entry and the edit.
      box.write({ [ISSUE]: before });
      await box.answer(label, { question: 'q1' });
      expect(box.callouts()).toEqual([expect.stringContaining(`Option ${label}`)]);
    }
    expect(await box.decisions()).toHaveLength(4);
    expect(await box.run(['verify'])).toMatchObject({ code: 0 });
  });

  test('a second answer from the same second is finished too', async () => {
    const box = project(`${FORMAT}\n${DELIVERY}`);
    const open = box.open;
    box.open = (options) => open({ ...options, clock: { now: () => new Date('2026-03-04T05:06:07Z') } });
    await box.answer('A');
    const halfway = box.read(ISSUE);
    await box.answer('B');
    box.write({ [ISSUE]: halfway });
    expect(await box.decide()).toMatchObject({ decided: 1, flag_set: false });
    expect([box.callouts().length, (await box.decisions()).length]).toEqual([2, 2]);
  });
});

describe('an old answer does not clear a new flag', () => {
  test('the flag is set again', async () => {
    const box = project(RECOMMENDED);
    await box.answer('B');
    box.reflag();
    const files = box.files();
    expect(await box.decide()).toMatchObject({ question_id: 'flag', selected: null, flag_set: true });
    expect(box.files()).toEqual(files);
    expect(await box.answer('B')).toMatchObject({ flag_set: false });
    expect([box.callouts().length, (await box.decisions()).length]).toEqual([1, 1]);
  });

  test('the callout has no log entry', async () => {
    const box = project(`${RECOMMENDED}\n> **Selected:** Option B — trust me\n`);
    expect(await box.decide()).toMatchObject({ flag_set: true, decided: 0 });
    await box.answer('B');
    expect(box.callouts()).toEqual(['> **Selected:** Option B — trust me']);
    expect(await box.decisions()).toMatchObject([{ selected: 'B', decided_by: { kind: 'person' } }]);
  });

  test.each([
    ['as it was', 'One sheet'],
    ['reworded', 'One tab'],
  ])('the answer is taken out, and the question left %s', async (_name, wording) => {
    const box = project(RECOMMENDED);
    await box.answer('A');
    box.reflag();
    box.edit(/> \*\*Selected.*\n/, '');
    box.edit(/### Decision Rationale.*?(?=## Session Log)/s, '');
    box.edit('One sheet', wording);
    expect(await box.decide()).toMatchObject({ flag_set: true, reason: expect.stringMatching(/taken out/) });
    await box.answer('B');
    expect(await box.decisions()).toContainEqual(
      expect.objectContaining({ selected: 'B', supersedes: expect.any(String) }),
    );
  });
});
