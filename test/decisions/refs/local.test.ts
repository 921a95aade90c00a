import { rmSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/base/limits.js';
import { listSections, sectionNamed } from '../../../src/decisions/refs/headings.js';
import { refFaults } from '../../../src/decisions/refs/ref.js';
import { addToLog } from '../../../src/decisions/use-cases/add.js';
import { amendEntry } from '../../../src/decisions/use-cases/amend.js';
import { previewRef } from '../../../src/decisions/use-cases/preview-ref.js';
import { sandbox } from '../../support/sandbox.js';

const STORAGE = '## Storage\n\nUse SQLite.\n\n```sh\n# no heading\n```\n';
const HISTORY = '\n### History\n\nOnce flat files.\n';
const DESIGN = `---\ntitle: Design\n---\n# Design\n\n${STORAGE}${HISTORY}\n## Open \`points\`\n\nA\n\n## Open points\n\nB\n`;
const project = (files = {}) => sandbox({ '.ll/ll-config.json': {}, 'd.md': DESIGN, ...files }, { git: false });
const preview = async (box, spec, exclude) => previewRef(await box.open(), { spec, exclude });
const add = async (box, ref, more = {}) =>
  addToLog(await box.open(), { type: 'decision', category: 'data', rule: 'Use SQLite', ref, ...more });
const snapshots = (box) => Object.keys(box.snapshot()).filter((path) => path.startsWith('.ll/refs/'));

describe('selecting', () => {
  test('a section runs to the next heading of its level, less what is excluded', async () => {
    const box = project();
    expect((await preview(box, 'd.md')).content).toBe(DESIGN);
    expect((await preview(box, 'd.md#STORAGE')).content).toBe(STORAGE + HISTORY);
    const trimmed = await preview(box, './d.md#Storage', ['History']);
    expect(trimmed).toMatchObject({ content: STORAGE, source: 'd.md#storage~history' });
    expect(await preview(box, trimmed.source)).toEqual(trimmed);
  });

  test('anchors skip frontmatter and code, and number repeats', async () => {
    const { headings } = await preview(project(), 'd.md');
    expect(headings.map(({ anchor }) => anchor).join(' ')).toBe('design storage history open-points open-points-1');
  });

  test.each([['a BOM and CRLF', `\ufeff${DESIGN.replaceAll('\n', '\r\n')}`]])(
    'a file with %s gives the clean hash',
    async (_, saved) => {
      const box = project({ 'saved.md': saved });
      expect((await preview(box, 'saved.md#storage')).hash).toBe((await preview(box, 'd.md#storage')).hash);
    },
  );

  test.each([
    ['d.md#stor', /no heading matches "stor"/, /^Give one of #storage \(line 6\)/],
    ['d.md#Open points', /2 headings match/, /#open-points \(line \d+\), #open-points-1/],
    ['d.md#storage~design', /no heading matches "design"/, /^Give one of #history/],
    ['gone.md', /no such file/, /project root/],
    ['notes.txt', /does not name a Markdown file/, /owner\/repo/],
    ['empty.md', /no text to keep/, /has some/],
    ['../outside.md', /leads out of the project/, /inside it/],
  ])('%s is refused', async (spec, message, remedy) => {
    const error = await preview(project({ 'empty.md': '\n' }), spec).catch((error) => error);
    expect(error.message).toMatch(message);
    expect(error.diagnostic.remedy).toMatch(remedy);
  });

  test('a file past the size limit is refused', async () => {
    const box = project({ 'big.md': 'x'.repeat(LIMITS.referenceBytes + 1) });
    await expect(preview(box, 'big.md')).rejects.toThrow(/limit/);
  });

  test('a link is followed inside the project, and never out of it', async () => {
    const [box, other] = [project(), project()];
    symlinkSync('d.md', box.path('near.md'));
    symlinkSync(other.path('d.md'), box.path('far.md'));
    symlinkSync(other.root, box.path('.ll/refs'));
    const before = other.snapshot();
    expect((await preview(box, 'near.md')).source).toBe('d.md');
    await expect(preview(box, 'far.md')).rejects.toThrow(/leads out of the project/);
    await expect(add(box, ['d.md'])).rejects.toThrow(/leads out of the project/);
    expect(other.snapshot()).toEqual(before);
  });

  test('every anchor selects its own section, which ends where the next of its rank starts', () => {
    const title = fc.string({ unit: fc.constantFrom(...'aAé1 -_`*~%.'), maxLength: 5 });
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.integer({ min: 1, max: 6 }), title)), (headings) => {
        const sections = listSections(headings.map(([level, text]) => `${'#'.repeat(level)} x${text}`));
        expect(sections).toHaveLength(headings.length);
        for (const [index, section] of sections.entries()) {
          expect(sectionNamed(sections, section.anchor, 'd.md')).toBe(section);
          const next = headings.findIndex(([level], line) => line > index && level <= headings[index][0]);
          expect(section.end).toBe(next === -1 ? headings.length : next);
        }
      }),
    );
  });
});

describe('attaching', () => {
  test('new text gets a new snapshot, and the old one stays', async () => {
    const box = project();
    const { id, refs } = await add(box, ['d.md#storage', 'd.md#Storage']);
    expect(refs).toHaveLength(1);
    box.write({ 'd.md': '## Storage\n\nUse Postgres.\n' });
    await amendEntry(await box.open(), { id, ref: ['d.md#storage'] });
    expect(snapshots(box)).toHaveLength(2);
    expect(box.read(refs[0].path)).toBe(STORAGE + HISTORY);
  });

  test('an edited snapshot is a fault, and is not overwritten', async () => {
    const box = project();
    const entry = await add(box, ['d.md']);
    const [{ path }] = entry.refs;
    expect(refFaults(entry, () => Buffer.from(DESIGN.replaceAll('\n', '\r\n')))).toEqual([]);
    box.write({ [path]: 'Edited\n' });
    expect(refFaults(entry, box.bytes)[0].message).toMatch(/does not match its hash/);
    await expect(add(box, ['d.md'])).rejects.toThrow(/never overwritten/);
    expect(box.read(path)).toBe('Edited\n');
  });

  test('a refused entry leaves no snapshot of its own', async () => {
    const box = project();
    const { refs } = await add(box, ['d.md'], { id: 'D-1' });
    await expect(add(box, ['d.md', 'd.md#storage'], { id: 'D-1' })).rejects.toThrow(/D-1/);
    await expect(add(box, ['d.md#storage', 'gone.md'])).rejects.toThrow(/no such file/);
    expect(snapshots(box)).toEqual([refs[0].path]);
  });

  test('the commit is named only while the file is as committed', async () => {
    const box = sandbox({ '.ll/ll-config.json': {}, 'd.md': DESIGN });
    expect((await preview(box, 'd.md')).revision).toBe(box.git('rev-parse', 'HEAD').trim());
    box.write({ 'd.md': 'Changed\n' });
    expect((await preview(box, 'd.md')).revision).toBeNull();
  });

  test('the preview writes nothing and shows what --ref stores, which verify then guards', async () => {
    const box = project();
    const before = box.snapshot();
    const shown = await box.run(['decisions', 'ref', 'd.md#storage', '--exclude', 'history']);
    expect(shown).toMatchObject({ code: 0, stdout: STORAGE, stderr: expect.stringContaining('d.md#storage~history') });
    expect(box.snapshot()).toEqual(before);
    const flags = ['--type', 'decision', '--category', 'data', '--rule', 'Use SQLite', '--ref', 'd.md#storage~history'];
    expect((await box.run(['decisions', 'add', ...flags])).code).toBe(0);
    const [path] = snapshots(box);
    expect(box.read(path)).toBe(STORAGE);
    rmSync(box.path(path));
    expect(await box.run(['verify'])).toMatchObject({ code: 1, stderr: expect.stringContaining('is missing') });
  });
});
