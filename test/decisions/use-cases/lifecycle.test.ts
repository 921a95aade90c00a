import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { systemClock } from '../../../src/base/clock.js';
import { LIMITS } from '../../../src/base/limits.js';
import { addToLog } from '../../../src/decisions/use-cases/add.js';
import { amendEntry } from '../../../src/decisions/use-cases/amend.js';
import {
  confirmEntry,
  deprecateEntry,
  linkEntries,
  recordOutcome,
  undoChange,
} from '../../../src/decisions/use-cases/lifecycle.js';
import { promoteDecision } from '../../../src/decisions/use-cases/promote.js';
import { listEntries } from '../../../src/recall/list.js';
import { showEntry } from '../../../src/recall/show.js';
import { acceptEdit } from '../../../src/rules/accept-edit.js';
import { verify } from '../../../src/rules/verify/verify.js';
import { dismissEntry } from '../../../src/workflow/dismiss.js';
import { answer } from '../../../src/workflow/step-commands.js';
import { sandbox } from '../../support/sandbox.js';

const NOW = '2026-03-04T05:06:07Z';
const clock = { ...systemClock, now: () => new Date(NOW) };
const FLAT = '.ll/decisions.yaml';
const RULES = '.ll/ll.local.md';
const ISSUE = '.issues/features/P2-FEAT-7-queue.md';
const LOG = `# Kept by the platform team
entries:
  - id: store # see the wiki
    type: decision
    timestamp: '2025-01-01T00:00:00Z'
    rule: Keep sessions in SQLite
    scope: project
    alternatives_rejected: Redis
    source_issue_id: FEAT-1
    reviewers: [ann, bo]
  # Style
  - id: tabs
    timestamp: '2025-02-01T00:00:00Z'
    rule: No tabs
    enforcement: required
  - {id: spaces, timestamp: '2025-03-01T00:00:00Z', rule: Indent by two}
owner: platform
`;
const QUEUE = {
  ...{ id: 'queue', type: 'decision', timestamp: '2025-04-01T00:00:00Z', rule: 'Use a queue', issue: 'FEAT-7' },
  ...{ decided_by: { kind: 'host', host: 'openai' }, question: { id: 'q1', text: 'How?', hash: 'abc' } },
};
const IDEA = { id: 'idea', timestamp: '2025-05-01', rule: 'Tabs', status: 'proposed', supersedes: 'tabs' };

async function setUp({ git = false, env = {} } = {}) {
  const fragments = { '.ll/decisions.d/queue.json': QUEUE, '.ll/decisions.d/idea.json': IDEA };
  const box = sandbox({ [FLAT]: LOG, ...fragments, [ISSUE]: '---\nstatus: open\n---\n# FEAT-7: Queue\n' }, { git });
  const project = await box.open({ clock, env: { ...process.env, ...env } });
  return { box, project, show: (id) => showEntry(project, { id }) };
}

describe('outcome', () => {
  it('only adds lines to a flat file, keeping its comments and wrapper', async () => {
    const { box, project } = await setUp();
    await recordOutcome(project, { id: 'sto', result: 'worked' });
    const [head, tail] = LOG.split('  # Style');
    expect(box.read(FLAT).startsWith(head)).toBe(true);
    expect(box.read(FLAT).endsWith(`  # Style${tail}`)).toBe(true);
  });

  it('replaces an outcome only by force, and keeps the earlier one', async () => {
    const { project } = await setUp();
    await recordOutcome(project, { id: 'store', result: 'worked', notes: 'Fast' });
    await expect(recordOutcome(project, { id: 'store', result: 'mixed' })).rejects.toThrow('already has an outcome');
    const { outcome, history } = await recordOutcome(project, { id: 'store', result: 'mixed', force: true });
    expect(outcome).toEqual({ result: 'mixed', measured_at: NOW });
    expect(history.at(-1)).toEqual({
      ...{ at: NOW, by: { kind: 'person', name: 'Test' }, action: 'outcome' },
      old: { outcome: { result: 'worked', measured_at: NOW, notes: 'Fast' } },
    });
  });
});

describe('promote', () => {
  it('keeps the id, outcome, alternatives and unknown keys, and syncs', async () => {
    const { box, project, show } = await setUp();
    await recordOutcome(project, { id: 'store', result: 'worked' });
    await promoteDecision(project, { id: 'store', paths: ['src'], forbid: 'redis' });
    expect(await show('store')).toMatchObject({
      ...{ type: 'rule', enforcement: 'required', scope: 'project', alternatives_rejected: 'Redis' },
      ...{ source_issue_id: 'FEAT-1', reviewers: ['ann', 'bo'], outcome: { result: 'worked' } },
      check: { paths: ['src'], forbid: 'redis' },
    });
    expect(box.read(RULES)).toContain('- Keep sessions in SQLite\n- No tabs\n');
  });

  it("confirms a host's choice, and leaves the rules file alone when advisory", async () => {
    const { box, project } = await setUp();
    const entry = await promoteDecision(project, { id: 'queue', enforcement: 'advisory', rule: 'Queue all mail' });
    expect(entry).toMatchObject({ rule: 'Queue all mail', confirmed_by: { kind: 'person' }, synced: null });
    expect(box.snapshot()).not.toHaveProperty([RULES]);
  });

  it.each([
    '- id: d\n  type: decision\n  rule: X\n',
    '- id: d\r\n  type: decision\r\n  rule: X\r\n  scope: issue\r\n',
    '[{id: d, type: decision, rule: X}]',
  ])('keeps the scope, written or implied, and can be undone: %j', async (text) => {
    const project = await sandbox({ [FLAT]: text }, { git: false }).open();
    await promoteDecision(project, { id: 'd' });
    expect(await showEntry(project, { id: 'd' })).toMatchObject({ type: 'rule', scope: 'issue' });
    expect(await undoChange(project, { id: 'd' })).toMatchObject({ type: 'decision', scope: 'issue' });
  });

  it('takes a reversed decision only by force', async () => {
    const { project } = await setUp();
    await recordOutcome(project, { id: 'store', result: 'reversed' });
    await expect(promoteDecision(project, { id: 'store' })).rejects.toThrow('was reversed');
    expect((await promoteDecision(project, { id: 'store', force: true })).type).toBe('rule');
  });
});

describe('supersession', () => {
  it.each([
    [{ type: 'rule', rule: 'Tabs are fine' }],
    [{ type: 'decision', rule: 'Tabs are fine' }],
    [{ type: 'exception', ruleRef: 'spaces', paths: ['src'] }],
    [{ type: 'coupling', ifChanged: 'a', thenCheck: ['b'] }],
  ])('by %j retires a required rule in listings and in the rules file', async (fields) => {
    const { box, project } = await setUp();
    await promoteDecision(project, { id: 'store' });
    const added = await addToLog(project, { ...fields, category: 'style', supersedes: ['tab'] });
    expect(added.also_changed).toEqual([{ id: 'tabs', from: 'active', to: 'superseded' }]);
    expect(await listEntries(project, { enforcement: 'required', activeOnly: true })).toMatchObject([{ id: 'store' }]);
    expect(box.read(RULES)).not.toContain('No tabs');
  });

  it('starts when a proposal is confirmed, unless there is a successor by then', async () => {
    const { project, show } = await setUp();
    await confirmEntry(project, { id: 'idea' });
    expect(await show('tabs')).toMatchObject({ status: 'superseded', superseded_by: ['idea'] });
    await undoChange(project, { id: 'idea' });
    await linkEntries(project, { id: 'spaces', kind: 'supersedes', target: 'tabs' });
    await expect(confirmEntry(project, { id: 'idea' })).rejects.toThrow('already superseded by spaces');
  });

  it('is made by deprecating in favour of another entry, and one undo takes back both halves', async () => {
    const { box, project, show } = await setUp();
    const { status, superseded_by } = await deprecateEntry(project, { id: 'tabs', supersededBy: 'spa' });
    expect([status, superseded_by]).toEqual(['superseded', ['spaces']]);
    expect((await undoChange(project, { id: 'tabs' })).status).toBe('active');
    expect(await show('spaces')).not.toHaveProperty('supersedes');
    expect(box.read(RULES)).toContain('- No tabs');
  });

  it('settles the conflict that two merged branches leave', async () => {
    const { box, project } = await setUp();
    const rival = (id, timestamp) => ({ [`.ll/decisions.d/${id}.json`]: { id, timestamp, supersedes: 'tabs' } });
    for (const [kept, other] of [
      ['early', 'late'],
      ['late', 'early'],
    ]) {
      box.write({ ...rival('early', '2025-06-01'), ...rival('late', '2025-07-01') });
      expect((await verify(project)).errors).toMatchObject([{ kind: 'conflict' }]);
      await deprecateEntry(project, { id: other, supersededBy: kept === 'late' ? kept : undefined });
      expect((await verify(project)).errors).toEqual([]);
    }
  });
});

describe('amend and undo', () => {
  it('syncs when a rule is reworded, demoted or brought back, and steps back one change at a time', async () => {
    const { box, project } = await setUp();
    await amendEntry(project, { id: 'tabs', rule: 'Never tabs', reason: 'Clearer' });
    await amendEntry(project, { id: 'tabs', enforcement: 'advisory' });
    expect(box.read(RULES)).not.toContain('tabs');
    await undoChange(project, { id: 'tabs' });
    expect(box.read(RULES)).toContain('- Never tabs');
    const { history } = await undoChange(project, { id: 'tabs' });
    expect(box.read(RULES)).toContain('- No tabs');
    expect(history.map(({ action }) => action)).toEqual(['amend', 'amend', 'undo', 'undo']);
    expect(history[0]).toMatchObject({ old: { rule: 'No tabs' }, note: 'Clearer' });
  });

  it("keeps a check's paths with a new pattern, and unsets its parts", async () => {
    const { project } = await setUp();
    const check = async (fields) => (await amendEntry(project, { id: 'tabs', ...fields })).check;
    await check({ forbid: '\\t', paths: ['src'] });
    expect(await check({ require: '^ ' })).toEqual({ paths: ['src'], require: '^ ' });
    expect(await check({ unset: ['paths'] })).toEqual({ require: '^ ' });
    expect(await check({ unset: ['check'] })).toBeUndefined();
  });

  it('writes nothing when nothing would differ', async () => {
    const { box, project } = await setUp();
    expect((await amendEntry(project, { id: 'tabs', rule: 'No tabs' })).changed).toBe(false);
    expect(box.read(FLAT)).toBe(LOG);
  });

  it('refuses to change a hand-edited entry until the edit is accepted, with its old value from git', async () => {
    const { box, project } = await setUp({ git: true });
    await amendEntry(project, { id: 'tabs', category: 'style' });
    box.commit();
    box.write({ [FLAT]: box.read(FLAT).replace('rule: No tabs', 'rule: Few tabs') });
    await expect(deprecateEntry(project, { id: 'tabs' })).rejects.toThrow('edited after it was sealed');
    const { history } = await acceptEdit(project, { id: 'tabs' });
    expect(history.at(-1)).toMatchObject({ action: 'accept-edit', old: { rule: 'No tabs' } });
    expect(await verify(project, { against: 'HEAD' })).toMatchObject({ errors: [], warnings: [] });
    expect(box.read(RULES)).toContain('- Few tabs');
    expect((await undoChange(project, { id: 'tabs' })).rule).toBe('No tabs');
  });

  it('seals an edit that git knows nothing of, and says that it cannot be undone', async () => {
    const { box, project } = await setUp();
    await amendEntry(project, { id: 'tabs', category: 'style' });
    box.write({ [FLAT]: box.read(FLAT).replace('rule: No tabs', 'rule: Few tabs') });
    await acceptEdit(project, { id: 'tabs' });
    expect(box.warnings).toMatchObject([{ message: expect.stringContaining('git does not hold') }]);
    expect((await verify(project)).warnings).toEqual([]);
    await expect(undoChange(project, { id: 'tabs' })).rejects.toThrow('are not known');
  });
});

it('syncs when a new answer supersedes one that was promoted', async () => {
  const { box, project } = await setUp();
  const options = '## Proposed Solution\n\n### Option A: Poll\n\nAsk often.\n\n### Option B: Push\n\nBe told.\n';
  box.write({ '.issues/features/P2-FEAT-8-news.md': `---\ndecision_needed: true\n---\n# FEAT-8: News\n\n${options}` });
  await answer(project, { id: 'FEAT-8', choose: 'A', reason: 'Simple' });
  const [{ id, question }] = await listEntries(project, { issue: 'FEAT-8' });
  await promoteDecision(project, { id, rule: 'Always poll' });
  expect(box.read(RULES)).toContain('Always poll');
  await answer(project, { id: 'FEAT-8', question: question.id, choose: 'B', reason: 'Too slow' });
  expect(box.read(RULES)).not.toContain('Always poll');
});

it('flags the issue again when its answer is dismissed', async () => {
  const { box, project } = await setUp();
  expect((await dismissEntry(project, { id: 'queue' })).answered).toEqual({
    issue: 'FEAT-7',
    question: 'q1',
    flagged: true,
  });
  expect(box.read(ISSUE)).toContain('decision_needed: true');
});

it.each([
  [{ ruleRef: 'tabs' }, 'names no issue and no paths'],
  [{ ruleRef: 'tabs', issue: 'FEAT-7', expires: '2026-03-03' }, 'expired on 2026-03-03'],
  [{ ruleRef: 'idea', issue: 'FEAT-7' }, 'idea is proposed'],
])('warns of an exception that covers nothing: %j', async (fields, cause) => {
  const { box, project } = await setUp();
  await addToLog(project, { type: 'exception', category: 'style', ...fields });
  expect(box.warnings).toMatchObject([{ message: expect.stringContaining(cause) }]);
});

it.each([
  ['is not a decision', recordOutcome, { id: 'tabs', result: 'worked' }],
  ['is not a date', recordOutcome, { id: 'store', result: 'worked', measuredAt: '2026-02-30' }],
  ['2 ids start with s', recordOutcome, { id: 's', result: 'worked' }],
  ['is not a decision', promoteDecision, { id: 'tabs' }],
  ['invalid pattern', promoteDecision, { id: 'store', forbid: '(' }],
  ['--forbid is empty', promoteDecision, { id: 'store', forbid: '' }],
  ['one check', promoteDecision, { id: 'store', forbid: 'a', require: 'b' }],
  ['nothing to amend', amendEntry, { id: 'tabs' }],
  ['--tier is for type coupling', amendEntry, { id: 'tabs', tier: 'hard' }],
  ['--rule is required', amendEntry, { id: 'tabs', unset: ['rule'] }],
  ['which is newer', linkEntries, { id: 'store', kind: 'supersedes', target: 'spaces' }],
  ['close a cycle', linkEntries, { id: 'tabs', kind: 'supersedes', target: 'idea' }],
  ['no entry has the id', linkEntries, { id: 'tabs', kind: 'refines', target: 'gone' }],
  ['cannot take the place', deprecateEntry, { id: 'tabs', supersededBy: 'idea' }],
  ['to itself', deprecateEntry, { id: 'tabs', supersededBy: 'tabs' }],
  ['no change to undo', undoChange, { id: 'tabs' }],
])('refuses and writes nothing: %s (%#)', async (cause, operation, input) => {
  const { box, project } = await setUp();
  await expect(operation(project, input)).rejects.toThrow(cause);
  expect(box.read(FLAT)).toBe(LOG);
});

it('lets no step of a run speak for a person', async () => {
  const { box, project } = await setUp({ env: { LL_STEP: 'implement' } });
  const before = box.snapshot();
  const input = { id: 'store', result: 'worked', rule: 'x', kind: 'refines', target: 'tabs' };
  const changes = [recordOutcome, promoteDecision, amendEntry, acceptEdit, linkEntries, undoChange];
  for (const operation of [...changes, confirmEntry, dismissEntry, deprecateEntry]) {
    await expect(operation(project, input)).rejects.toThrow('only a person can');
  }
  expect(box.snapshot()).toEqual(before);
});

it.each([
  ['abcd1234', 'abcd12'],
  ['3918de12-0000-4000-8000-000000000012', '3918de12-0000-4000-8000-0'],
])('completes the random id %s even where only digits are missing', async (id, typed) => {
  const project = await sandbox({ [FLAT]: `- {id: ${id}, type: decision}\n` }, { git: false }).open();
  expect((await recordOutcome(project, { id: typed, result: 'worked' })).id).toBe(id);
});

it('refuses an entry whose bytes, though not its characters, are too many to read back', async () => {
  const { project } = await setUp();
  const limit = vi.spyOn(LIMITS, 'fragmentBytes', 'get').mockReturnValue(3000);
  onTestFinished(() => limit.mockRestore());
  const rationale = '€'.repeat(1500);
  const adding = addToLog(project, { type: 'rule', category: 'style', rule: 'Be brief', rationale });
  await expect(adding).rejects.toThrow('over the limit');
});
