import { chmodSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { UsageError } from '../../../src/base/errors.js';
import { refHash } from '../../../src/decisions/refs/ref.js';
import { sealed } from '../../../src/decisions/seal.js';
import { programPath, sandbox } from '../../support/sandbox.js';
import { APPEND_ONLY, amended, CONFIG, FLAT, fragment, sealedRule, TWO_RULES, verdict } from './fixture.js';

const A = fragment('a');
const STAGED = { staged: true };
const AGAINST = { against: 'HEAD' };
const BOTH_GONE = [`error removed ${FLAT}`, `error removed ${FLAT}`];

function stage(box, files) {
  box.write(files);
  box.git('add', '--all');
}

test('the index is judged by what is staged, whatever is on disk', async () => {
  const box = sandbox({ [FLAT]: TWO_RULES });
  stage(box, { [A]: '{' });
  box.write({ [A]: { id: 'A' } });
  expect([await verdict(box, STAGED), await verdict(box)]).toEqual([[`error unreadable ${A}`], []]);
  box.git('add', '--all');
  box.write({ [A]: '{', [CONFIG]: '{' });
  expect(await verdict(box, STAGED)).toEqual([]);
});

test('a reference that is not staged is missing from the commit', async () => {
  const box = sandbox({ [FLAT]: TWO_RULES });
  const path = '.ll/refs/notes.md';
  stage(box, { [A]: { id: 'A', refs: [{ path, source: 'notes.md', hash: refHash(Buffer.from('Notes')) }] } });
  box.write({ [path]: 'Notes' });
  expect([await verdict(box, STAGED), await verdict(box)]).toEqual([[`error ref ${A}`], []]);
});

test('a real commit that deletes the log is refused, also with `commit --all`', () => {
  const box = sandbox({ [FLAT]: TWO_RULES });
  box.write({
    '.git/hooks/pre-commit': `#!/bin/sh\n"${process.execPath}" "${programPath('tiebreak')}" verify --staged\n`,
  });
  chmodSync(box.path('.git/hooks/pre-commit'), 0o755);
  rmSync(box.path('.ll'), { recursive: true });
  expect(() => box.git('commit', '--all', '--message', 'Drop')).toThrow(/ERROR: .*entry R-1 was removed/);
});

test('the log cannot be lost by moving log_path or switching config, but it can move', async () => {
  const box = sandbox({ [FLAT]: TWO_RULES });
  stage(box, { 'll-config.json': { decisions: { log_path: 'log.yaml' } } });
  expect(await verdict(box, STAGED)).toEqual(BOTH_GONE);
  box.git('mv', FLAT, 'log.yaml');
  expect(await verdict(box, STAGED)).toEqual([]);
  box.commit();
  stage(box, { [CONFIG]: {} });
  expect(await verdict(box, STAGED)).toEqual(['error removed log.yaml', 'error removed log.yaml']);
});

test('a commit may edit by hand only without append_only, and cannot turn that off for itself', async () => {
  const box = sandbox({ [FLAT]: TWO_RULES });
  stage(box, { [FLAT]: TWO_RULES.replace('tabs', 'spaces') });
  expect(await verdict(box, STAGED)).toEqual([]);
  stage(box, APPEND_ONLY);
  expect(await verdict(box, STAGED)).toEqual([`error unrecorded ${FLAT}`]);
  box.commit();
  stage(box, { [FLAT]: TWO_RULES, [CONFIG]: {} });
  expect(await verdict(box, STAGED)).toEqual([`error unrecorded ${FLAT}`]);
});

test('two branches that each supersede one rule merge into a conflict, until one gives way', async () => {
  const box = sandbox({ [FLAT]: TWO_RULES });
  box.git('branch', 'other');
  box.write({ [A]: sealedRule('A', { supersedes: 'R-1' }) });
  box.commit();
  box.git('checkout', 'other');
  const rival = sealedRule('B', { supersedes: 'R-1' });
  box.write({ [fragment('b')]: rival });
  box.commit();
  box.git('merge', '--no-commit', 'main');
  expect(await verdict(box, STAGED)).toEqual([`error conflict ${FLAT}`]);
  stage(box, { [fragment('b')]: amended(rival, { status: 'dismissed' }) });
  expect(await verdict(box, STAGED)).toEqual([]);
  box.git('rm', '--force', A);
  expect(await verdict(box, STAGED)).toEqual([`error removed ${A}`]);
});

test('--against wants every entry kept and every change on record', async () => {
  const entry = amended(sealedRule('A'), { rule: 'Use two tabs' });
  const box = sandbox({ [A]: entry });
  const { integrity: _seal, ...stripped } = entry;
  const cases = [
    [amended(entry, { rule: 'Use spaces' }), []],
    [{ ...entry, rule: 'Use spaces' }, [`error unrecorded ${A}`]],
    [sealed({ ...entry, rule: 'Use spaces' }), [`error unrecorded ${A}`]],
    [sealed({ ...amended(entry, { title: 'Tabs' }), rule: 'Use spaces' }), [`error unrecorded ${A}`]],
    [sealed({ ...entry, history: [] }), [`error history ${A}`]],
    [stripped, [`error seal ${A}`]],
    [sealedRule('B'), [`error removed ${A}`]],
  ];
  for (const [later, faults] of cases) {
    box.write({ [A]: later });
    expect(await verdict(box, AGAINST), JSON.stringify(later)).toEqual(faults);
  }
  rmSync(box.path(A));
  box.write({ [FLAT]: `# Compacted\n- ${JSON.stringify(entry)}\n` });
  expect(await verdict(box, AGAINST)).toEqual([]);
});

test('a broken log in HEAD can be repaired', async () => {
  const box = sandbox({ ...APPEND_ONLY, [FLAT]: '- id: R-1\n  supersedes: GONE\n', [A]: '{' });
  stage(box, { [FLAT]: '- id: R-1\n', [A]: { id: 'A' } });
  expect(await verdict(box, STAGED)).toEqual([]);
});

test('a project in a subfolder is judged by its own log', async () => {
  const box = sandbox({ [`app/${FLAT}`]: TWO_RULES, [`other/${FLAT}`]: '[' });
  const options = { cwd: box.path('app') };
  expect(await verdict(box, STAGED, options)).toEqual([]);
  stage(box, { [`app/${FLAT}`]: '[]\n' });
  expect(await verdict(box, STAGED, options)).toEqual(BOTH_GONE);
  expect(await verdict(box, AGAINST, options)).toEqual(BOTH_GONE);
});

test('--staged needs a repository, but no commit', async () => {
  const box = sandbox({ [FLAT]: TWO_RULES }, { git: false });
  await expect(verdict(box, STAGED)).rejects.toThrow(UsageError);
  box.git('init', '--quiet', '--template=');
  stage(box, { [A]: '[]' });
  expect(await verdict(box, STAGED)).toEqual([`error unreadable ${A}`]);
});

test('a shallow clone works, and a revision that it lacks is never a pass', async () => {
  const origin = sandbox({ [FLAT]: TWO_RULES });
  origin.commit();
  const box = sandbox({}, { git: false });
  box.git('clone', '--quiet', '--depth=1', pathToFileURL(origin.root).href, '.');
  expect(await verdict(box, { ...STAGED, ...AGAINST })).toEqual([]);
  for (const against of ['HEAD~1', '--all', '']) await expect(verdict(box, { against })).rejects.toThrow(UsageError);
});
