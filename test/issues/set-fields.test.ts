import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { editIssue } from '../../src/issues/edit-issue.js';
import { yamlScalar } from '../../src/issues/frontmatter-yaml.js';
import { readFields, setFields } from '../../src/issues/set-fields.js';
import { sandbox } from '../support/sandbox.js';

test.each([
  ['status:   open  # triaged', 'status:   done  # triaged'],
  ['status: "a # b" # c', 'status: done # c'],
  ['status: # later', 'status: done # later'],
  ['Status: open', 'Status: done'],
  ["status: 'done'", "status: 'done'"],
  ['status:\n  - a\n  # why\n  - b\nsize: S', 'status: done\n  # why\nsize: S'],
  ['status: open\nstatus: blocked', 'status: done\nstatus: done'],
  ['title: a: b\nstatus: open', 'title: a: b\nstatus: done'],
  ['meta:\n  status: x', 'meta:\n  status: x\nstatus: done'],
])('%j becomes %j', (before, after) => {
  expect(setFields(`---\n${before}\n---\nstatus: body`, { status: 'done' })).toBe(`---\n${after}\n---\nstatus: body`);
});

test('adds frontmatter where there is none, and edits the block that wins', () => {
  expect(setFields('# T\r\n', { a: 1 })).toBe('---\r\na: 1\r\n---\r\n# T\r\n');
  expect(setFields('---\nb: 1\n---\n---\na: 1\n---\n', { a: 2 })).toBe('---\nb: 1\n---\n---\na: 2\n---\n');
});

test('removing a key keeps its comment', () => {
  expect(setFields('---\na: 1 # why\nb: 2\n---\n', { a: undefined, b: undefined })).toBe('---\n# a: why\n---\n');
});

test('refuses an edit that would change another key through an anchor', () => {
  expect(() => setFields('---\nstatus: &s open\nwas: *s\n---\n', { status: 'done' })).toThrow(/leave was wrong/);
});

const ENTRIES = [
  'ticket: 0123',
  'version: 1.10 # é',
  'labels: [a,  b]',
  '# note',
  '',
  'list:\n- a',
  'text: |\n  status: x',
];
const entries = fc.shuffledSubarray(ENTRIES);
const lineEnds = fc.array(fc.constantFrom('\n', '\r\n'), { minLength: 1, maxLength: 3 });
const anyText = fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.constantFrom('no', '1e3', '089', '~', '1:30'));

test('an edit changes the value alone, whatever stands around it', () => {
  fc.assert(
    fc.property(
      entries,
      entries,
      lineEnds,
      anyText,
      fc.constantFrom('', ' # c', '  '),
      (above, below, ends, value, tail) => {
        const file = (written) => {
          let count = 0;
          const lines = ['---', ...above, `status: ${written}${tail}`, ...below, '---', 'status: body'];
          return lines.join('\n').replaceAll('\n', () => ends[count++ % ends.length]);
        };
        const edited = setFields(file('"old"'), { status: value });
        expect(edited).toBe(file(yamlScalar(value)));
        expect(readFields(edited).status).toBe(value);
        expect(setFields(setFields(edited, { added: 1 }), { added: undefined })).toBe(edited);
      },
    ),
  );
});

test('any text stays that text under YAML 1.1 and 1.2', () => {
  fc.assert(
    fc.property(anyText, fc.constantFrom('1.1', '1.2'), (value, version) => {
      expect(parse(`k: ${yamlScalar(value)}`, { version })).toEqual({ k: value });
    }),
    { numRuns: 300 },
  );
});

const PATH = '.issues/bugs/P2-BUG-001-x.md';

test.each(
  Object.entries({
    'UTF-8 with a mark': (text) => Buffer.from(`\ufeff${text}`),
  }),
)('a file in %s is read, and stays so', async (_, encode) => {
  const file = (status) => encode(`\r\n---\r\nstatus: ${status}\r\ndecision_needed: true\r\n---\r\n# Café`);
  const box = sandbox({ [PATH]: file('open') }, { git: false });
  const issue = await editIssue(await box.open(), '1', ({ text }) => setFields(text, { status: 'blocked' }));
  expect(issue).toMatchObject({ title: 'Café', status: 'blocked', decisionNeeded: true, warnings: [] });
  expect(box.bytes(PATH)).toEqual(file('blocked'));
});

test('edits that race each other all arrive', async () => {
  const box = sandbox({ [PATH]: '---\ncount: 0\n---\n' }, { git: false });
  const project = await box.open();
  const increment = async ({ text, fields }) => setFields(text, { count: Number(fields.count) + 1 });
  await Promise.all(['1', 'bug-1', 'BUG-001', '001'].map((id) => editIssue(project, id, increment)));
  expect(box.read(PATH)).toContain('count: 4');
});

test('a save by an editor during an edit is not overwritten', async () => {
  const box = sandbox({ [PATH]: '# Old\n' }, { git: false });
  const edit = editIssue(await box.open(), '1', ({ text }) => {
    box.write({ [PATH]: '# Saved\n' });
    return `${text}more\n`;
  });
  await expect(edit).rejects.toThrow(/saved by someone else/);
  expect(box.read(PATH)).toBe('# Saved\n');
});
