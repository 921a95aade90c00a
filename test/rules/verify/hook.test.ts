import { expect, test } from 'vitest';
import { runHook } from '../../../src/agent-hooks/hook.js';
import { sandbox } from '../../support/sandbox.js';
import { APPEND_ONLY, CONFIG, FLAT, fragment, sealedRule, TWO_RULES } from './fixture.js';

const A = fragment('a');
const project = (files = {}) => sandbox({ [FLAT]: TWO_RULES, ...files }, { git: false });
const payload = (box, tool_name, path, input) => ({
  cwd: box.root,
  tool_name,
  tool_input: { file_path: box.path(path), ...input },
});
const swap = (old_string, new_string, more) => ({ old_string, new_string, ...more });

async function kinds(box, ...call) {
  const { faults } = await runHook({
    event: 'pre-tool-use',
    cwd: box.root,
    readPayload: async () => payload(box, ...call),
  });
  return faults.map(({ kind }) => kind);
}

test.each([
  ['a sound new fragment', 'Write', A, { content: '{"id": "A", "supersedes": "R-1"}' }, []],
  ['a broken fragment', 'Write', A, { content: '[]' }, ['unreadable']],
  ["a fragment with the flat file's id", 'Write', A, { content: '{"id": "R-1"}' }, ['id']],
  ['a dangling link', 'Write', A, { content: '{"id": "A", "supersedes": "GONE"}' }, ['link']],
  ['an emptied log', 'Write', FLAT, { content: '' }, ['removed', 'removed']],
  ['a file outside the log', 'Write', 'docs/decisions.yaml', { content: '[' }, []],
  ['a note among the fragments', 'Write', '.ll/decisions.d/README.md', { content: '[' }, []],
  ['a sound edit', 'Edit', FLAT, swap('Use UTC', "Use $& and $'"), []],
  ['an edit that breaks YAML', 'Edit', FLAT, swap('Use UTC', '[x'), ['unreadable']],
  ['an edit that removes an entry', 'Edit', FLAT, swap('- id: R-2\n  rule: Use UTC\n', ''), ['removed']],
  ['an edit that the tool would refuse as ambiguous', 'Edit', FLAT, swap('Use', '['), []],
  ['replace_all', 'Edit', FLAT, swap('Use', '[', { replace_all: true }), ['unreadable', 'unreadable']],
  [
    'edits of which the last mends the first',
    'MultiEdit',
    FLAT,
    { edits: [swap('Use UTC', '[x'), swap('[x', 'y')] },
    [],
  ],
  ['edits that end broken', 'MultiEdit', FLAT, { edits: [swap('UTC', 'GMT'), swap('Use GMT', '[')] }, ['unreadable']],
  ['another tool', 'Read', FLAT, {}, []],
])('%s', async (_name, tool, path, input, expected) => {
  const box = project();
  expect(await kinds(box, tool, path, input)).toEqual(expected);
  expect(box.read(FLAT)).toBe(TWO_RULES);
});

test('an edit over several lines matches a file with CRLF', async () => {
  const box = project({ [FLAT]: TWO_RULES.replaceAll('\n', '\r\n') });
  expect(await kinds(box, 'Edit', FLAT, swap('R-2\n  rule', 'R-2\n  enforcement'))).toEqual(['unreadable']);
  expect(await kinds(box, 'Edit', FLAT, swap('R-2\n  rule', 'R-2\n  title'))).toEqual([]);
});

test('a broken log can be mended a step at a time, but not made worse', async () => {
  const box = project({
    [FLAT]: `${TWO_RULES}- id: R-3\n  enforcement: requierd\n- id: R-4\n  timestamp: soon\n`,
    [A]: '{',
  });
  expect(await kinds(box, 'Edit', FLAT, swap('requierd', 'required'))).toEqual([]);
  expect(await kinds(box, 'Write', A, { content: '{"id": "A"}' })).toEqual([]);
  expect(await kinds(box, 'Edit', FLAT, swap('Use UTC', '[x'))).toEqual(['unreadable']);
  expect(await kinds(box, 'Write', fragment('b'), { content: '{' })).toEqual(['unreadable']);
});

test('a sealed entry may be edited only without append_only', async () => {
  const box = project({ [A]: sealedRule('A') });
  expect(await kinds(box, 'Edit', A, swap('tabs', 'spaces'))).toEqual([]);
  box.write(APPEND_ONLY);
  expect(await kinds(box, 'Edit', A, swap('tabs', 'spaces'))).toEqual(['unrecorded']);
});

test('the log is guarded where log_path puts it, and at its usual place while the config is broken', async () => {
  const box = project({ [CONFIG]: { decisions: { log_path: 'log.yaml' } } });
  expect(await kinds(box, 'Write', 'log.d/a.json', { content: '{' })).toEqual(['unreadable']);
  expect(await kinds(box, 'Write', A, { content: '{' })).toEqual([]);
  box.write({ [CONFIG]: '{' });
  expect(await kinds(box, 'Write', A, { content: '{' })).toEqual(['unreadable']);
  expect(await kinds(box, 'Write', CONFIG, { content: '{}' })).toEqual([]);
});

test('the program is silent when fine, blocks with 2, and never blocks on its own trouble', async () => {
  const box = project();
  const run = (input, ...args) => box.run(['hook', 'pre-tool-use', ...args], { input });
  const write = (content) => JSON.stringify(payload(box, 'Write', A, { content }));
  const [fine, blocked, ...troubled] = await Promise.all([
    run(write('{"id": "A"}')),
    run(write('{')),
    run('{"tool_name": '),
    run('{"tool_name": "Write"}'),
    run(write('{'), '--no-such-flag'),
  ]);
  expect(fine).toMatchObject({ code: 0, stdout: '', stderr: '' });
  expect(blocked).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(`ERROR: ${A}: `) });
  for (const result of troubled) expect(result).toMatchObject({ code: 1, stdout: '' });
});

test('a payload larger than a pipe is read whole', async () => {
  const box = project();
  const content = JSON.stringify({ id: 'A', rule: 'é'.repeat(100_000), supersedes: 'GONE' });
  const result = await box.run(['hook', 'pre-tool-use'], {
    input: JSON.stringify(payload(box, 'Write', A, { content })),
  });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('names GONE') });
});
