import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { addEntry } from '../../src/decisions/add-entry.js';
import { changeEntry } from '../../src/decisions/change-entry.js';
import { parseFlat } from '../../src/decisions/flat/parse-flat.js';
import { splitConflict } from '../../src/decisions/merge/markers.js';
import { mergeFlat } from '../../src/decisions/merge/merge-flat.js';
import { readSoundLog } from '../../src/decisions/read-log.js';
import { compactLog } from '../../src/decisions/use-cases/compact.js';
import { examineMergeDriver } from '../../src/setup/doctor/system.js';
import { planMergeDriver } from '../../src/setup/init/plan-git-settings.js';
import { programPath, sandbox } from '../support/sandbox.js';

const FLAT = '.ll/decisions.yaml';
const START = '# The log\nentries:\n- id: a\n  type: decision\n  rule: First\n';
const outcome = { result: 'worked', measured_at: '2026-02-01T00:00:00Z' };

const add = (project, id, more = {}) => addEntry(project, { id, type: 'decision', rule: `Rule ${id}`, ...more });
const amend = (project, id, fields) =>
  changeEntry(project, id, { action: 'amend', by: { kind: 'person' } }, (entry) => ({ ...entry, ...fields }));
const storedIn = async (project) => (await readSoundLog(project)).stored.map(({ entry }) => entry);

/** A repository with the attributes committed. Without `driver` it is like a fresh clone. */
async function repository({ driver, files = {}, cwd = '.' }) {
  const box = sandbox({ [`${cwd}/${FLAT}`]: START, ...files });
  const project = await box.open({ cwd: box.path(cwd) });
  for (const change of await planMergeDriver(project)) await change.apply();
  box.git('config', 'tiebreak.program', programPath('tiebreak'));
  if (!driver) box.git('config', '--remove-section', 'merge.tiebreak');
  /** Does some work on each of two branches, and merges them. It gives git's output if that fails. */
  async function merge(ours, theirs) {
    box.commit();
    box.git('switch', '--quiet', '--create', 'other');
    await theirs();
    box.commit();
    box.git('switch', '--quiet', 'main');
    await ours();
    box.commit();
    try {
      box.git('merge', '--no-edit', 'other');
      return 'clean';
    } catch ({ stdout, stderr }) {
      return stdout + stderr;
    }
  }
  const addAndCompact = (id) => async () => {
    await add(project, id);
    await compactLog(project);
  };
  return { box, project, merge, addAndCompact };
}

describe('two branches that each compact', () => {
  it.each([
    ['with the driver', true, 'merge'],
    ['through compact', false, 'merge'],
    ['through compact, with the base between the markers', false, 'zdiff3'],
  ])('merge by id %s', async (_how, driver, style) => {
    const { box, project, merge, addAndCompact } = await repository({ driver });
    box.git('config', 'merge.conflictStyle', style);
    await add(project, 'shared');
    const result = await merge(addAndCompact('ours'), async () => {
      await amend(project, 'shared', { outcome });
      await addAndCompact('theirs')();
      box.write({ [FLAT]: box.read(FLAT).replace('- id: theirs', '# From them\n$&') });
    });
    expect(result).toContain(driver ? 'clean' : 'CONFLICT');
    if (!driver) expect(await compactLog(project)).toMatchObject({ resolved: [FLAT] });
    expect(await storedIn(project)).toMatchObject([{ id: 'a' }, { outcome }, { id: 'ours' }, { id: 'theirs' }]);
    expect(box.read(FLAT)).toMatch(/^# The log\nentries:\n[\s\S]*\n# From them\n- id: theirs\n/);
    expect(await box.run(['verify'])).toMatchObject({ code: 0, stderr: '' });
  });

  it('merge in a project below the top of its repository', async () => {
    const { project, merge, addAndCompact } = await repository({ driver: true, cwd: "100% Bo's" });
    expect(await merge(addAndCompact('ours'), addAndCompact('theirs'))).toBe('clean');
    expect(await storedIn(project)).toHaveLength(3);
  });
});

it('keeps the outcome of a fragment that the other branch compacted', async () => {
  const { project, merge } = await repository({ driver: true });
  await add(project, 'x');
  const result = await merge(
    () => compactLog(project),
    () => amend(project, 'x', { outcome }),
  );
  expect(result).toContain('modify/delete');
  expect((await readSoundLog(project)).entries).toMatchObject([{ id: 'a' }, { id: 'x', outcome }]);
  await compactLog(project);
  expect(await storedIn(project)).toMatchObject([{ id: 'a' }, { id: 'x', outcome }]);
});

it.each([true, false])('keeps apart two fragments that git takes for a rename (driver: %s)', async (driver) => {
  const { project, merge } = await repository({ driver });
  const alike = { rationale: 'The same long reason. '.repeat(40) };
  await add(project, 'x', alike);
  const result = await merge(
    () => compactLog(project).then(() => add(project, 'y', alike)),
    () => amend(project, 'x', { outcome }),
  );
  expect(result).toContain(driver ? 'one renamed file' : 'CONFLICT (content)');
  await compactLog(project);
  const [, x, y] = await storedIn(project);
  expect([x.id, x.outcome, y.id, y.outcome]).toEqual(['x', outcome, 'y', undefined]);
});

it.each(['a', 'fragment'])('leaves two different changes to %s as a named conflict', async (id) => {
  const { box, project, merge } = await repository({ driver: true });
  await add(project, 'fragment');
  const result = await merge(
    () => amend(project, id, { rule: 'Ours' }),
    () => amend(project, id, { rule: 'Theirs' }),
  );
  expect(result).toContain(`disagree on ${id} (rule`);
  await expect(compactLog(project)).rejects.toThrow(`disagree on ${id}`);
  const path = box.git('diff', '--name-only', '--diff-filter=U').trim();
  box.write({ [path]: splitConflict(box.read(path), path).theirs });
  expect((await storedIn(project)).find((entry) => entry.id === id).rule).toBe('Theirs');
});

it('reports two branches that each supersede one rule', async () => {
  const { box, project, merge } = await repository({ driver: true });
  const supersede = (id) => () => add(project, id, { supersedes: 'a' }).then(() => compactLog(project));
  expect(await merge(supersede('ours'), supersede('theirs'))).toBe('clean');
  const { code, stdout, stderr } = await box.run(['verify']);
  expect(code).toBe(1);
  expect(stdout + stderr).toMatch(/ours.*theirs|theirs.*ours/);
});

it.each(['a side is unreadable', 'Tiebreak is gone'])('merges by lines when %s', async (trouble) => {
  const { box, merge } = await repository({ driver: true });
  if (trouble === 'Tiebreak is gone') box.git('config', '--unset', 'tiebreak.program');
  const append = (text) => () => box.write({ [FLAT]: START + text });
  const result = await merge(append('- id: b\n'), append('- id: [\n'));
  expect(result).toContain(trouble === 'Tiebreak is gone' ? 'was not found' : 'not merged by entry id: their side');
  expect(box.read(FLAT)).toBe(`${START}<<<<<<< ours\n- id: b\n=======\n- id: [\n>>>>>>> theirs\n`);
});

describe('mergeFlat', () => {
  it("holds each entry once, with either side's change, or names the clash", () => {
    const version = fc.array(fc.constantFrom(undefined, 'old', 'one', 'two'), { minLength: 4, maxLength: 4 });
    const textOf = (rules) => rules.map((rule, id) => (rule ? `- id: e${id}\n  rule: ${rule}\n` : '')).join('');
    const rulesIn = (text) => parseFlat({ path: 'log', bytes: Buffer.from(text) }).stored.map(({ entry }) => entry);
    fc.assert(
      fc.property(version, version, version, (base, ours, theirs) => {
        const { text, clashes } = mergeFlat('log', { base: textOf(base), ours: textOf(ours), theirs: textOf(theirs) });
        const sides = splitConflict(text, 'log') ?? { ours: text, theirs: text };
        const pick = (own, other) => own.map((rule, id) => (rule && rule !== base[id] ? rule : (other[id] ?? rule)));
        const [ourWay, theirWay] = [pick(ours, theirs), pick(theirs, ours)];
        const sorted = (side) => rulesIn(side).sort((a, b) => a.id.localeCompare(b.id));
        expect([sorted(sides.ours), sorted(sides.theirs)]).toEqual([sorted(textOf(ourWay)), sorted(textOf(theirWay))]);
        expect(clashes).toHaveLength(ourWay.filter((rule, id) => rule !== theirWay[id]).length);
      }),
    );
  });

  it('does not drop their change to a key next to the entries', () => {
    const [base, ours, theirs] = [1, 2, 3].map((version) => `version: ${version}\n${START}`);
    expect(() => mergeFlat('log', { base, ours, theirs })).toThrow('top-level key `version`');
  });
});

it('sets the driver up once, for any log path, and doctor sees it', async () => {
  const config = { decisions: { log_path: 'our docs/[log].yaml' } };
  const box = sandbox({ '.ll/ll-config.json': config, '.gitattributes': '*.png binary' });
  const project = await box.open();
  expect((await examineMergeDriver(project)).findings).toHaveLength(3);
  for (const change of await planMergeDriver(project)) await change.apply();
  expect((await examineMergeDriver(project)).findings).toEqual([]);
  expect(await planMergeDriver(project)).toEqual([]);
  expect(box.read('.gitattributes')).toMatch(/^\*\.png binary\n/);
});
