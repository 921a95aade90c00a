import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { applyCompaction, planCompaction } from '../../src/decisions/compact.js';
import { readSoundLog } from '../../src/decisions/read-log.js';
import { compactLog } from '../../src/decisions/use-cases/compact.js';
import { LAYOUTS } from '../support/awkward-data.js';
import { sandbox } from '../support/sandbox.js';

const FLAT = '.ll/decisions.yaml';
const at = (name) => `.ll/decisions.d/${name}.json`;
const X = { id: 'x', type: 'decision', timestamp: '2026-01-02T00:00:00Z', rule: '1e3', extra: { on: [null, 'no'] } };
const FRAGMENTS = { [at('1')]: X, [at('2')]: { id: 'w', timestamp: '2026-01-01T00:00:00Z' } };
const outcome = { result: 'worked', measured_at: '2026-02-01T00:00:00Z' };

const logWith = (files = {}) => sandbox({ ...FRAGMENTS, ...files }, { git: false });
const entriesOf = async (box) => (await readSoundLog(await box.open())).entries;
const compact = async (box) => compactLog(await box.open());
const left = (box) => readdirSync(box.path('.ll/decisions.d'));

it.each([
  undefined,
  ...['', '[]', '[] # one\n', '# one', '---\n', 'null\n', '{}', 'version: 1\n', 'entries: [] # one\nversion: 1\n'],
  '{"entries": [{"id": "a"}]}',
  ...LAYOUTS,
])('folds into %j, and the log reads the same', async (text) => {
  const box = logWith(text === undefined ? {} : { [FLAT]: text });
  const before = await entriesOf(box);
  expect(await compact(box)).toMatchObject({ changed: true, folded: [{ id: 'w' }, { id: 'x' }] });
  expect(await entriesOf(box)).toEqual(before);
  expect(left(box)).toEqual([]);
  for (const kept of text?.match(/# \w+|entries:|version: 1|owner: me/g) ?? []) expect(box.read(FLAT)).toContain(kept);
  expect(await compact(box)).toMatchObject({ changed: false, folded: [], entries: before.length });
});

it('only appends to a file, in its own line ends', async () => {
  const text = '# café\r\n- id: a\r\n';
  const box = logWith({ [FLAT]: Buffer.from(text), [at('3')]: { id: 'z', rule: 'Naïve' } });
  await compact(box);
  expect(box.bytes(FLAT).toString()).toMatch(/^# café\r\n- id: a\r\n(?:.*\r\n)+$/);
  expect(box.bytes(FLAT).toString()).toContain('Naïve');
});

it.each([
  [at('bad'), '{"id": '],
  [at('bad'), '[]'],
  [at('bad'), { ...X, rule: 'Another' }],
  [FLAT, 'entires:\n- id: a\n'],
  [FLAT, '<<<<<<< HEAD\n- id: a\n'],
  [FLAT, '<<<<<<< HEAD\n- id: a\n  rule: One\n=======\n- id: a\n  rule: Two\n>>>>>>> other\n'],
])('refuses when %s holds %j, and changes nothing', async (path, content) => {
  const box = logWith({ [path]: content });
  await expect(compact(box)).rejects.toThrow(path);
  expect(left(box)).toHaveLength(path === FLAT ? 2 : 3);
  expect(box.read(path)).toBe(typeof content === 'string' ? content : JSON.stringify(content, null, 2));
});

it('leaves a fragment whose number it cannot copy exactly', async () => {
  const box = logWith({ [at('big')]: '{"id": "big", "n": 12345678901234567891}' });
  expect(await compact(box)).toMatchObject({ entries: 2, kept: [{ path: at('big') }] });
  expect(left(box)).toEqual(['big.json']);
});

it('takes an outcome that little-loops added to a copy, and drops spare copies', async () => {
  const box = logWith();
  await compact(box);
  box.write({ [at('1')]: { ...X, outcome }, [FLAT]: box.read(FLAT).repeat(2) });
  expect(await compact(box)).toMatchObject({ entries: 2 });
  expect((await readSoundLog(await box.open())).stored).toMatchObject([{ entry: { id: 'w' } }, { entry: { outcome } }]);
});

describe('beside a program that takes no lock', () => {
  it.each([
    [at('1'), { ...X, outcome }],
    [FLAT, '- id: theirs\n'],
  ])('gives up a plan once %s has changed', async (path, content) => {
    const box = logWith();
    const project = await box.open();
    const plan = await planCompaction(project);
    box.write({ [path]: content });
    const before = box.snapshot();
    expect(applyCompaction(project, plan)).toBeUndefined();
    expect(box.snapshot()).toEqual(before);
  });

  it('leaves a fragment that came after the plan', async () => {
    const box = logWith();
    const project = await box.open();
    const plan = await planCompaction(project);
    box.write({ [at('late')]: { id: 'late' } });
    applyCompaction(project, plan);
    expect(left(box)).toEqual(['late.json']);
  });
});

describe('as a process', () => {
  it('writes nothing in a dry run', async () => {
    const box = logWith();
    const before = box.snapshot();
    const { stdout } = await box.run(['decisions', 'compact', '--dry-run']);
    expect(stdout).toBe(`Would fold 2 fragments into ${FLAT} (2 entries in all)\n`);
    expect(box.snapshot()).toEqual(before);
  });

  it.each([
    ['before the flat file is in place', 'renameSync', 'decisions.yaml.tiebreak.tmp'],
    ['before any fragment is deleted', 'rmSync', '1.json'],
    ['between two fragments', 'rmSync', '2.json'],
  ])('shows each entry once after kill -9 %s, and the next one finishes', async (_when, call, suffix) => {
    const box = logWith({
      [FLAT]: '# ours\n- id: a\n',
      'die.cjs': `const fs = require('node:fs'), real = fs.${call};
        fs.${call} = (path, ...rest) => path.endsWith('${suffix}') ? process.kill(process.pid, 'SIGKILL') : real(path, ...rest);`,
    });
    const before = await entriesOf(box);
    const killed = await box.run(['decisions', 'compact'], { env: { NODE_OPTIONS: '--require ./die.cjs' } });
    expect(killed.signal).toBe('SIGKILL');
    expect(await entriesOf(box)).toEqual(before);
    await compact(box);
    expect((await readSoundLog(await box.open())).stored.map(({ entry }) => entry)).toEqual(before);
    expect(Object.keys(box.snapshot()).filter((path) => path.startsWith('.ll/decisions'))).toEqual([FLAT]);
  });

  it('loses nothing when outcomes, promotions and adds race it, and readers see each entry once', async () => {
    const box = logWith({ [FLAT]: '- id: a\n  type: decision\n  rule: Old\n' });
    const commands = [
      ...['compact', 'outcome x --result worked', 'list --json', 'promote a'],
      ...['add --type rule --category c --rule New --id n', 'compact', 'amend x --rationale Why', 'list --json'],
    ];
    const results = await Promise.all(commands.map((command) => box.run(['decisions', ...command.split(' ')])));
    expect(results.filter(({ code }) => code !== 0).map(({ stderr }) => stderr)).toEqual([]);
    for (const { json } of results.filter((_, index) => commands[index].startsWith('list'))) {
      expect(json.flatMap(({ id }) => (id === 'n' ? [] : id)).sort()).toEqual(['a', 'w', 'x']);
    }
    expect(await entriesOf(box)).toMatchObject([
      { id: 'a', type: 'rule' },
      { id: 'w' },
      { id: 'x', rationale: 'Why', outcome: { result: 'worked' } },
      { id: 'n' },
    ]);
  });
});
