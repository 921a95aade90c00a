import { mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { formatDiagnostic } from '../../src/base/diagnostics.js';
import { parseLog, readLog, readSoundLog } from '../../src/decisions/read-log.js';
import { activeEntries, getStatus } from '../../src/decisions/status.js';
import { sandbox } from '../support/sandbox.js';

const FLAT = '.ll/decisions.yaml';
const fragment = (name) => `.ll/decisions.d/${name}.json`;
const ids = (entries) => entries.map(({ id }) => id);
const read = async (files) => readLog(await sandbox(files, { git: false }).open());
const ofEntries = (flat, ...fragments) =>
  parseLog({
    flat: { path: 'log.yaml', bytes: Buffer.from(JSON.stringify(flat)) },
    fragments: fragments.map((entry, index) => ({ path: `${index}.json`, bytes: Buffer.from(JSON.stringify(entry)) })),
  });

describe('the two tiers', () => {
  it('gives flat entries in file order, then fragments by time and name, each with its place', async () => {
    const log = await read({
      [FLAT]: "# Ours\n- id: late\n  timestamp: '2031-01-01'\n\n- id: early\n  timestamp: '2020-01-01'\n",
      [fragment('a')]: { id: 'third', timestamp: '2025-01-02T00:00:00Z' },
      [fragment('c')]: { id: 'second', timestamp: '2025-01-01T00:00:00Z' },
      [fragment('b')]: { id: 'first', timestamp: '2025-01-01T00:00:00Z' },
      '.ll/decisions.d/half.json.tmp': '{',
      '.ll/decisions.d/old/x.json': { id: 'nested' },
    });
    expect(ids(log.entries)).toEqual(['late', 'early', 'first', 'second', 'third']);
    expect(log.stored.slice(0, 3).map(({ path, line }) => `${path}:${line}`)).toEqual([
      `${FLAT}:2`,
      `${FLAT}:5`,
      `${fragment('b')}:1`,
    ]);
    expect(log.faults).toEqual([]);
  });

  it('honours decisions.log_path', async () => {
    const log = await read({
      '.ll/ll-config.json': { decisions: { log_path: 'docs/why.yml' } },
      'docs/why.yml': '- id: a',
      'docs/why.d/b.json': { id: 'b' },
      [FLAT]: '- id: unused',
    });
    expect(ids(log.entries)).toEqual(['a', 'b']);
  });

  it('fills in defaults in written order, and keeps unknown keys last', async () => {
    const { entries } = await ofEntries([
      { owner: null, issue: null, id: 'r' },
      { type: 'Coupling', id: 'c' },
      { id: 'x', type: 'exception' },
    ]);
    const common = 'id type timestamp category labels rationale';
    expect(entries.map((entry) => Object.keys(entry).join(' '))).toEqual([
      `${common} rule enforcement owner`,
      `${common} if_changed then_check tier enforcement`,
      `${common} rule_ref issue`,
    ]);
    expect(entries[1]).toMatchObject({ type: 'coupling', tier: 'soft', enforcement: 'advisory', then_check: [] });
  });

  it.each([
    ['a byte-order mark', (text) => Buffer.from(`\ufeff${text}`)],
    ['CRLF', (text) => Buffer.from(text.replaceAll('\n', '\r\n'))],
    ['a file of many kilobytes', (text) => Buffer.from('\n'.repeat(40_000) + text)],
  ])('reads %s like the clean file', async (_name, save) => {
    const log = await read({
      [FLAT]: save('- id: a\n  rule: café\n    au lait\n'),
      [fragment('b')]: save('{\n"id": "b", "rule": "thé"}\n'),
    });
    expect(log.entries.map(({ rule }) => rule)).toEqual(['café au lait', 'thé']);
  });
});

describe('faults', () => {
  it.each([
    ['{"id": ', 'not valid JSON'],
    ['', 'not valid JSON'],
    ['[]', 'not a list'],
    ['{}', 'id is missing'],
    ['{"id": "x", "type": "note"}', 'type must be one of'],
    [
      '{"id": "x", "enforcement": "requierd"}',
      'entry x: enforcement must be one of advisory, required, not "requierd"',
    ],
    ['{"id": "x", "timestamp": "soon"}', 'timestamp must be a date or time like'],
    ['{"id": "x", "outcome": {"result": "worked"}}', 'outcome.measured_at is missing'],
    ['{"id": "x", "schema_version": 2}', 'schema_version must be one of 1'],
    [`{"id": "x", "deep": ${'['.repeat(99)}${']'.repeat(99)}}`, 'nests deeper'],
  ])('a listing warns of %s and goes on; a gate refuses', async (content, cause) => {
    const box = sandbox({ [fragment('bad')]: content, [fragment('good')]: { id: 'good' } }, { git: false });
    expect(ids((await readLog(await box.open())).entries)).toEqual(['good']);
    expect(box.warnings).toEqual([
      expect.objectContaining({ path: fragment('bad'), message: expect.stringContaining(cause) }),
    ]);
    await expect(readSoundLog(await box.open())).rejects.toThrow(cause);
    expect(box.read(fragment('bad'))).toBe(content);
  });

  it('names a folder that stands where a file should', async () => {
    const box = sandbox({}, { git: false });
    mkdirSync(box.path(fragment('x')), { recursive: true });
    await expect(readSoundLog(await box.open())).rejects.toThrow('x.json: this is not a regular file');
  });
});

describe('one id met twice', () => {
  const plain = { id: 'd', type: 'decision', rule: 'Use queues' };
  const change = (action, old) => ({ at: '2025-02-01T00:00:00Z', by: { kind: 'person' }, action, old });
  const outcome = { result: 'worked', measured_at: '2025-02-01' };
  const measured = { ...plain, outcome, schema_version: 1, history: [change('outcome', { outcome: null })] };

  it('is one entry when the copies are equal, however they are laid out', async () => {
    const log = await ofEntries([plain, { id: 'z' }], {
      rule: 'Use queues',
      scope: 'issue',
      type: 'decision',
      id: 'd',
    });
    expect([ids(log.entries), log.stored.length, log.faults]).toEqual([['d', 'z'], 3, []]);
  });

  it('is the later version when one history extends the other, in either tier', async () => {
    const amended = {
      ...measured,
      rule: 'Use topics',
      history: [...measured.history, change('amend', { rule: plain.rule })],
    };
    for (const log of [await ofEntries([plain], amended, measured), await ofEntries([amended], plain)]) {
      expect(log.entries).toEqual([expect.objectContaining({ rule: 'Use topics', outcome })]);
      expect(log.faults).toEqual([]);
    }
  });

  it.each([
    ['differ', plain, { ...plain, rule: 'Poll' }],
    ['differ in a way that no history records', { ...plain, rule: 'Poll' }, measured],
    ['have histories that part', { ...plain, title: 'T', history: [change('amend', { title: null })] }, measured],
  ])('is a fault that names both files when they %s', async (_name, first, second) => {
    const log = await ofEntries([first], second);
    expect(ids(log.entries)).toEqual(['d', 'd']);
    expect(log.faults).toHaveLength(1);
    for (const part of ['duplicate id d', 'log.yaml:1', '0.json:1'])
      expect(formatDiagnostic(log.faults[0])).toContain(part);
  });
});

describe('status', () => {
  const statuses = async (...entries) => {
    const log = await ofEntries(entries);
    return log.entries.map((entry) => getStatus(log, entry));
  };

  it.each(['rule', 'decision', 'exception', 'coupling'])('a %s supersedes, by key or by link', async (type) => {
    const log = await ofEntries([
      { id: 'a', enforcement: 'required' },
      { id: 'b', type },
      { id: 'c', type, supersedes: 'a', links: { supersedes: ['b'] } },
    ]);
    expect(ids(activeEntries(log))).toEqual(['c']);
  });

  it.each(['proposed', 'dismissed', 'deprecated'])('a %s successor retires nothing', async (status) => {
    expect(await statuses({ id: 'a' }, { id: 'b', supersedes: 'a', status })).toEqual(['active', status]);
  });

  it.each([undefined, 'deprecated'])('the first of three versions stays retired (the second: %s)', async (status) => {
    const chain = [{ id: 'a' }, { id: 'b', supersedes: 'a', status }, { id: 'c', supersedes: 'b' }];
    expect(await statuses(...chain)).toEqual(['superseded', 'superseded', 'active']);
  });
});

describe('the cache', () => {
  it('sees an edit that keeps size and time', async () => {
    const box = sandbox({ [FLAT]: '- id: a', [fragment('f')]: { id: 'b' } }, { git: false });
    await readLog(await box.open());
    const { mtime } = statSync(box.path(FLAT));
    box.write({ [FLAT]: '- id: x', [fragment('f')]: { id: 'y' } });
    for (const path of [FLAT, fragment('f')]) utimesSync(box.path(path), mtime, mtime);
    expect(ids((await readLog(await box.open())).entries)).toEqual(['x', 'y']);
  });

  it('gives the same long log cold, warm, and with a page missing', async () => {
    const items = Array.from({ length: 2100 }, (_, index) => `- id: e${index}\n`).join('');
    const box = sandbox({ [FLAT]: `${items}- 7\n` }, { git: false });
    const again = async () => JSON.stringify(await readLog(await box.open()));
    const cold = await again();
    expect(await again()).toBe(cold);
    const page = readdirSync(box.path('.ll/state/cache')).find((name) => /\d/.test(name));
    rmSync(box.path(`.ll/state/cache/${page}`));
    expect(await again()).toBe(cold);
    expect(JSON.parse(cold).entries).toHaveLength(2100);
  });
});
