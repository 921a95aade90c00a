import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { refHash } from '../../../src/decisions/refs/ref.js';
import { deprecateEntry } from '../../../src/decisions/use-cases/lifecycle.js';
import { openProject } from '../../../src/project/project.js';
import { verify } from '../../../src/rules/verify/verify.js';
import { sandbox } from '../../support/sandbox.js';
import { APPEND_ONLY, CONFIG, FLAT, fragment, sealedRule, TWO_RULES, verdict } from './fixture.js';

const plain = (files) => sandbox(files, { git: false });
const A = fragment('a');

test("this project's own log is sound", async () => {
  const cwd = fileURLToPath(new URL('../../..', import.meta.url));
  const report = await verify(await openProject({ cwd, exactRoot: true, readOnlyCache: true }));
  expect(report).toMatchObject({ ok: true, errors: [], warnings: [] });
  expect(report.entries).toBeGreaterThan(0);
});

test.each([
  ['a broken fragment', A, '{"id": ', /JSON/],
  ['a fragment that holds a list', A, '[]', /not a list/],
  ['an empty fragment', A, '', /JSON/],
  ['a fragment without an id', A, '{"rule": "x"}', /\bid\b/],
  ['an unknown type', A, '{"id": "A", "type": "law"}', /type/],
  ['broken YAML', FLAT, '- id: A\n  rule: [x\n', /YAML/],
  ['a duplicate id', FLAT, '- id: A\n  rule: x\n- id: A\n  rule: y\n', /duplicate id A/],
  ['a cycle', FLAT, '- id: A\n  supersedes: B\n- id: B\n  supersedes: A\n', /cycle: A supersedes B supersedes A/],
  ['an entry that supersedes itself', FLAT, '- id: A\n  supersedes: A\n', /cycle/],
  ['a dangling supersedes', FLAT, '- id: A\n  supersedes: GONE\n', /supersedes names GONE/],
  ['a dangling rule_ref', A, '{"id": "A", "type": "exception", "rule_ref": "GONE"}', /rule_ref names GONE/],
  ['a misspelt enforcement', FLAT, '- id: A\n  enforcement: requierd\n', /enforcement/],
  ['a timestamp that is none', FLAT, '- id: A\n  timestamp: soon\n', /timestamp/],
  ['a day that the month lacks', FLAT, '- id: A\n  timestamp: 2026-02-31T10:00:00Z\n', /timestamp 2026-02-31/],
  ['an expiry on a leap day that is none', A, '{"id": "A", "expires": "2027-02-29"}', /expires 2027-02-29/],
  ['an exception to nothing', A, '{"id": "A", "type": "exception", "rule_ref": ""}', /rule_ref is empty/],
  ['a misspelt wrapper', FLAT, 'entires:\n- id: A\n', /entires/],
  ['an incomplete outcome', FLAT, '- id: A\n  type: decision\n  outcome: {result: worked}\n', /measured_at/],
  ['an invalid pattern', A, '{"id": "A", "check": {"forbid": "("}}', /invalid pattern/],
  ['a broken config', CONFIG, '{', /JSON/],
])('%s is one error that names file and cause', async (_name, path, text, cause) => {
  const box = plain({ [path]: text });
  const { ok, errors } = await verify(await box.open({ defaultConfig: true }));
  expect({ ok, errors }).toMatchObject({ ok: false, errors: [{ path, message: expect.stringMatching(cause) }] });
  expect(box.read(path)).toBe(text);
});

test('what little-loops and editors really write passes', async () => {
  const box = plain({
    [FLAT]: 'entries:\r\n- id: 089\r\n  timestamp: 2026-01-02T03:04:05Z\r\n  rule: 1e3\r\n  issue: BUG-404\r\n',
    [A]: '\ufeff{"id": "A", "type": "decision", "scope": "global", "supersedes": "089", "theirs": 1}',
    '.ll/decisions.d/half.tmp': '{',
  });
  expect(await verify(await box.open())).toEqual({ ok: true, entries: 2, errors: [], warnings: [] });
});

test('a link into a broken file is not a second fault', async () => {
  const box = plain({ [A]: '{"id": "A", ', [fragment('b')]: { id: 'B', supersedes: 'A' } });
  expect(await verdict(box)).toEqual([`error unreadable ${A}`]);
});

test('a broken seal is a warning, and an error under append_only', async () => {
  const box = plain({ [A]: sealedRule('A') });
  expect(await verdict(box)).toEqual([]);
  box.write({ [A]: { ...sealedRule('A'), rule: 'Use spaces' } });
  expect(await verdict(box)).toEqual([`warning seal ${A}`]);
  box.write(APPEND_ONLY);
  expect(await verdict(box)).toEqual([`error seal ${A}`]);
});

test('a reference must be there and match its hash, whatever its line ends', async () => {
  const path = '.ll/refs/notes.md';
  const box = plain({
    [A]: { id: 'A', refs: [{ path, source: 'notes.md', hash: refHash(Buffer.from('# Notes\n')) }] },
  });
  expect(await verdict(box)).toEqual([`error ref ${A}`]);
  box.write({ [path]: '# Notes\r\n' });
  expect(await verdict(box)).toEqual([]);
  box.write({ [path]: '# Other\n' });
  expect(await verdict(box)).toEqual([`error ref ${A}`]);
});

test('a stale or corrupt cache changes no verdict', async () => {
  const box = plain({ [FLAT]: TWO_RULES, [A]: { id: 'A' } });
  expect(await verdict(box)).toEqual([]);
  box.write({ [FLAT]: TWO_RULES.replace('R-2', 'R-1') });
  const faults = [`error id ${FLAT}`];
  expect(await verdict(box)).toEqual(faults);
  const caches = readdirSync(box.path('.ll/state'), { recursive: true }).filter((name) => name.endsWith('.cache'));
  expect(caches).not.toEqual([]);
  for (const damage of [(text) => text.replace('"R-1"', '"R-9"'), (text) => text.slice(0, -9), () => '']) {
    for (const name of caches) writeFileSync(box.path(`.ll/state/${name}`), damage(box.read(join('.ll/state', name))));
    expect(await verdict(box)).toEqual(faults);
  }
});

test('both programs are silent when clean, and print one line for each fault', async () => {
  const box = plain({ [`good/${FLAT}`]: TWO_RULES, [FLAT]: '- id: A\n  rule: [x\n', [A]: '[]' });
  const run = (...args) => box.run(args, { program: 'll-verify-decisions' });
  const [own, theirs, json, ...clean] = await Promise.all([
    box.run(['verify']),
    box.run(['--config-root', '..'], { program: 'll-verify-decisions', cwd: 'good' }),
    box.run(['verify', '--json']),
    run('--config-root', 'good'),
    run('--config-root', 'absent'),
  ]);
  expect(own).toMatchObject({ code: 1, stdout: '' });
  expect(own.stderr).toMatch(/^ERROR: \.ll\/decisions\.yaml: .+\nERROR: \.ll\/decisions\.d\/a\.json: .+\n$/);
  expect(theirs).toEqual(own);
  expect(json.json).toMatchObject({ ok: false, errors: [{ path: FLAT }, { path: A }] });
  for (const result of clean) expect(result).toMatchObject({ code: 0, stdout: '', stderr: '' });
});

test.each(['EARLY', 'LATE'])('the remedy for two successors settles it when %s is retired', async (id) => {
  const box = plain({
    [FLAT]: TWO_RULES,
    [A]: { id: 'EARLY', supersedes: 'R-1', timestamp: '2024-02-29T23:00:00-05:00' },
    [fragment('b')]: { id: 'LATE', supersedes: 'R-1', timestamp: '2024-03-31' },
  });
  const { errors } = await verify(await box.open());
  expect(errors).toMatchObject([{ kind: 'conflict', remedy: expect.stringContaining('deprecate ID`') }]);
  await deprecateEntry(await box.open(), { id });
  expect(await verdict(box)).toEqual([]);
});
