import { expect, test } from 'vitest';
import { findQuestions } from '../../src/issues/questions/find-questions.js';
import { readDescription } from '../../src/web/page/inbox/option-text.js';

test.each([
  ['headings', '### Option A: Queue\n\nIt survives a restart.\n\n### Option B: Timer\n\nIt is small.\n'],
  ['bold labels', '**Option A: Queue**\n\nIt survives a restart.\n\n**Option B: Timer**\n\nIt is small.\n'],
  ['bullets', '- **Option A: Queue** — It survives a restart.\n- **Option B: Timer** — It is small.\n'],
  ['one line each', '**Option A**: Queue. It survives a restart.\n\n**Option B**: Timer. It is small.\n'],
])('a card shows all of an option once, written as %s', (_, options) => {
  const [question] = findQuestions(`# Title\n\n## Proposed Solution\n\n${options}`);
  const cards = question.options.map(({ text, title }) => `${title} ${readDescription(text, title)}`);
  expect(cards.map((card) => card.match(/\w+/g).join(' '))).toEqual([
    'Queue It survives a restart',
    'Timer It is small',
  ]);
});

test('a heading keeps what its title leaves out', () => {
  expect(readDescription('### Option A: Queue (needs a broker)\n\nDurable.', 'Queue')).toBe(
    '(needs a broker)\n\nDurable.',
  );
});
