import { describe, expect, test } from 'vitest';
import { findQuestions } from '../../../src/issues/questions/find-questions.js';
import { findUnanswered } from '../../../src/issues/questions/worded-questions.js';

const open = (body) => findUnanswered(`# FEAT-1: Clean up accounts\n\n${body}\n`).map(({ text }) => text);

describe('items under a heading', () => {
  test.each([
    '## Open Questions',
    '### Open decisions:',
    '## ❓ Unresolved design questions',
    '## Risks and Open Questions',
    '## Decisions needed',
    '## Questions for the owner',
    '## Questions for the product owner',
    '## Offene Fragen',
    '**Open questions:**',
  ])('%s', (heading) => {
    expect(open(`${heading}\n\n- Delete or\n  archive?\n  - Archives cost money.\n- Retention period`)).toEqual([
      'Delete or archive? - Archives cost money.',
      'Retention period',
    ]);
  });

  test.each([
    ['Settle these first:\n\n1. Who?\n2. When?', ['Who?', 'When?']],
    ['Who?\n\nAnn is away.\n\nWhen?', ['Who? Ann is away.', 'When?']],
    ['Who?\nWhen?', ['Who?', 'When?']],
    ['### Who?\n\nAnn is away.\n\n### When?\n\n**Answer:** May', ['Who? Ann is away.']],
    ['### Storage\n\n- Who?\n- When?', ['Who?', 'When?']],
    ['| Question | Answer |\n|---|---|\n| Who? | Ann |\n| When? | TBD |', ['When? | TBD']],
    ['The retention period.', ['The retention period.']],
    ['All of these must be resolved:\n\n- Who?', ['Who?']],
    ['Q: Who?\nA: Ann.\n\nQ: When?', ['Q: When?']],
  ])('%j', (body, expected) => expect(open(`## Open Questions\n\n${body}`)).toEqual(expected));

  test.each([
    'None.',
    '- None at this time',
    '_No open questions._',
    '- [x] Who?',
    '- ~~Who?~~ Ann',
    '- Who? **Answer:** Ann',
    '- Who?\n  - Decision: Ann',
    '- Who? → Resolved by ENH-2',
    '- Who? (answered)',
    '- Archive? No, delete.',
    'All resolved:\n\n- Who? Ann',
    '<!-- - Who? -->',
    '```\n- Who?\n```',
  ])('%j leaves nothing open', (body) => expect(open(`## Open Questions\n\n${body}`)).toEqual([]));

  test.each([
    'How are conflicts resolved?',
    'Who? Answer: TBD',
    'Who? Answer:',
    'Who? Not resolved.',
    'Who? Unresolved.',
    'Who? To be decided.',
    'Archive? No idea.',
    'Archive? Yes or no?',
    'Decision: delete or archive',
    'None of the stores fit. Which do we buy?',
    '[ ] Who?',
    'Срок хранения',
  ])('%j is still open', (item) => expect(open(`## Open Questions\n\n- ${item}`)).toHaveLength(1));

  test.each(['## Resolved Questions', '## Open Questions (resolved)', '## Open questions page', '## Design Decisions'])(
    '%s lists none',
    (heading) => expect(open(`${heading}\n\n- Who?`)).toEqual([]),
  );

  test('options under the heading are one question, and the next item another', () => {
    const body = '## Open Questions\n\n1. Which store?\n   - Option A: Redis\n   - Option B: SQLite\n2. For how long?';
    expect(open(body)).toEqual(['Which store?', 'For how long?']);
  });
});

describe('prose', () => {
  test.each([
    'We have not decided whether to delete or archive. Do not start until the owner has chosen.',
    "We haven't yet agreed on the retention period.",
    'Whether to delete or archive is still open.',
    'The format is still undecided.',
    'The retention period has yet to be decided.',
    'Nobody has decided how long they stay.',
    'No decision has been made on retention.',
    'Product still needs to decide between the two.',
    'This needs a decision from the owner.',
    'Blocked on a decision from legal.',
    'That is for the owner to decide.',
    'This can only start once the owner has chosen.',
    'Please hold off until Ann has picked a format.',
    'Don’t implement this before legal signs off.',
    'Awaiting sign-off from security.',
    'Check with Ann before starting.',
    'TBD: delete or archive.',
    'Retention: TBD',
    '- **Page size**: to be determined (ask Ann)',
    'The retention period is TBD.',
    '| Setting | Value |\n|---|---|\n| Timeout | 30 s |\n| Retries | TBD |',
    'TODO: decide on the page size.',
    'The timeout is [NEEDS CLARIFICATION: 30 or 60 seconds?].',
    'Either we drop the column or we keep it; Sam will make the call.',
    'Open question: how long do they stay?',
    'We are still debating whether to archive.',
    '> **Note:** work must not start until the owner has decided.',
  ])('%j waits', (text) => expect(open(`## Notes\n\n${text}`)).toHaveLength(1));

  test.each([
    'There is no open decision left.',
    'No decision is needed.',
    'No further decision is required.',
    'This is no longer an open question.',
    'Nothing is left to be decided.',
    'This is not blocked on a decision.',
    'We have decided to archive.',
    'We had not decided on a format until last week.',
    '- **Effort**: TBD\n- **Fix Commit**: TBD',
    'TBD - requires investigation',
    'The page shows "TBD" for a match without a date.',
    'If the date is TBD, hide the row.',
    'The client will make the call to the server.',
    'We had not decided, and now we have.',
    'We have not decided whether to archive.\n\nDecision: archive.',
    '~~We have not decided whether to archive.~~',
    'If the user has not chosen a theme, use the default.',
    'Remind members who have not decided.',
    'Wait for the user to confirm.',
    'The export must not start until the job has picked a file.',
    'Do not start until BUG-3 is done.',
    'Show "We have not decided yet" in the banner.',
    'Why does it crash? Is this intended? I am not sure if it is a bug.',
    'Steps:\n\n1. Choose a file.\n2. Pick a format.',
    '## Out of Scope\n\nWe have not decided on a mobile app.',
  ])('%j does not', (text) => expect(open(`## Notes\n\n${text}`)).toEqual([]));

  test('is a question of its own only when it is about something else than the options', () => {
    const options = '## Proposed Solution\n\n### Option A: Delete\n\n### Option B: Archive';
    expect(open(`We have not decided whether to delete or archive.\n\n${options}`)).toHaveLength(1);
    expect(open(`We have not decided on the retention period.\n\n${options}`)).toHaveLength(2);
  });
});

test.each([
  ['Solution A: ', 'Solution B: ', 'AB'],
  ['Variante A – ', 'Variante B – ', 'AB'],
  ['Opción 1: ', 'Opción 2: ', '12'],
  ['Lösung A: ', 'Lösung B: ', 'AB'],
  ['方案 A：', '方案 B：', 'AB'],
  ['方案一：', '方案二：', '12'],
  ['Вариант A: ', 'Вариант B: ', 'AB'],
  ['Вариант А. ', 'Вариант Б. ', 'AB'],
  ['Plan A: ', 'Plan B: ', 'AB'],
  ['Step 1: ', 'Step 2: ', ''],
  ['Schritt 1: ', 'Schritt 2: ', ''],
  ['Phase A: ', 'Phase B: ', ''],
])('options headed %j', (first, second, labels) => {
  const [question] = findQuestions(`## Proposed Solution\n\n### ${first}Redis\n\n### ${second}SQLite\n`);
  const expected = [...labels].map((label, index) => [label, ['Redis', 'SQLite'][index]]);
  expect(question?.options.map(({ label, title }) => [label, title]) ?? []).toEqual(expected);
});
