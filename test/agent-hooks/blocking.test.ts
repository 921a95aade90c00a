import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patchEdits } from '../../src/agent-hooks/edits/patch.js';
import { FLAT, hooked, logOf, NO_LOG, placesOf } from './fixture.js';

const OLD = 'start();\n  console.log(1);\nend();\n';
const BAD = 'console.log(2);';
const A = 'src/a.js';
const patch = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');
const UPDATE = patch(`*** Update File: ${A}`, '@@ start();', '-end();', `+${BAD}`);
const exception = (more) => ({ id: 'X-1', type: 'exception', rule_ref: 'R-1', ...more });

test.each([
  ['Write', { file_path: A, content: `${OLD}${BAD}\n` }, [`${A}:4`]],
  ['Write', { file_path: A, content: `${OLD}fine();\n` }, []],
  ['Write', { file_path: A, content: `  console.log(1);\n${OLD}` }, [`${A}:1`]],
  ['Write', { file_path: 'test/a.js', content: BAD }, []],
  ['Edit', { file_path: A, old_string: 'end', new_string: 'console.log' }, [`${A}:3`]],
  ['Edit', { file_path: A, old_string: '(1);\nend', new_string: '(1);\nstop' }, []],
  ['Edit', { file_path: A, old_string: 'absent', new_string: BAD }, []],
  ['write_file', { file_path: 'src/new/b.js', content: BAD }, ['src/new/b.js:1']],
  ['replace', { file_path: A, old_string: '   end();', new_string: BAD }, [`${A}:3`]],
  ['replace', { file_path: A, old_string: 'console.log(1);\n end();', new_string: 'console.log(1);' }, []],
  ['replace', { file_path: A, old_string: '();', new_string: BAD, allow_multiple: true }, [`${A}:1`, `${A}:3`]],
  ['edit', { filePath: A, oldString: 'start();', newString: BAD }, [`${A}:1`]],
  ['apply_patch', { command: UPDATE }, [`${A}:3`]],
  [
    'apply_patch',
    { patchText: patch('*** Add File: x.js', '+x', '*** Add File: src/b.js', `+${BAD}`) },
    ['src/b.js:1'],
  ],
  ['apply_patch', { command: patch(`*** Update File: ${A}`, '*** Move to: src/b.js') }, []],
  ['apply_patch', { command: patch('*** Update File: free.js', '*** Move to: src/b.js') }, ['src/b.js:2']],
  ['Bash', { command: `cd src && apply_patch <<'E'\n${UPDATE.replace('src/', '')}\nE` }, [`${A}:3`]],
  ['Bash', { command: `cat <<'E'\n${UPDATE}\nE` }, []],
])('%s %j', async (tool, input, expected) => {
  const box = hooked([NO_LOG], { [A]: OLD, 'free.js': OLD });
  expect(placesOf(await box.tool(tool, input))).toEqual(expected);
});

test('other line ends and a byte-order mark add no line, and a link leads to the real file', async () => {
  const box = hooked([NO_LOG], { [A]: Buffer.from(`\ufeff${OLD.replaceAll('\n', '\r\n')}`) });
  expect((await box.writing(A, OLD)).blocked).toBe(false);
  symlinkSync(box.path('src'), box.path('lib'));
  expect(placesOf(await box.writing('lib/b.js', BAD))).toEqual(['src/b.js:1']);
});

test.each([
  ['an advisory rule', [{ ...NO_LOG, enforcement: 'advisory' }]],
  ['a proposed rule', [{ ...NO_LOG, status: 'proposed' }]],
  ['a superseded rule', [NO_LOG, { id: 'R-2', type: 'rule', supersedes: 'R-1' }]],
  ['`require` or a command', [{ ...NO_LOG, check: { forbid: 'never', require: 'licence', command: 'touch ran' } }]],
  ['an exception for the path', [NO_LOG, exception({ paths: [A] })]],
  ['an invalid pattern', [{ ...NO_LOG, check: { forbid: '(' } }]],
  ['a broken log', [NO_LOG], { [FLAT]: '[' }],
  ['a broken config', [NO_LOG], { '.ll/ll-config.json': '{' }],
])('%s does not block', async (_name, entries, files) => {
  const box = hooked(entries, files);
  expect((await box.writing(A, BAD)).blocked).toBe(false);
  expect(box.snapshot()).not.toHaveProperty('ran');
});

test('an exception holds until it expires, and on the branch of its issue; ignored files are free', async () => {
  const box = hooked([NO_LOG, exception({ issue: 'BUG-7' })], { '.gitignore': 'built/\n' }, { git: true });
  expect((await box.writing('src/built/a.js', BAD)).blocked).toBe(false);
  expect((await box.writing(A, BAD)).blocked).toBe(true);
  box.git('switch', '--quiet', '--create', 'fix/bug-7');
  expect((await box.writing(A, BAD)).blocked).toBe(false);
  box.write(logOf([exception({ paths: [A], expires: '2020-01-01' })]));
  expect((await box.writing(A, BAD)).findings[0].hints).toEqual(['Exception X-1 expired on 2020-01-01.']);
});

test("a patch's changes to the log are judged together", async () => {
  const box = hooked([NO_LOG]);
  const kinds = async (...lines) => (await box.patching(...lines)).faults.map(({ kind }) => kind);
  const add = (id, more) => [`*** Add File: .ll/decisions.d/${id}.json`, `+${JSON.stringify({ id, ...more })}`];
  expect(await kinds(...add('A', { supersedes: 'B' }))).toEqual(['link']);
  expect(await kinds(...add('A', { supersedes: 'B' }), ...add('B'))).toEqual([]);
  expect(await kinds('*** Delete File: .ll/decisions.d/R-1.json')).toEqual(['removed']);
  expect(await kinds('*** Update File: .ll/decisions.d/R-1.json', '*** Move to: away.json')).toEqual(['removed']);
});

test('a patch of a whole file gives its new side', () => {
  const line = fc.tuple(fc.constantFrom(' ', '+', '-'), fc.constantFrom('a', ' a', '', '@@', '*** Add File: x', '$&'));
  const side = (lines, without) => lines.flatMap(([mark, text]) => (mark === without ? [] : `${text}\n`)).join('');
  const property = fc.property(fc.array(line), (lines) => {
    const [edit] = patchEdits(patch('*** Update File: a', '@@', ...lines.map((one) => one.join(''))), '/');
    expect(String(edit.apply(Buffer.from(side(lines, '+'))))).toBe(side(lines, '-'));
  });
  fc.assert(property, { seed: 7 });
});

test('the program tells the model the line and the rule, but not how to lift it', async () => {
  const box = hooked([NO_LOG]);
  const input = JSON.stringify({ tool_name: 'Write', tool_input: { file_path: A, content: BAD } });
  const [blocked, mistyped] = await Promise.all(
    ['codex', 'kodex'].map((agent) => box.run(['hook', 'pre-tool-use', '--agent', agent], { input })),
  );
  expect(blocked).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(/src\/a.js:1: .*\n.*R-1: Log/) });
  expect(blocked.stderr).not.toContain('decisions add');
  expect(mistyped.code).toBe(1);
});
