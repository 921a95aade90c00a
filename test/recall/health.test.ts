import { expect, test } from 'vitest';
import { formatHealth } from '../../src/cli/recall/health-text.js';
import { decisionHealth } from '../../src/recall/health/health.js';
import { listEntries } from '../../src/recall/list.js';
import { datedHistory, day, fragments } from '../support/dated-history.js';
import { sandbox } from '../support/sandbox.js';

const ids = (rows) => rows.map(({ id }) => id).sort();
const clock = { now: () => new Date('2024-02-03T00:00:00Z') };

test('each kind of trouble is found, and nothing else', async () => {
  const busy = (number) => [number, 'Edit', { 'hot.ts': `${number}`, 'held.ts': `${number}`, 'notes.md': `${number}` }];
  const calm = { 'calm.ts': '1', 'doc.md': 'We keep money in cents.\n', '.issues/features/P2-FEAT-007-x.md': '# X\n' };
  const box = datedHistory([[1, 'Start', calm], busy(3), busy(4), busy(5)]);
  const outcome = (result) => ({ result, measured_at: day(9) });
  const host = { kind: 'host', host: 'openai', model: 'small' };
  const late = { timestamp: day(20), files: ['calm.ts'] };
  const answer = { ...late, issue: 'feat-7', question: { id: 'q1', hash: 'h' } };
  box.write(
    fragments(
      { id: 'stale', files: ['held.ts', 'calm.ts'], category: 'data', outcome: outcome('worked'), decided_by: host },
      { id: 'bare', issue: 'BUG-9', links: { conflicts_with: ['stale', 'old'] } },
      { id: 'proposal', status: 'proposed', files: ['hot.ts'], decided_by: host },
      { id: 'old', files: ['hot.ts'], category: 'data', outcome: outcome('reversed'), issue: 'BUG-9' },
      { id: 'left', supersedes: 'old', ...late, evidence: [{ path: 'doc.md', quote: 'We keep money in cents.' }] },
      { id: 'right', supersedes: 'old', ...late, evidence: [{ path: 'doc.md', quote: 'Dates are stored as UTC.' }] },
      { id: 'yes', ...answer, selected: 'A' },
      { id: 'no', ...answer, selected: 'B' },
      { id: 'unchecked', type: 'rule', ...late },
      { id: 'checked', type: 'rule', check: { paths: ['calm.ts'], forbid: 'x' } },
      { id: 'lapsed', type: 'exception', rule_ref: 'checked', paths: ['calm.ts'], expires: '2024-02-02' },
      { id: 'holding', type: 'exception', rule_ref: 'checked', paths: ['calm.ts'], expires: '2024-02-03' },
    ),
  );
  const before = box.snapshot();
  const project = await box.open({ clock });
  const health = await decisionHealth(project);
  expect(health.counts).toMatchObject({ total: 12, active: 10, superseded: 1, stale: 1, unscoped: 1, fresh: 8 });
  expect(health).toMatchObject({
    stale: [{ id: 'stale', staleness: 0.5, changed: ['held.ts'] }],
    unscoped: [{ id: 'bare' }],
    proposals: [{ id: 'proposal' }],
    provisional: [{ id: 'stale' }],
    reverted: [],
    ungoverned_hotspots: [{ path: 'hot.ts', commits: 3, last_changed: day(5) }],
    rules_without_check: [{ id: 'unchecked' }],
    expired_exceptions: [{ id: 'lapsed' }],
    unresolved_evidence: [{ id: 'right', paths: ['doc.md'] }],
    missing_issues: [{ id: 'bare', issues: ['BUG-9'] }],
    due_outcome: [{ id: 'bare', days: 31 }],
    outcomes: {
      by_category: [
        { name: 'data', worked: 1, reversed: 1, pending: 0 },
        { name: '(none)', pending: 5 },
      ],
      by_decider: [
        { name: '(not recorded)', reversed: 1 },
        { name: 'openai/small', worked: 1, pending: 0 },
      ],
    },
  });
  expect(health.conflicts.map(({ kind, entries }) => `${kind} ${entries.toSorted()}`)).toEqual([
    'linked bare,stale',
    'answers no,yes',
    'successors left,right',
  ]);
  expect(formatHealth(health)).toContain('stale  Choice stale  (1 of 2 files changed)');
  expect(ids(await listEntries(project, { staleOnly: true }))).toEqual(['stale']);
  expect(box.snapshot()).toEqual(before);
});

test('a revert is tied to an entry until it is reverted in turn, and retires nothing', async () => {
  const box = datedHistory([
    [1, 'Revert FEAT-4, long before', { 'a.ts': '1' }],
    [3, 'Use a queue', { 'a.ts': '2' }],
  ]);
  const work = box.id();
  box.add([
    [4, 'fix: roll back the redis cache of FEAT-003', { 'b.ts': '1' }],
    [4, 'Revert ARCH-12'],
    [5, `Undo it\n\nThis reverts commit ${work}.`, { 'a.ts': '1' }],
  ]);
  const revert = box.id();
  box.write(
    fragments(
      { id: 'mined', evidence: [{ commit: work }] },
      { id: 'of-the-revert', evidence: [{ commit: revert }, { commit: work }] },
      { id: 'ARCH-12' },
      { id: 'ARCH-1' },
      { id: 'issued', issue: 'FEAT-3' },
      { id: 'later', issue: 'FEAT-4' },
      { id: 'worded', rule: 'Cache sessions in Redis', files: ['b.ts'] },
      { id: 'elsewhere', rule: 'Cache sessions in Redis', files: ['a.ts'] },
    ),
  );
  const ties = async () => {
    const { reverted, counts } = await decisionHealth(await box.open());
    expect(counts.active).toBe(8);
    return reverted.map(({ id, revert }) => `${id} ${revert.tie}`).sort();
  };
  const others = ['ARCH-12 id', 'issued issue', 'worded wording'];
  expect(await ties()).toEqual([...others, 'mined commit'].sort());
  box.add([[6, `Reapply it\n\nThis reverts commit ${revert}.`, { 'a.ts': '2' }]]);
  expect(await ties()).toEqual(others);
  box.add([[7, `Revert "Reapply it"\n\nThis reverts commit ${box.id()}.`, { 'a.ts': '1' }]]);
  expect(await ties()).toContain('mined commit');
});

test('the command works without git and with a broken fragment, and says what it could not see', async () => {
  const entries = Array.from({ length: 6 }, (_, number) => ({ id: `D-${number}`, rule: 'One\nConflicts: 9\x1b[2J' }));
  const box = sandbox({ ...fragments(...entries), '.ll/decisions.d/bad.json': '{' }, { git: false });
  const { code, stdout, stderr } = await box.run(['decisions', 'health']);
  expect(code).toBe(0);
  expect(stderr).toContain('bad.json');
  expect(stdout).toContain('not a git repository');
  expect(stdout).toContain('The log has 1 fault');
  expect(stdout).toContain('… and 1 more');
  expect(stdout).toContain('None found: conflicts; proposals');
  expect(stdout).not.toMatch(/^Conflicts/m);
  expect(stdout).not.toContain('\x1b');
});
