import { expect, test } from 'vitest';
import { signalsIn } from '../../../src/workflow/steps/confidence-check/signals.js';

test.each([
  'There is an Open Decision about storage.',
  '- **Open question**: which store?',
  'Two open\n  questions remain.',
  'No tests cover the open question of retries.',
  'No blockers, but one open decision remains.',
  'No open questions. One unresolved decision is left.',
  'The open decision is not resolved.',
  'The open decision has not been made.',
  'Work cannot start until the open question is resolved.',
  'None of the open questions are answered.',
  'Open question: how paths are resolved in worktrees.',
  'Open decision: whether the socket is closed',
  'It is unclear, so resolve before implementing.',
  'Not decided: Option A or Option B',
])('hears a call for a decision in %j', (notes) => {
  expect(signalsIn(notes, 'decision_needed')).not.toEqual([]);
});

test.each([
  'there is no open decision left',
  'No open questions or unresolved decisions.',
  "There aren't any open questions.",
  'This is no longer an open question.',
  'There are no remaining open decisions',
  '**Open questions**: none',
  'The open decision has been resolved.',
  'The open question about storage was settled.',
  'All open questions resolved.',
  'Resolved the open decision in favour of A.',
  'Nothing to resolve before implementing.',
  'It prints `open question`.',
  'We reopen decision logs.',
])('hears none in %j', (notes) => {
  expect(signalsIn(notes, 'decision_needed')).toEqual([]);
});

test('a phrase that is itself a negation counts', () => {
  expect(signalsIn('There is no precedent for this.', 'spike_needed')).toMatchObject([{ phrase: 'no precedent' }]);
});
