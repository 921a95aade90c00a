import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { systemClock } from '../../../src/base/clock.js';
import { addEntry } from '../../../src/decisions/add-entry.js';
import { readLog } from '../../../src/decisions/read-log.js';
import { sealed } from '../../../src/decisions/seal.js';
import { addToLog } from '../../../src/decisions/use-cases/add.js';
import { withLogLock } from '../../../src/decisions/write-log.js';
import { listEntries } from '../../../src/recall/list.js';
import { showEntry } from '../../../src/recall/show.js';
import { sandbox } from '../../support/sandbox.js';

const clock = { ...systemClock, now: () => new Date('2026-03-04T05:06:07Z') };
const ids = (entries) => entries.map(({ id }) => id);
const LOG = [
  { id: 'R-10', timestamp: '2025-01-01T00:00:00Z', category: 'style', rule: 'No tabs', enforcement: 'required' },
  { id: 'R-20', timestamp: '2025-02-01T00:00:00Z', category: 'format', rule: 'Tabs are fine', supersedes: 'R-10' },
  {
    id: 'abc1',
    type: 'decision',
    timestamp: '2025-03-01T00:30:00+01:00',
    rule: 'Use a Retry queue',
    issue: 'FEAT-007',
    labels: ['io'],
    decided_by: { kind: 'host', host: 'openai' },
  },
  {
    id: 'abd2',
    type: 'decision',
    timestamp: '2030-01-01',
    scope: 'project',
    source: 'adr',
    outcome: { result: 'mixed', measured_at: '2030-02-01' },
  },
  { id: 'X', type: 'exception', timestamp: '2025-05-01', rule_ref: 'R-20' },
  { id: 'C', type: 'coupling', timestamp: '2025-05-01', archetype: 'api', status: 'proposed' },
];

async function setUp(env = {}, files = {}) {
  const box = sandbox({ '.ll/decisions.yaml': LOG, ...files }, { git: false });
  const project = await box.open({ clock, env: { GIT_AUTHOR_NAME: 'Test', ...env } });
  const fragments = () => Object.keys(box.snapshot()).filter((path) => path.startsWith('.ll/decisions.d/'));
  return { box, project, fragments, add: (input) => addToLog(project, { type: 'rule', category: 'c', ...input }) };
}

describe('add', () => {
  it('writes one sealed fragment, named by its id, and leaves the flat file', async () => {
    const { box, add, fragments } = await setUp();
    const before = box.read('.ll/decisions.yaml');
    const { id } = await add({
      rule: 'No logging',
      paths: ['src'],
      forbid: 'console\\.log',
      supersedes: ['r-20'],
      issue: '',
    });
    expect(id).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
    expect(fragments()).toEqual([`.ll/decisions.d/${id}.json`]);
    const written = JSON.parse(box.read(fragments()[0]));
    expect(written).toEqual({
      ...{ id, type: 'rule', timestamp: '2026-03-04T05:06:07Z', category: 'c', labels: [], rationale: '' },
      ...{ rule: 'No logging', enforcement: 'advisory', supersedes: 'R-20', links: { supersedes: ['R-20'] } },
      check: { paths: ['src'], forbid: 'console\\.log' },
      decided_by: { kind: 'person', name: 'Test' },
      schema_version: 1,
      integrity: sealed(written).integrity,
    });
    expect(box.read('.ll/decisions.yaml')).toBe(before);
  });

  it('never makes a file name of a chosen id', async () => {
    const { add, fragments } = await setUp();
    expect((await add({ rule: 'r', id: '../up' })).id).toBe('../up');
    expect(fragments()).toEqual([expect.stringMatching(/\.d\/[\da-f-]{36}\.json$/)]);
  });

  it.each([
    [{}, "--rule is required for type 'rule'"],
    [{ type: 'decision', rule: ' ' }, '--rule is required'],
    [{ type: 'exception' }, '--rule-ref is required'],
    [{ type: 'coupling', thenCheck: [] }, '--if-changed and --then-check are required'],
    [{ rule: 'r', expires: '2030-01-01' }, '--expires is for type exception, not rule'],
    [{ type: 'decision', rule: 'r', forbid: 'x' }, '--forbid is for type rule, not decision'],
    [{ rule: 'r', id: 'r-10' }, 'R-10 is already used'],
    [{ rule: 'r', id: 'two words' }, 'hard to type'],
    [{ rule: 'r', supersedes: ['gone'] }, 'no entry has the id "gone"'],
    [{ rule: 'r', supersedes: ['R-2'] }, 'If you mean R-20'],
    [{ rule: 'r', supersedes: ['ab'] }, '2 ids start with ab'],
    [{ rule: 'r', supersedes: ['R-10'] }, 'already superseded by R-20'],
    [{ rule: 'r', forbid: 'eval(' }, 'invalid pattern'],
    [{ rule: 'r', forbid: '' }, '--forbid is empty'],
    [{ rule: 'r', forbid: 'a', checkCommand: 'true' }, 'one check'],
    [{ rule: 'r', paths: ['src'] }, 'this rule has none'],
    [{ rule: 'r', forbid: 'x', paths: ['src', '!src/cli'] }, '!src/cli would leave nothing out'],
    [{ type: 'exception', ruleRef: 'R-20', paths: ['!src'] }, '!src would leave nothing out'],
    [{ type: 'exception', ruleRef: 'gone' }, 'no entry has the id'],
    [{ type: 'exception', ruleRef: 'X' }, 'itself an exception'],
    [{ type: 'exception', ruleRef: 'R-20', expires: '2027-02-30' }, 'is not a date'],
  ])('refuses %j', async (input, cause) => {
    const { add, fragments } = await setUp();
    await expect(add(input)).rejects.toThrow(cause);
    expect(fragments()).toEqual([]);
  });

  it('ignores the flags of another type with a warning each, so that scripts which pass them all work', async () => {
    const box = sandbox({}, { git: false });
    const project = await box.open({ env: { GIT_AUTHOR_NAME: 'Test' } });
    const input = { type: 'decision', category: 'c', rule: 'r', enforcement: 'required', tier: 'hard' };
    const entry = await addToLog(project, input);
    expect([entry.rule, entry.enforcement, entry.tier]).toEqual(['r', undefined, undefined]);
    expect(box.warnings.map(({ message }) => message)).toEqual([
      '--enforcement is for type rule or coupling, not decision, so it is ignored',
      '--tier is for type coupling, not decision, so it is ignored',
    ]);
  });

  it('reads a type and an enforcement typed with stray spaces', async () => {
    const box = sandbox(
      { '.ll/decisions.d/a.json': { id: 'a', type: ' Rule', enforcement: 'required ' } },
      { git: false },
    );
    expect((await readLog(await box.open())).entries).toMatchObject([{ type: 'rule', enforcement: 'required' }]);
  });

  it('lets an agent in a step note a provisional decision, and nothing more', async () => {
    const { add, fragments } = await setUp({ LL_STEP: 'implement', LL_HOST_CLI: 'codex' });
    for (const input of [
      { rule: 'r' },
      { type: 'exception', ruleRef: 'R-20' },
      { type: 'coupling', ifChanged: 'a', thenCheck: ['b'] },
      { type: 'decision', rule: 'r', supersedes: ['R-20'] },
    ]) {
      await expect(add(input)).rejects.toThrow('only a person can');
    }
    expect(fragments()).toEqual([]);
    expect((await add({ type: 'decision', rule: 'r' })).decided_by).toEqual({ kind: 'host', host: 'codex' });
  });

  it('goes on beside a broken file, unless a chosen id might be in it', async () => {
    const { add, box } = await setUp({}, { '.ll/decisions.d/bad.json': '{' });
    await add({ rule: 'r' });
    expect(box.warnings).toHaveLength(1);
    await expect(add({ rule: 'r', id: 'mine' })).rejects.toThrow('bad.json');
  });

  it('keeps the order of entries added in one second', async () => {
    const { add, project } = await setUp();
    const added = [];
    for (const rule of 'abcdefgh') added.push(await add({ rule }));
    expect(ids((await readLog(project)).entries.slice(LOG.length))).toEqual(ids(added));
  });

  it('checks any draft, and can be called while holding the lock', async () => {
    const { project, fragments } = await setUp();
    await expect(addEntry(project, { type: 'decision', links: { refines: ['gone'] } })).rejects.toThrow(
      'not in the log',
    );
    await expect(addEntry(project, { type: 'decision', options: [{ label: 'A' }] })).rejects.toThrow(
      'title is missing',
    );
    await withLogLock(project, () => addEntry(project, { type: 'decision', selected: null }));
    expect(fragments()).toHaveLength(1);
  });
});

describe('the seal', () => {
  const entry = { type: 'rule', id: 'a', rule: 'é', labels: [], check: { paths: ['x'], forbid: 'y' } };

  it('is the hash of the covered keys as sorted, compact JSON', () => {
    const meaning =
      '{"check":{"forbid":"y","paths":["x"]},"id":"a","labels":[],"rule":"é","schema_version":1,"type":"rule"}';
    expect(sealed(entry).integrity).toBe(`sha256:${createHash('sha256').update(meaning).digest('hex')}`);
  });

  it("changes with the meaning, and not with other tools' keys", () => {
    const { integrity } = sealed(entry);
    expect(sealed({ ...entry, owner: 'x', sequence: 2, integrity: 'old' }).integrity).toBe(integrity);
    expect(sealed({ ...entry, status: 'deprecated' }).integrity).not.toBe(integrity);
  });
});

describe('list', () => {
  it.each([
    [{ type: 'rule' }, 'R-10 R-20'],
    [{ category: 'style', activeOnly: true }, ''],
    [{ activeOnly: true }, 'R-20 abc1 abd2 X'],
    [{ label: 'io' }, 'abc1'],
    [{ noOutcome: true }, 'abc1'],
    [{ scope: 'project' }, 'abd2'],
    [{ before: '2025-02' }, 'R-10'],
    [{ before: '2025-03-01' }, 'R-10 R-20 abc1'],
    [{ enforcement: 'advisory' }, 'R-20 C'],
    [{ archetype: 'api' }, 'C'],
    [{ status: ['superseded', 'proposed'] }, 'R-10 C'],
    [{ source: 'ADR' }, 'abd2'],
    [{ source: 'host' }, 'abc1'],
    [{ issue: 'feat-7' }, 'abc1'],
    [{ text: 'QUEUE retry' }, 'abc1'],
  ])('filters by %j', async (filters, expected) => {
    expect(ids(await listEntries((await setUp()).project, filters)).join(' ')).toBe(expected);
  });

  it('refuses a time that is none', async () => {
    await expect(listEntries((await setUp()).project, { before: 'soon' })).rejects.toThrow('soon is not a date');
  });
});

describe('show', () => {
  it('gives the whole chain from any member, and what points at it', async () => {
    const { add, project } = await setUp();
    await add({ id: 'R-200', rule: 'Ask the formatter', supersedes: ['R-20'] });
    const shown = await showEntry(project, { id: 'R-20' });
    expect(shown).toMatchObject({
      status: 'superseded',
      superseded_by: ['R-200'],
      linked_from: [{ id: 'X', link: 'rule_ref' }],
    });
    expect(ids(shown.lineage)).toEqual(['R-10', 'R-20', 'R-200']);
  });

  it('ends on a cycle, and picks neither of two entries with one id', async () => {
    const log = [{ id: 'a', supersedes: 'b' }, { id: 'b', supersedes: 'a' }, { id: 'c' }, { id: 'c', rule: 'other' }];
    const { project } = await setUp({}, { '.ll/decisions.yaml': log });
    expect(ids((await showEntry(project, { id: 'a' })).lineage)).toEqual(['b', 'a']);
    await expect(showEntry(project, { id: 'c' })).rejects.toThrow('different entries have the id c');
  });
});
