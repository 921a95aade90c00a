import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readOutline } from '../../../src/formats/markdown.js';
import { findQuestions } from '../../../src/issues/questions/find-questions.js';
import { writeAnswer } from '../../../src/workflow/steps/decide/write-answer.js';

const FORMS = [
  (label, title) => `### Option ${label}: ${title}\nSome detail.\n`,
  (label, title) => `**Option ${label}: ${title}.** Some detail\nover two lines.\n`,
  (label, title) => `- **Option ${label}**: ${title}\n  - a point`,
  (label, title) => `${label === 'A' ? '| Option | What |\n|---|---|\n' : ''}| Option ${label} | ${title} |`,
];
const QUESTIONS = [
  ['Which store keeps the sessions?', 'Signed cookies', 'Database rows'],
  ['How are old sessions removed?', 'Nightly sweep', 'Lazily upon reading'],
];
const awkward = fc
  .array(
    fc.constantFrom('\n', '## Status', '<!--', '```', '|', '> **Selected:** B', '### Option C: x', '---', ' word '),
  )
  .map((parts) => `Text ${parts.join('')}`);
const plan = fc.record({ form: fc.constantFrom(...FORMS), selected: fc.constantFrom('A', 'B', null), words: awkward });

test('an answer in any form and any words only adds lines, and answers only its own question', () => {
  fc.assert(
    fc.property(fc.tuple(plan, plan), fc.boolean(), fc.boolean(), (plans, oneSection, backwards) => {
      const parts = QUESTIONS.map(([question, a, b], index) => {
        const heading = index === 0 || !oneSection ? `## Part ${index}\n\n` : '';
        return `${heading}${question}\n\n${plans[index].form('A', a)}\n${plans[index].form('B', b)}\n`;
      });
      const original = `# Sessions\n\n${parts.join('\n')}\n## Status\n\nOpen\n`;
      const questions = findQuestions(original);
      expect(questions).toHaveLength(2);
      let text = original;
      for (const question of backwards ? questions.toReversed() : questions) {
        const { selected, words } = plans[questions.indexOf(question)];
        const options = question.options.map(({ label, title }) => ({ label, title, evidence: [words] }));
        const decided_by = { kind: 'person', name: words };
        const entry = {
          id: 'e',
          timestamp: '2026-01-02',
          rule: words,
          rationale: words,
          selected,
          options,
          decided_by,
        };
        text = writeAnswer(text, question, entry);
      }

      const answers = plans.map(({ selected }) => (selected ? { label: selected } : {}));
      expect(findQuestions(text).map(({ answered }) => answered)).toEqual(answers);
      const unmet = original.split('\n');
      for (const line of text.split('\n')) if (line === unmet[0]) unmet.shift();
      expect(unmet).toEqual([]);
      const headings = (markdown) => readOutline(markdown).headings.map((heading) => heading.text);
      expect(headings(text).filter((heading) => heading !== 'Decision Rationale')).toEqual(headings(original));
    }),
    { numRuns: 80 },
  );
});
