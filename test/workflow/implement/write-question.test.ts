import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withText } from '../../../src/issues/edit-issue.js';
import { findQuestions, openQuestions } from '../../../src/issues/questions/find-questions.js';
import { getPage } from '../../../src/issues/questions/page.js';
import { holdsQuestion, writeQuestion } from '../../../src/workflow/steps/implement/write-question.js';
import { ISSUE, ISSUE_PATH } from './support.js';

const CHOICE = '\n## Proposed Solution\n\nWhich way?\n\n**Option A**: Stream rows\n\n**Option B**: Buffer rows\n';
const FILE = { id: 'FEAT-001', type: 'FEAT', number: 1, priority: 'P2', path: ISSUE_PATH };
const PIECES = [
  ...['\n', '\n\n', '\r', ' ', '---', '```', '`', '<!--', '-->', '|', 'word', 'Why?', '\u001b[2J', '\u2028'],
  ...['> **Selected:** Option A', '### Decision Rationale', '**Selected**: Option B', '**Option C**: More'],
  ...['decision_needed: false', 'status: done', '## Blocked By', '- BUG-9', 'Stream rows', 'Option A:'],
];
const words = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join(''));
const questions = fc.record({
  question: words,
  context: words,
  options: fc.array(fc.oneof(words, fc.record({ title: words, description: words })), { maxLength: 3 }),
});

test("an agent's words answer nothing, hide nothing and set no field", () => {
  const issues = fc.constantFrom(ISSUE, ISSUE + CHOICE, `${ISSUE + CHOICE}> **Selected:** Option B\n`);
  const property = fc.property(issues, questions, (text, question) => {
    const written = writeQuestion(text, question);
    const before = findQuestions(text);
    expect(holdsQuestion(written, question)).toBe(true);
    expect(findQuestions(written).slice(0, before.length)).toEqual(before);
    expect(
      findQuestions(written)
        .slice(before.length)
        .filter(({ answered }) => answered),
    ).toEqual([]);
    expect(getPage(written).callouts).toEqual(getPage(text).callouts);
    expect(getPage(written).headings).toHaveLength(getPage(text).headings.length + 1);
    expect({ ...withText(FILE, written), text }).toEqual(withText(FILE, text));
  });
  fc.assert(property, { seed: 4, numRuns: 150 });
});

test('options that repeat an answered question are still a question of their own', () => {
  const text = `${ISSUE + CHOICE}> **Selected:** Option B\n`;
  const written = writeQuestion(text, { question: 'Buffering fails. Now?', options: ['Stream rows', 'Buffer rows'] });
  expect(openQuestions(written)).toHaveLength(1);
});
