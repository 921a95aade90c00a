import { expect, test } from 'vitest';
import { formatProposals } from '../../src/cli/steps/proposal-view.js';
import { listInbox } from '../../src/inbox/inbox.js';
import { sandbox } from '../support/sandbox.js';

test('the inbox lists what is still proposed, best first, one a line', async () => {
  const entries = [
    { id: 'weak', confidence: 0.5, rule: 'Two\nlines' },
    { id: 'strong', confidence: 0.8, supersedes: 'active' },
    { id: 'replaced', confidence: 0.9 },
    { id: 'active', status: 'active', supersedes: 'replaced' },
    { id: 'dismissed', status: 'dismissed' },
  ].map((entry) => [`.ll/decisions.d/${entry.id}.json`, { type: 'decision', status: 'proposed', rule: 'A', ...entry }]);
  const { proposals } = await listInbox(await sandbox(Object.fromEntries(entries), { git: false }).open());
  expect(proposals).toMatchObject([{ id: 'strong', supersedes: ['active'] }, { id: 'weak' }]);
  expect(formatProposals(proposals)).toMatch(/2 proposals.*\n +strong +0.80 +A\n +weak +0.50 +Two lines\n/);
});
