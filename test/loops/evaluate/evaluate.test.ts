import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { evaluatorFaults } from '../../../src/loops/definition/check-states.js';
import { defaultEvaluator, evaluate } from '../../../src/loops/evaluate/evaluate.js';
import { sandbox } from '../../support/sandbox.js';

const scope = { context: { n: 5, file: 'a+b.js', either: 'ok|fine', flag: true, word: 'many', run_dir: 'run/' } };
const once = (spec, output, exitCode = 0) => evaluate(spec, { output, exitCode, scope });

/** Visits one state again and again, with its memory passed through JSON as a journal would. */
function visitor(spec, project) {
  let memory: unknown;
  return async (output = '') => {
    const result = await evaluate(spec, { output, exitCode: 0, scope, memory, project });
    if (result.memory !== undefined) memory = JSON.parse(JSON.stringify(result.memory));
    return result.verdict;
  };
}

async function verdicts(spec, outputs, project) {
  const visit = visitor(spec, project);
  const seen = [];
  for (const output of outputs) seen.push(await visit(String(output)));
  return seen.join(' ');
}

test('a state without an evaluator is judged by its kind of action', () => {
  const typeFor = (state) => defaultEvaluator(state)?.type;
  expect(typeFor({ action: 'make', action_type: 'shell' })).toBe('exit_code');
  expect(typeFor({ action: 'Fix it', action_type: 'prompt' })).toBe('llm_structured');
  expect(typeFor({ action: 'make', action_type: 'shell', next: 'b' })).toBeUndefined();
  expect(typeFor({ step: 'verify' })).toBeUndefined();
});

describe('exit codes', () => {
  test('0 is yes, 1 is no, and the rest are errors', async () => {
    const results = await Promise.all([0, 1, 2, 127].map((code) => once({ type: 'exit_code' }, '', code)));
    expect(results.map(({ verdict }) => verdict)).toEqual(['yes', 'no', 'error', 'error']);
  });

  test.each([
    { type: 'output_contains', pattern: '1' },
    { type: 'output_numeric', target: 1 },
    { type: 'output_json', path: '.', target: 1 },
    { type: 'convergence', target: 1 },
    { type: 'classify' },
  ])('$type does not read the output of a failed action', async (spec) => {
    expect((await once(spec, '1')).verdict).not.toBe('error');
    expect(await once(spec, '1', 1)).toMatchObject({ verdict: 'error', details: { exit_code: 1 } });
  });

  test.each(['llm_structured', 'diff_stall', 'score_stall'])('a timeout is an error under %s too', async (type) => {
    expect((await once({ type }, '1', 124)).details.error).toBe('the action timed out');
  });
});

test.each([
  ['output_contains', { pattern: 'passed' }, '3 passed', 'yes'],
  ['output_contains', { pattern: 'passed', negate: true }, '3 passed', 'no'],
  ['output_contains', { pattern: '^OK$' }, 'log\nOK', 'no'],
  ['output_contains', { pattern: '(?m)^OK$' }, 'log\nOK\nmore', 'yes'],
  ['output_contains', { pattern: 'f(x' }, 'call f(x, y)', 'yes'],
  ['output_contains', { pattern: 'OK', error_patterns: ['Trace(back)?'] }, 'Traceback', 'error'],
  ['output_contains', { pattern: 'OK', error_patterns: ['[fatal]'] }, 'OK [fatal]', 'yes'],
  ['output_contains', { pattern: 'FAIL', negate: true, error_patterns: ['crash'] }, 'crash', 'error'],
  ['output_contains', { pattern: '^built ${context.file}' }, 'built a+b.js', 'yes'],
  ['output_contains', { pattern: '^built ${context.file}' }, 'built aab-js', 'no'],
  ['output_contains', { pattern: '(${context.file}' }, '(a+b.js', 'yes'],
  ['output_contains', { pattern: '${context.either}' }, 'fine', 'yes'],
  ['output_contains', { pattern: 'is (${context.either:raw})' }, 'is fine', 'yes'],
  ['output_contains', { pattern: 'many', source: '${context.word}' }, 'few', 'yes'],
  ['output_numeric', { target: 0 }, ' 0\r\n', 'yes'],
  ['output_numeric', { target: 0 }, '', 'error'],
  ['output_numeric', { target: 16 }, '0x10', 'error'],
  ['output_numeric', { target: 0, operator: 'ne' }, 'nan', 'error'],
  ['output_numeric', { target: '${context.n}', operator: 'lt' }, '5', 'no'],
  ['output_numeric', { target: '${context.n}', operator: 'le' }, '5.0', 'yes'],
  ['output_numeric', { target: 999, operator: 'gt' }, '1e3', 'yes'],
  ['output_numeric', { target: '${context.word}' }, '1', 'error'],
  ['output_numeric', { target: 0.9, operator: 'ge', key: 'rate' }, 'rate=0.1\nrate=0.95, error_rate=0', 'yes'],
  ['output_numeric', { target: 0, key: 'a.b' }, 'axb=0', 'error'],
  ['output_json', { path: '.a.1.b', target: 2 }, '\ufeff{"a":[0,{"b":2}]}', 'yes'],
  ['output_json', { path: 'a[-1]', operator: 'ge', target: '${context.n}' }, '{"a":[9,4]}', 'no'],
  ['output_json', { path: 'ok', target: '${context.flag}' }, '{"ok":true}', 'yes'],
  ['output_json', { path: 'ok', target: true }, '{"ok":"true"}', 'no'],
  ['output_json', { path: 'v', target: '1.10' }, '{"v":"1.1"}', 'no'],
  ['output_json', { path: 'a', target: [] }, '{"a":[]}', 'yes'],
  ['output_json', { path: 'a', operator: 'ne', target: null }, '{"a":null}', 'no'],
  ['output_json', { path: 'a', operator: 'gt', target: 1 }, '{"a":"2"}', 'error'],
  ['output_json', { path: 'constructor', operator: 'ne', target: 1 }, '{}', 'error'],
  ['output_json', { path: 'a', target: 1 }, 'Done.', 'error'],
  ['classify', {}, 'thinking\r\n  retry \r\n\r\n', 'retry'],
  ['classify', { line: 'first' }, '\nbug\nnotes', 'bug'],
  ['classify', { line: 1 }, 'a\n\nb\nc', 'b'],
  ['classify', { line: '-3' }, 'a\nb\nc', 'a'],
  ['classify', { line: 3 }, 'a', 'error'],
  ['classify', {}, ' \n', 'error'],
])('%s %j on %j is %s', async (type, fields, output, verdict) => {
  const result = await once({ type, ...fields }, output);
  expect(result.verdict).toBe(verdict);
  expect('error' in result.details).toBe(verdict === 'error');
});

test('details stay small, whatever the output', async () => {
  const output = JSON.stringify({ a: 'x'.repeat(50_000) });
  for (const type of ['output_numeric', 'output_json', 'classify']) {
    expect(JSON.stringify(await once({ type, path: 'a', target: 1 }, output)).length).toBeLessThan(400);
  }
});

test('a source that does not resolve is a fault of the loop, not a verdict', async () => {
  await expect(once({ type: 'classify', source: '${captured.gone.output}' }, 'yes')).rejects.toThrow('has no value');
});

test.each([
  [{ target: 0 }, [9, 4, 4, 6, 5, 0], 'progress progress stall stall progress target'],
  [{ target: 90, direction: 'maximize' }, [50, 40, 95], 'progress stall target'],
  [{ target: 0.7, tolerance: 0.1 }, [0.81, 0.8], 'progress target'],
  [{ target: 0, previous: '${context.n}' }, [7, 6, 4], 'stall stall progress'],
  [{ target: 0, previous: '${captured.last.output}' }, [7, 7], 'progress stall'],
  [{ target: 0 }, [7, 'oops', 7], 'progress error stall'],
])('convergence %j over %j', async (fields, outputs, expected) => {
  expect(await verdicts({ type: 'convergence', ...fields }, outputs)).toBe(expected);
});

describe('score_stall', () => {
  test('counts the visits since the best score', async () => {
    const project = await sandbox({}, { git: false }).open();
    const spec = { type: 'score_stall', max_stall: 2 };
    expect(await verdicts(spec, [5, 7, 3, 7.5, 8, 'x'], project)).toBe('yes yes yes no yes error');
  });

  test('reads a history file, by default the one in the run folder', async () => {
    const box = sandbox({ 'run/.score_history': '\ufeff1\r\n2\r\n\r\n2.2\r\n', 'words.txt': 'good\n' }, { git: false });
    const project = await box.open();
    const verdictOf = (fields) => visitor({ type: 'score_stall', ...fields }, project)();
    expect(await verdictOf({})).toBe('no');
    expect(await verdictOf({ epsilon: 0.1 })).toBe('yes');
    expect(await verdictOf({ history_file: 'not-yet.txt' })).toBe('yes');
    expect(await verdictOf({ history_file: 'words.txt' })).toBe('error');
    expect(await verdictOf({ history_file: 'run' })).toBe('error');
  });
});

describe('diff_stall', () => {
  test('sees each kind of change, and nothing else', async () => {
    const box = sandbox({ 'a.txt': 'one\n', 'b.txt': 'b\n', '.gitignore': '*.log\n' });
    const visit = visitor({ type: 'diff_stall' }, await box.open());
    const after = (...changes) => {
      for (const change of changes) change();
      return visit();
    };
    expect(await after(() => box.write({ 'a.txt': 'two\n' }))).toBe('yes');
    expect(await after(() => box.write({ 'a.txt': 'six\n' }))).toBe('yes');
    expect(await after(() => box.write({ 'new\né.txt': '1' }))).toBe('yes');
    expect(await after(() => box.write({ 'new\né.txt': '2' }))).toBe('yes');
    expect(await after(() => rmSync(box.path('b.txt')))).toBe('yes');
    expect(await after(() => chmodSync(box.path('a.txt'), 0o755))).toBe('yes');
    expect(await after(() => symlinkSync('nowhere', box.path('link')))).toBe('yes');
    expect(await after(() => box.commit())).toBe('no');
    expect(await after(() => box.write({ 'x.log': '1', '.loops/runs/a/note': '1' }))).toBe('no');
    expect(await after(() => box.write({ 'a.txt': 'ten\n' }), box.commit)).toBe('yes');
  });

  test('keeps to its scope, counts to max_stall, and writes nothing', async () => {
    const box = sandbox({ 'src/a.js': '1' });
    const visit = visitor({ type: 'diff_stall', scope: ['src/*.js'], max_stall: 2 }, await box.open());
    expect(await visit()).toBe('yes');
    box.write({ 'docs/a.md': '1' });
    const before = box.snapshot({ withGit: true });
    expect([await visit(), await visit()]).toEqual(['yes', 'no']);
    expect(box.snapshot({ withGit: true })).toEqual(before);
    box.write({ 'src/b.js': '1' });
    expect(await visit()).toBe('yes');
  });

  test('looks into a nested repository', async () => {
    const box = sandbox();
    execFileSync('git', ['init', '--quiet', '--template=', box.path('inner')]);
    const visit = visitor({ type: 'diff_stall' }, await box.open());
    await visit();
    box.write({ 'inner/a': '1' });
    expect([await visit(), await visit()]).toEqual(['yes', 'no']);
  });

  test('is an error without git', async () => {
    expect(await visitor({ type: 'diff_stall' }, await sandbox({}, { git: false }).open())()).toBe('error');
  });
});

test.each([
  [{ type: 'output_contains', pattern: '^ok$' }, []],
  [{ type: 'output_contains', pattern: 'f(x' }, ['warning pattern']],
  [{ type: 'output_contains', pattern: '(a)(?(1)b)' }, ['error pattern']],
  [{ type: 'output_contains', pattern: '${context.open:raw})' }, []],
  [{ type: 'llm_structured', schema: { properties: { score: {} } } }, ['error schema']],
  [{ type: 'llm_structured', schema: { properties: { verdict: {} } } }, []],
])('before any run, %j has the faults %j', (spec, faults) => {
  expect(evaluatorFaults(spec).map(({ severity, key }) => `${severity} ${key}`)).toEqual(faults);
});
