import { existsSync, lstatSync, rmSync, symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withRules } from '../../src/decisions/sync/rules-section.js';
import { syncRules } from '../../src/decisions/sync/sync.js';
import { withLogLock } from '../../src/decisions/write-log.js';
import { init } from '../../src/setup/init/init.js';
import { sandbox } from '../support/sandbox.js';

const LOCAL = '.ll/ll.local.md';
const rule = (id, text, more = {}) => ({
  [`.ll/decisions.d/${id}.json`]: { id, type: 'rule', rule: text, enforcement: 'required', ...more },
});
const project = (files = {}) => sandbox({ ...rule('a', 'New'), ...files }, { git: false });
const sync = async (box, input) => syncRules(await box.open(), input);
const edit = (text, active = ['New']) => withRules(text, { active, known: ['Retired'] }, LOCAL).text;
const H = '## Active Rules\n';

test.each([
  ['an empty file', '', `${H}\n- New\n`],
  ['no last line end', 'Mine', `Mine\n\n${H}\n- New\n`],
  ['a later title', `${H}\n- Old\n\n# Notes\n- mine  \n`, `${H}\n- New\n\n# Notes\n- mine  \n`],
  ['a subsection', `${H}\n- Old\n### Why\n- Retired`, `${H}\n- New\n### Why\n- Retired`],
  ['an underlined title', `${H}\nPast\n====\n- Retired\n`, `${H}\n- New\n\nPast\n====\n- Retired\n`],
  ['a heading in a fence', `~~~\n${H}- x\n~~~\n`, `~~~\n${H}- x\n~~~\n\n${H}\n- New\n`],
  ['a heading in a sentence', `See ${H}`, `See ${H}\n${H}\n- New\n`],
  ['a heading in the frontmatter', `---\n${H}a: 1\n---\n`, `---\n${H}a: 1\n---\n\n${H}\n- New\n`],
  ['spaces and letter case', '##  active RULES  \n\n- Old\n\nTail', '##  active RULES  \n\n- New\n\nTail'],
  ['CRLF', '## Active Rules\r\n\r\n- Old\r\n\r\nTail\r\n', '## Active Rules\r\n\r\n- New\r\n\r\nTail\r\n'],
  ['notes below the list', `${H}\n- Old\n\nAsk Kim.\n\n- mine\n`, `${H}\n- New\n\nAsk Kim.\n\n- mine\n`],
  ['notes above the list', `${H}\nAsk Kim.\n\n- Retired\n- mine\n`, `${H}\nAsk Kim.\n\n- New\n- mine\n`],
  ['a note under a rule', `${H}\n- New\n  - why\n- Old\n`, `${H}\n- New\n  - why\n`],
  ['an unclosed fence', `Mine\n\n~~~\n${H}`, `Mine\n\n${H}\n- New\n\n~~~\n${H}`],
  ['an unclosed comment', '<!-- later\n', `${H}\n- New\n\n<!-- later\n`],
])('%s', (_name, before, after) => {
  expect([edit(before), edit(after)]).toEqual([after, after]);
});

test("a person's list is not taken for the rules once the last rule has gone", () => {
  const emptied = edit(`${H}\n- New\n\n- mine\n`, []);
  expect(edit(edit(emptied, []))).toMatch(/- New\n[\s\S]*- mine\n$/);
});

test("a rule's text stays text", () => {
  const text = edit('', ['One\n## Two', '```', '<!-- x', 'Keep @~/.netrc and `a @./b` and @dataclass']);
  expect(text.split('\n').slice(2, -1)).toEqual([
    '- One ## Two',
    '- \\`\\`\\`',
    '- \\<!-- x',
    '- Keep \\@~/.netrc and `a @./b` and @dataclass',
  ]);
});

test('any file keeps its other lines, lists every rule, and is not changed by a second sync', () => {
  const line = fc.constantFrom(
    ...['', '', '## Active Rules', '## active rules ', '# Notes', '### More', '```', '~~~', '<!--', '-->', '---'],
    ...['- Retired', '  indented', '    code', 'Text', '> quote', '<div>', '<pre>', '===', '1. step'],
  );
  const text = fc.oneof(fc.string(), fc.constantFrom('a\n## b', '- - -', '```')).map((each) => each.trim() || 'x');
  const lineEnd = fc.constantFrom('\n', '\r\n');
  fc.assert(
    fc.property(fc.array(line, { maxLength: 12 }), lineEnd, fc.array(text, { maxLength: 3 }), (lines, end, active) => {
      const once = edit(lines.join(end), active);
      expect(withRules(once, { active, known: ['Retired'] }, LOCAL)).toEqual({ text: once, added: [], removed: [] });
      const others = (all) => all.filter((each) => !/^(- |## active rules|<!-- A list|$)/i.test(each));
      expect(others(once.split(/\r?\n/))).toEqual(others(lines));
    }),
    { numRuns: 200 },
  );
});

test.each([['a byte-order mark', (text) => Buffer.from(`\ufeff${text}`)]])(
  'a file with %s stays so',
  async (_name, saved) => {
    const box = project({ [LOCAL]: saved(`${H}\n- Old\n\n# Café\n`) });
    expect(await sync(box)).toMatchObject({ changed: true, added: ['New'], removed: ['Old'], path: LOCAL });
    expect(box.bytes(LOCAL)).toEqual(saved(`${H}\n- New\n\n# Café\n`));
  },
);

test('only active required rules are listed, beside the flat log', async () => {
  const box = sandbox(
    {
      '.ll/ll-config.json': { decisions: { log_path: 'adr/log.yaml' } },
      'adr/log.yaml': [
        { id: 'a', rule: 'Replaced', enforcement: 'required' },
        { id: 'b', rule: 'Advice', supersedes: 'a' },
        { id: 'c', rule: 'Proposed', enforcement: 'required', status: 'proposed' },
        { id: 'd', rule: 'Binding', enforcement: 'required' },
      ],
    },
    { git: false },
  );
  await sync(box);
  expect(box.read('adr/ll.local.md')).toBe(`${H}\n- Binding\n`);
});

test('a faulty log is refused', async () => {
  const box = project({ '.ll/decisions.d/b.json': '[]', [LOCAL]: `${H}\n- Old\n` });
  await expect(sync(box)).rejects.toThrow(/b\.json/);
  expect(box.read(LOCAL)).toContain('- Old');
});

test('it waits for a writer, and then lists what that wrote', async () => {
  const box = project();
  const opened = await box.open();
  const writer = withLogLock(opened, () => sleep(30).then(() => box.write(rule('b', 'Later'))));
  await Promise.all([writer, syncRules(opened)]);
  expect(box.read(LOCAL)).toContain('- Later');
});

test('--check exits 1 and writes nothing until a sync, which says what changed', async () => {
  const box = project();
  const run = (...flags) => box.run(['decisions', 'sync', ...flags]);
  expect(await run('--check')).toMatchObject({ code: 1, stdout: expect.stringContaining('fresh clone') });
  expect(existsSync(box.path(LOCAL))).toBe(false);
  expect(await run()).toMatchObject({ code: 0, stdout: `Created ${LOCAL}:\n  + New\n` });
  expect(await run('--check')).toMatchObject({ code: 0, stdout: 'Up to date: 1 active required rule.\n' });
});

describe("agents' files", () => {
  const wire = async (box) => init(await box.open(), { wireRules: true });

  test('are edited neither by --yes, nor after a no, nor by a sync', async () => {
    const box = project({ 'CLAUDE.md': `${H}\n- Mine\n` });
    expect((await box.run(['init', '--yes'])).stdout).toContain('--wire-rules');
    await init(await box.open(), { wireRules: async () => false });
    await sync(box);
    expect([box.read('CLAUDE.md'), existsSync(box.path('AGENTS.md'))]).toEqual([`${H}\n- Mine\n`, false]);
  });

  test.each([
    [{}, /^<!--.*- New/s, /^@AGENTS\.md\n$/],
    [{ 'AGENTS.md': 'Ours' }, /^Ours\n\n.*- New/s, /^@AGENTS\.md\n$/],
    [{ 'CLAUDE.md': 'Ours\r\n' }, /^Read CLAUDE\.md.*- New/s, /^Ours\r\n.*- New\r\n/s],
    [{ 'CLAUDE.md': '```\n@AGENTS.md\n```\n`see @AGENTS.md too`\n' }, /- New/, /- New/],
    [{ 'CLAUDE.md': 'See @AGENTS.md', 'AGENTS.md': '' }, /- New/, /^See @AGENTS\.md$/],
  ])('%j: each agent gets the rules, and keeps what it had', async (files, agents, claude) => {
    const box = project(files);
    await wire(box);
    expect(box.read('AGENTS.md')).toMatch(agents);
    expect(box.read('CLAUDE.md')).toMatch(claude);
    expect((await wire(box)).changes).toEqual([]);
  });

  test('may be one file, which a check then judges in a clone without ll.local.md', async () => {
    const box = project({ 'AGENTS.md': 'Ours\n' });
    symlinkSync('AGENTS.md', box.path('CLAUDE.md'));
    await wire(box);
    rmSync(box.path(LOCAL));
    expect((await sync(box, { check: true })).changed).toBe(false);
    box.write({ ...rule('b', 'Later'), 'AGENTS.md': `${box.read('AGENTS.md')}Tail` });
    expect((await sync(box, { check: true })).files[1]).toMatchObject({ changed: true, added: ['Later'] });
    await sync(box);
    expect(box.read('CLAUDE.md')).toMatch(/^Ours\n.*- New\n- Later\n.*-->\nTail$/s);
    expect(lstatSync(box.path('CLAUDE.md')).isSymbolicLink()).toBe(true);
  });

  test('too long for Codex to reach the rules bring a warning', async () => {
    const box = project({ 'AGENTS.md': `${'Ours. '.repeat(6000)}\n` });
    await wire(box);
    expect(box.warnings).toContainEqual(expect.objectContaining({ message: expect.stringContaining('32 KiB') }));
  });

  test('with markers in a fence are left alone, and with a lone marker are refused', async () => {
    const example = '```\n<!-- tiebreak:rules -->\n<!-- /tiebreak:rules -->\n```\n';
    const box = project({ 'AGENTS.md': example });
    await sync(box);
    expect(box.read('AGENTS.md')).toBe(example);
    box.write({ 'AGENTS.md': '<!-- tiebreak:rules -->\nOurs\n' });
    await expect(sync(box)).rejects.toThrow(/AGENTS\.md:1: the markers/);
  });
});
