import { describe, expect, test } from 'vitest';
import { run } from '../../../src/workflow/run/run.js';
import { readInbox } from '../../../src/workflow/steps/decide/inbox.js';
import { readGate } from '../../../src/workflow/steps/gate.js';
import { scriptedModel } from '../../support/scripted-model.js';
import { FORMAT, ISSUE, issueText, project, SCORECARD, scores } from './fixtures.js';

const SCORED = 'confidence_score: 100\noutcome_confidence: 100';
const LONG = `Do closed accounts ${'and their orders '.repeat(30)}go too?`;
const ITEMS = `Write a file.\n\n## Open Questions\n\n- ${LONG}\n- Retention period\n`;
const HOLD = 'Do not start until the owner has chosen.\n';

function unflagged(solution, files = {}) {
  const box = project('', { [ISSUE]: issueText(solution, { fields: SCORED }), ...files });
  return Object.assign(box, {
    isHeld: async () => (await readGate(await box.open(), 'FEAT-007')).flagSet,
    result: async () => (await run(await box.open())).issues.find(({ id }) => id === 'FEAT-007').result,
    inbox: async () => readInbox(await box.open()),
  });
}

describe('questions without options', () => {
  test('hold an issue that was scored earlier, and each is shown whole and answered alone', async () => {
    const box = unflagged(ITEMS);
    expect([await box.isHeld(), await box.result()]).toEqual([true, 'waiting']);
    expect(await box.inbox()).toMatchObject([
      { question_id: 'q1', question: LONG, command: expect.stringContaining('--question q1') },
      { question_id: 'q2', question: 'Retention period' },
    ]);
    expect(await box.answer('A year', { question: 'q2' })).toMatchObject({ decided: 1, flag_set: true });
    expect(box.read(ISSUE)).toMatch(/- Retention period\n\n {2}> \*\*Answer:\*\* A year/);
    expect(await box.answer('Yes')).toMatchObject({ question_id: 'q1', flag_set: false });
    expect([await box.isHeld(), await box.inbox()]).toEqual([false, []]);

    await box.answer('A month', { question: 'q2' });
    expect(box.read(ISSUE).match(/Answer:\*\* \w+ \w+/g)).toEqual(['Answer:** A month']);
    box.edit('- Retention period', '- Who pays?\n- Retention period');
    expect([await box.isHeld(), await box.result()]).toEqual([true, 'waiting']);
    expect(await box.inbox()).toMatchObject([{ question: 'Who pays?' }]);
  });

  test('are dismissed by clearing the flag that they raised', async () => {
    const box = unflagged(ITEMS);
    await box.decide();
    box.edit('decision_needed: true', 'decision_needed: false');
    expect([await box.isHeld(), await box.result()]).toEqual([false, 'ready']);
  });

  test('are finished from the log after a crash', async () => {
    const box = unflagged('We have not decided whether to delete or archive.\n');
    await box.decide();
    const before = box.read(ISSUE);
    await box.answer('Archive');
    const after = box.read(ISSUE);
    box.write({ [ISSUE]: before });
    expect(await box.decide()).toMatchObject({ flag_set: false });
    expect(box.read(ISSUE)).toBe(after);
  });

  test('take the answer that was given to them as the flag', async () => {
    const entry = {
      id: 'D-1',
      type: 'decision',
      issue: 'FEAT-007',
      rule: 'Ann',
      selected: null,
      rationale: 'She offered.',
    };
    const question = { id: 'flag', hash: 'abc', text: 'Who pays?' };
    const box = unflagged('## Open Questions\n\n- Who pays?\n', {
      '.ll/decisions.d/D-1.json': {
        ...entry,
        question,
        timestamp: '2026-01-02T03:04:05Z',
        decided_by: { kind: 'person' },
      },
    });
    expect(await box.decide()).toMatchObject({ flag_set: false });
    expect([await box.isHeld(), (await box.decisions()).length]).toEqual([false, 1]);
  });

  test('no model answers them, or chooses where the text waits for a person; one answer ends that wait', async () => {
    const model = await scriptedModel([scores({ A: 3, B: 0 })]);
    expect(await unflagged(ITEMS).decide({}, model.env)).toMatchObject({ decided: 0, flag_set: true });
    expect(model.requests).toEqual([]);
    const box = unflagged(`${HOLD}\n${FORMAT}`);
    expect(await box.decide({}, model.env)).toMatchObject({ decided: 0, questions: [{ suggested: 'A' }] });
    expect(await box.answer('B')).toMatchObject({ flag_set: false });
    expect(await box.isHeld()).toBe(false);
  });
});

test.each([
  ['options', FORMAT, 'A', 'B'],
  ['an item', '## Open Questions\n\n- Who pays?\n', 'Ann', 'Bob'],
  ['the flag', 'Think about it.\n', 'Stream', 'Page'],
])(
  'two clones answered %s differently: it waits until a person answers again',
  async (_name, solution, ours, theirs) => {
    const [box, clone] = [unflagged(solution), project(solution)];
    box.write({ [ISSUE]: issueText(solution) });
    await Promise.all([box.answer(ours), clone.answer(theirs)]);
    box.write(Object.fromEntries(clone.files().filter(([path]) => path.startsWith('.ll/decisions.d/'))));
    expect(await box.isHeld()).toBe(true);
    expect(await box.inbox()).toMatchObject([{ reason: expect.stringContaining('different answers') }]);
    expect(await box.result()).toBe('waiting');

    expect(await box.answer(theirs)).toMatchObject({ decided: 1, flag_set: false });
    expect([await box.isHeld(), await box.inbox()]).toEqual([false, []]);
    expect((await box.decisions()).filter(({ links }) => links?.supersedes.length === 2)).toHaveLength(1);
    expect(await box.run(['verify'])).toMatchObject({ code: 0 });
  },
);

test.each([
  ['decision_needed: true', /epic EPIC-001 waits for a decision/],
  ['status: blocked', /epic EPIC-001 is blocked/],
  ['status: deferred', /epic EPIC-001 is deferred/],
  ['blocked_by: [BUG-009]', /waits for BUG-009/],
  ['blocked_by: [FEAT-007]', undefined],
  ['status: open', undefined],
])('the grandchild of an epic with %s', async (fields, reason) => {
  const box = project('', {
    '.issues/epics/P2-EPIC-001-all.md': `---\n${fields}\n---\n\n# All\n`,
    '.issues/features/P2-FEAT-002-part.md': '---\nstatus: done\nparent: epic-1\n---\n\n# Part\n',
    '.issues/bugs/P2-BUG-009-fix.md': '---\nstatus: open\n---\n\n# Fix\n',
    [ISSUE]: issueText('Write a file.\n', { fields: `${SCORED}\nparent: FEAT-002` }),
  });
  const gate = await readGate(await box.open(), 'FEAT-007');
  expect(gate).toMatchObject(reason ? { blocked: true, reason: expect.stringMatching(reason) } : { blocked: false });
});

test("an epic's own questions hold its child, and are in the inbox until each is answered", async () => {
  const box = project('', {
    '.issues/epics/P2-EPIC-001-all.md': '---\nstatus: open\n---\n\n# All\n\n## Open Questions\n\n- Who?\n- When?\n',
    [ISSUE]: issueText('Write a file.\n', { fields: `${SCORED}\nparent: EPIC-001` }),
  });
  for (const question of ['Who?', 'When?']) {
    const opened = await box.open();
    expect(await readGate(opened, 'FEAT-007')).toMatchObject({ reason: 'Its epic EPIC-001 waits for a decision.' });
    expect((await readInbox(opened))[0]).toMatchObject({ id: 'EPIC-001', question, holds_up: ['FEAT-007'] });
    expect(await box.run(['decide', 'EPIC-001', '--choose', 'Ann, in May'])).toMatchObject({ code: 0 });
  }
  expect(await readGate(await box.open(), 'FEAT-007')).toMatchObject({ blocked: false });
});

test('a qualified recommendation is a suggestion, even where a kept scorecard of builtin would choose', async () => {
  const box = project(`${FORMAT}\nRecommendation: Option A (for large customers)\n`);
  expect(await box.decide()).toMatchObject({ selected: null, questions: [{ suggested: 'A' }] });
  box.write({ [SCORECARD]: box.read(SCORECARD).replace('"abstained": true', '"abstained": false') });
  expect(await box.decide()).toMatchObject({ selected: null, flag_set: true });
});

test('a label is understood as the issue spells it', async () => {
  const box = project('### Вариант А: Redis\n\n### Вариант Б: SQLite\n');
  expect(await box.answer('Вариант Б')).toMatchObject({ selected: 'B', flag_set: false });
});
