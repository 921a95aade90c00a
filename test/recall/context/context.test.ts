import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildDigest } from '../../../src/recall/context/choose.js';
import { recallContext } from '../../../src/recall/context/context.js';
import { rankEntries } from '../../../src/recall/context/rank.js';
import { sandbox } from '../../support/sandbox.js';

const LOG = '.ll/decisions.yaml';
const entry = (id, more = {}) => ({
  ...{ id, type: 'decision', timestamp: '2099-01-01T00:00:00Z', category: 'design', labels: [] },
  ...{ rule: `Statement ${id}`, rationale: 'It is simpler.', ...more },
});
const rule = (id, more = {}) => entry(id, { type: 'rule', enforcement: 'advisory', ...more });
const required = (id, more = {}) => rule(id, { enforcement: 'required', ...more });
const idsIn = async (box, input?) => (await recallContext(await box.open(), input)).items.map(({ id }) => id);

test('nothing relevant means nothing, apart from required rules; a change brings only what is active', async () => {
  const entries = [
    entry('D', { files: ['a b.ts'] }),
    entry('proposed', { files: ['a b.ts'], status: 'proposed' }),
    entry('old', { files: ['a b.ts'] }),
    entry('new', { supersedes: 'old' }),
    ...['G1', 'G2', 'G3'].map((id) => rule(id)),
  ];
  const box = sandbox({ [LOG]: entries, 'a b.ts': '' });
  box.write({ 'other.ts': '' });
  expect(await recallContext(await box.open())).toMatchObject({ items: [], text: '', tokens: 0 });
  box.write({ [LOG]: [...entries, required('R', { check: { paths: ['elsewhere/'], forbid: 'x' } })] });
  expect(await idsIn(box)).toEqual(['R']);
  box.git('mv', 'a b.ts', 'moved.ts');
  const before = box.git('status', '--porcelain');
  expect(await idsIn(box)).toEqual(['R', 'D', 'G3', 'G2']);
  expect(await idsIn(box)).toEqual(['R', 'D', 'G3', 'G2']);
  expect(box.git('status', '--porcelain')).toBe(before);
});

test("a branch brings its commits' files, its issue and its words, until the trunk has them", async () => {
  const box = sandbox({
    [LOG]: [
      entry('file', { files: ['a.ts'] }),
      entry('issue', { issue: 'BUG-007' }),
      entry('words', { rule: 'Invoices are rounded once' }),
      entry('routine', { rule: 'Fix each bug with a test' }),
    ],
  });
  box.git('switch', '-qc', 'fix/bug-7-invoice-rounding');
  box.write({ 'a.ts': '' });
  box.commit();
  expect(await idsIn(box)).toEqual(['issue', 'file', 'words']);
  box.git('branch', '-f', 'main', 'HEAD');
  expect(await idsIn(box)).toEqual(['issue', 'words']);
});

test('one hop of imports, either way, and of co-change counts; a second does not', async () => {
  const names = ['used.ts', 'user.ts', 'far.ts', 'schema.sql', 'py/store.py'];
  const box = sandbox({
    [LOG]: names.map((name) => entry(name, { files: [name] })),
    'a.ts': '',
    'used.ts': "import './far.js';",
    'user.ts': "import {\r\n  a,\r\n} from './a.js';\r\n",
    'far.ts': '',
    'py/store.py': '',
    'py/app.py': 'from .store import save\n',
  });
  for (const text of ['1', '2']) {
    box.write({ 'a.ts': text, 'schema.sql': text });
    box.commit();
  }
  box.write({ 'a.ts': "// import './far.js';" });
  expect(await idsIn(box)).toEqual(['schema.sql', 'user.ts']);
  box.write({ 'a.ts': "import { b } from './used.js';" });
  expect(await idsIn(box)).toEqual(['schema.sql', 'user.ts', 'used.ts']);
  expect(await idsIn(box, { files: ['py/app.py'] })).toEqual(['py/store.py']);
});

test('confidence, freshness and breadth weigh, and staleness hides only what is one hop away', async () => {
  const timestamp = '2001-01-01T00:00:00Z';
  const box = sandbox({
    [LOG]: [
      entry('stale', { files: ['a.ts'], timestamp }),
      entry('stale-neighbour', { files: ['b.ts'], timestamp }),
      entry('fresh', { files: ['a.ts'] }),
      entry('unsure', { files: ['a.ts'], confidence: 0.8 }),
      entry('broad', { files: ['*.ts'] }),
    ],
    'a.ts': "import './b.js';",
    'b.ts': '',
  });
  const { items } = await recallContext(await box.open(), { files: ['a.ts'] });
  expect(items.map(({ id, score }) => `${id} ${score}`)).toEqual([
    'fresh 0.6',
    'unsure 0.48',
    'broad 0.3',
    'stale 0.24',
  ]);
});

test('a project in a subfolder sees its own files, before the first commit too', async () => {
  const box = sandbox(
    { [`app/${LOG}`]: [entry('D', { files: ['a.ts'] })], 'app/a.ts': '', 'b.ts': '' },
    { git: false },
  );
  box.git('init', '--quiet', '--template=');
  const { items, working_set } = await recallContext(await box.open({ cwd: box.path('app'), exactRoot: true }));
  expect([items.map(({ id }) => id), working_set.files]).toEqual([['D'], ['a.ts']]);
});

test('a broken fragment is named every time, and a broken index still leaves the required rules', async () => {
  const box = sandbox({ [LOG]: [required('R')], '.ll/decisions.d/bad.json': '{' });
  expect([await idsIn(box), await idsIn(box)]).toEqual([['R'], ['R']]);
  expect(box.warnings.map(({ path }) => path)).toEqual(Array(2).fill('.ll/decisions.d/bad.json'));
  box.write({ '.git/index': 'torn' });
  expect(await idsIn(box)).toEqual(['R']);
  expect(box.warnings[2].message).toContain('the changed files are not known');
});

test('the text keeps to its budget and to a line an entry, and no required rule is left out', () => {
  const text = fc.string({ unit: fc.constantFrom('word ', '\n- ', '界', '\x1b', '😀'), maxLength: 150, size: 'max' });
  const rows = fc.array(fc.tuple(fc.boolean(), text), { maxLength: 12 });
  const property = fc.property(rows, fc.nat(600), (drawn, budget) => {
    const entries = drawn.map(([binds, words], n) =>
      (binds ? required : entry)(`E${n}`, { rule: words, rationale: words, files: ['a'] }),
    );
    const digest = buildDigest(rankEntries({ entries }, { files: ['a'] }), budget);
    const optional = digest.items.filter((item) => !item.required);
    expect(digest.items.length - optional.length).toBe(drawn.filter(([binds]) => binds).length);
    expect(digest.items.length + digest.omitted.length).toBe(entries.length);
    expect(digest.text.split('\n').length - 1).toBe(digest.items.length);
    if (optional.length > 0) expect(digest.tokens).toBeLessThanOrEqual(budget);
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});

test('the command takes files from where it runs, with no git, and refuses one outside', async () => {
  const box = sandbox({ [LOG]: [entry('D', { files: ['src/a.ts'] })], 'src/a.ts': '' }, { git: false });
  const { stdout } = await box.run(['context', 'a.ts', '--explain'], { cwd: 'src' });
  expect(stdout).toContain('- [D] decision: Statement D. Why: It is simpler.\n\n0.60  D  file src/a.ts');
  expect(await box.run(['context', '../a.ts'])).toMatchObject({ code: 2, stdout: '' });
});

test('an exception comes with its rule where it holds, and a cached one goes when it expires', async () => {
  const exception = (id, more) => entry(id, { type: 'exception', rule: undefined, rule_ref: 'R', ...more });
  const box = sandbox({
    [LOG]: [
      required('R'),
      exception('here', { paths: ['cli/'], expires: '2098-01-01' }),
      exception('expired', { paths: ['cli/'], expires: '2001-01-01' }),
      exception('elsewhere', { paths: ['web/'] }),
      exception('other-issue', { issue: 'BUG-9' }),
    ],
  });
  box.write({ 'cli/a.ts': '' });
  const project = await box.open();
  const { items, text } = await recallContext(project);
  expect(items.map(({ id }) => id)).toEqual(['R', 'here']);
  expect(text).toContain('[here] exception for `cli/` until 2098-01-01: Exception to R.');
  const later = { ...project, clock: { ...project.clock, now: () => new Date('2098-01-03') } };
  expect((await recallContext(later)).items.map(({ id }) => id)).toEqual(['R']);
  box.git('switch', '-qc', 'bug-9');
  expect(await idsIn(box)).toEqual(['R', 'here', 'other-issue']);
});
