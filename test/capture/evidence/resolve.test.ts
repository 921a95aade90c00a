import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addExportStamp } from '../../../src/decisions/evidence/export-stamp.js';
import { resolveEvidence } from '../../../src/decisions/evidence/resolve.js';
import { showEntry } from '../../../src/recall/show.js';
import { gated } from '../../support/candidates.js';
import { sandbox } from '../../support/sandbox.js';

const SENTENCE = 'We picked SQLite because nobody has to run a server.';
const TEXT = `# Storage\n\n## Decision\n\n${SENTENCE}\n`;
const [ROW] = gated('We picked SQLite', { span: { path: 'docs/db.md', text: TEXT } }).evidence;

async function resolved(files, row = ROW) {
  const project = await sandbox({ '.ll/ll-config.json': {}, ...files }, { git: false }).open();
  return (await resolveEvidence(project, [{ id: 'a', evidence: [row] }]))[0]?.evidence[0];
}

test.each([
  ['lines are added above', TEXT.replace('\n\nWe', '\n\nNew words.\n\nWe')],
  ['its paragraph grows', TEXT.replace('server.', 'server. It is small too.')],
  ['it is rewrapped and saved with a byte-order mark', Buffer.from(`\ufeff${TEXT.replace(' because', '\r\nbecause')}`)],
])('nothing changes when %s', async (_, text) => {
  expect(await resolved({ 'docs/db.md': text })).toBeUndefined();
});

test('it follows text to another heading, and to another file', async () => {
  expect(await resolved({ 'docs/db.md': `# Data\n${SENTENCE}` })).toEqual({ ...ROW, heading: 'Data' });
  expect(await resolved({ 'a.md': TEXT, 'old/db.md': TEXT, 'z.md': TEXT })).toEqual({ ...ROW, path: 'old/db.md' });
});

test('it follows a comment to other code', async () => {
  const span = { path: 'a.js', text: '// WHY: totals are kept in cents,\n// since floats round.' };
  const [row] = gated('totals are kept in cents', { source: 'inline_marker', span }).evidence;
  const files = { 'a.js': '', 'b.py': 'x = 1\n  # WHY: totals are kept\n  # in cents, since floats round.\n' };
  expect(await resolved(files, row)).toEqual({ ...row, path: 'b.py' });
});

test('text that is gone is unresolved until it is back', async () => {
  const gone = await resolved({ 'docs/db.md': TEXT.replace('SQLite', 'Oracle') });
  expect(gone).toEqual({ ...ROW, state: 'unresolved' });
  expect(await resolved({}, gone)).toBeUndefined();
  expect(await resolved({ 'docs/db.md': TEXT }, gone)).toEqual(ROW);
});

test('a copy that the entry cites already is not where the text went', async () => {
  const copy = { ...ROW, path: 'copy.md' };
  const project = await sandbox({ '.ll/ll-config.json': {}, 'copy.md': TEXT }, { git: false }).open();
  const [{ evidence }] = await resolveEvidence(project, [{ id: 'a', evidence: [ROW, copy] }]);
  expect(evidence).toEqual([{ ...ROW, state: 'unresolved' }, copy]);
});

test('an exported copy is not where the text went', async () => {
  expect(await resolved({ 'docs/decisions/0001-db.md': addExportStamp(TEXT) })).toEqual({
    ...ROW,
    state: 'unresolved',
  });
});

test('a file outside the project is not evidence', async () => {
  const path = sandbox({ 'db.md': TEXT }, { git: false }).path('db.md');
  expect((await resolved({}, { ...ROW, path })).state).toBe('unresolved');
});

test('show gives the present state and writes nothing; an ignored copy does not count', async () => {
  const entry = { id: 'a', type: 'decision', rule: 'SQLite', evidence: [ROW] };
  const box = sandbox({ '.ll/decisions.d/a.json': entry, 'docs/db.md': TEXT, '.gitignore': 'out/', 'out/db.md': TEXT });
  rmSync(box.path('docs/db.md'));
  const before = box.snapshot();
  expect((await showEntry(await box.open(), { id: 'a' })).evidence).toEqual([{ ...ROW, state: 'unresolved' }]);
  expect(box.snapshot()).toEqual(before);
});
