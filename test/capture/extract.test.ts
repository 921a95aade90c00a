import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { extractFromCompleted } from '../../src/capture/distill/extract.js';
import { filterCandidates } from '../../src/capture/distill/sift.js';
import { readSoundLog } from '../../src/decisions/read-log.js';
import { sandbox } from '../support/sandbox.js';
import { httpReply, scriptedModel } from '../support/scripted-model.js';

const issue = (body, fields = 'status: done\ncompleted_at: 2026-03-04') =>
  `---\n${fields}\n---\n\n# A fault\n\n## Resolution\n\n${body}\n`;
const FILES = {
  '.issues/bugs/P1-BUG-001-a.md': issue('Floats **lost** a cent\nin each refund. Rule: store money as integer cents.'),
  '.issues/bugs/P1-BUG-002-b.md': issue('Never log card numbers.', 'status: done\ncompleted_at: 2026-05-06T00:00:00Z'),
  '.issues/bugs/P1-BUG-003-c.md': issue('Never trust client clocks.', 'status: open'),
};
const project = (more = {}) => sandbox({ ...FILES, ...more }, { git: false });
const candidate = (more = {}) => ({
  ...{ rule: 'Keep amounts in whole cents', quote: 'floats lost a cent in each refund', rationale: 'Rounding' },
  ...{ category: 'architecture', scope: 'global', confidence: 0.9, ...more },
});
const CARDS = candidate({ rule: 'Mask card numbers', quote: 'Never log card numbers.' });
const rules = ({ added }) => added.map(({ rule }) => rule);

test("a model's quoted rules become advisory entries, and their issue is not asked about again", async () => {
  const model = await scriptedModel([{ candidates: [candidate()] }]);
  const opened = await project().open({ env: model.env });
  const progress = [];
  const report = await extractFromCompleted(opened, { onProgress: (row) => progress.push(row.issue) });
  expect(progress).toEqual(['BUG-001', 'BUG-002']);
  expect(report.dropped).toMatchObject([{ issue: 'BUG-002', reason: 'unquoted' }]);
  expect((await readSoundLog(opened)).entries).toMatchObject([
    {
      ...{ type: 'rule', enforcement: 'advisory', labels: ['extracted', 'global'], issue: 'BUG-001' },
      decided_by: { kind: 'host', host: 'openai', model: 'scripted' },
      evidence: [{ path: '.issues/bugs/P1-BUG-001-a.md', quote: candidate().quote }],
    },
  ]);
  expect(await extractFromCompleted(opened, { issue: 'bug-1' })).toMatchObject({ skipped: ['BUG-001'] });
  expect(model.requests).toHaveLength(2);
  expect((await extractFromCompleted(opened, { issue: 'bug-1', force: true })).dropped).toMatchObject([
    { reason: 'duplicate', duplicate_of: report.added[0].id },
  ]);
});

test.each([
  [{ quote: '' }, 'unquoted'],
  [{ quote: 'a cent' }, 'unquoted'],
  [{ quote: 'floats gained a cent in each refund' }, 'unquoted'],
  [{ confidence: 0.69 }, 'low_confidence'],
  [{ rule: ' - ' }, 'empty'],
  [{ rule: 'word '.repeat(100) }, 'too_long'],
  [{ rule: 'Alpha, BETA, gamma to four five' }, 'duplicate'],
  [{ rule: 'Never alpha beta gamma delta' }, undefined],
  [{ rule: 'Alpha beta gamma delta, never omega' }, 'duplicate'],
  [{ rule: 'Alpha beta three four five' }, undefined],
  [{ confidence: 0.7, quote: '“Floats lost a cent…”' }, undefined],
])('sifting %j gives %s', (change, reason) => {
  const entries = [{ id: 'old', type: 'rule', status: 'dismissed', rule: 'alpha beta gamma delta and much more' }];
  const sieve = { body: FILES['.issues/bugs/P1-BUG-001-a.md'], minConfidence: 0.7, entries };
  const { kept, dropped } = filterCandidates([candidate(change)], sieve);
  expect([kept.length, dropped[0]?.reason]).toEqual([reason ? 0 : 1, reason]);
});

test('one failed call does not stop the rest, and a wrong key does', async () => {
  const box = project();
  const model = await scriptedModel(({ issueId }) => (issueId === 'BUG-001' ? 'No JSON' : { candidates: [CARDS] }));
  const report = await extractFromCompleted(await box.open({ env: model.env }));
  expect(report).toMatchObject({ failed: [{ issue: 'BUG-001' }], added: [{ issue: 'BUG-002' }], stopped: null });
  expect(box.warnings).toMatchObject([{ path: '.issues/bugs/P1-BUG-001-a.md' }]);

  const locked = await scriptedModel([httpReply(401, { error: { message: 'Wrong key' } })]);
  expect(await extractFromCompleted(await project().open({ env: locked.env }))).toMatchObject({
    stopped: expect.any(String),
    remaining: ['BUG-001', 'BUG-002'],
  });
  expect(locked.requests).toHaveLength(1);
});

test('the end of a long issue is shown to the model, and a secret is not', async () => {
  const model = await scriptedModel([{ candidates: [] }]);
  const long = issue(`${'Filler. '.repeat(6000)}\n\nThe key was ${model.key} at last.`);
  const opened = await project({ '.issues/bugs/P1-BUG-004-d.md': long }).open({ env: model.env });
  await extractFromCompleted(opened, { issue: '4' });
  expect(model.requests[0].material).toContain('The key was [redacted] at last.');
  expect(model.requests[0].material.length).toBeLessThan(33_000);
});

test('a dry run forecasts the real one, duplicates between issues included', async () => {
  const box = project({ '.issues/bugs/P1-BUG-004-d.md': issue('Never log the card numbers.') });
  const opened = await box.open();
  const forecast = await extractFromCompleted(opened, { dryRun: true });
  expect(rules(forecast)).toEqual(['Store money as integer cents.', 'Never log card numbers.']);
  expect((await readSoundLog(opened)).entries).toEqual([]);
  expect(await extractFromCompleted(opened)).toEqual({ ...forecast, dry_run: false });
});

test('racing extractions add a rule once', async () => {
  const opened = await project().open();
  await Promise.all([extractFromCompleted(opened), extractFromCompleted(opened)]);
  expect((await readSoundLog(opened)).stored).toHaveLength(2);
});

test('--since includes its day, and judges an undated issue by its file', async () => {
  const box = project({
    '.issues/bugs/P1-BUG-004-d.md': issue('Always close cursors promptly.', 'status: done'),
    '.issues/bugs/P1-BUG-005-e.md': issue('Always pin base images.', 'status: done'),
  });
  utimesSync(box.path('.issues/bugs/P1-BUG-004-d.md'), new Date('2026-01-01'), new Date('2026-01-01'));
  utimesSync(box.path('.issues/bugs/P1-BUG-005-e.md'), new Date('2026-07-01'), new Date('2026-07-01'));
  const report = await extractFromCompleted(await box.open(), { since: '2026-05-06' });
  expect(rules(report)).toEqual(['Never log card numbers.', 'Always pin base images.']);
});

test('a stop keeps what was added', async () => {
  const stop = new AbortController();
  const onProgress = ({ number }) => number === 2 && stop.abort(new Error('enough'));
  const report = await extractFromCompleted(await project().open(), { signal: stop.signal, onProgress });
  expect(report).toMatchObject({ added: [{ issue: 'BUG-001' }], stopped: 'enough', remaining: ['BUG-002'] });
});

test.each([
  [{ since: '2026-02-30' }, 'not a date'],
  [{ issue: 'BUG-3' }, 'BUG-003 is open'],
  [{ issue: 'BUG-9' }, 'BUG-9'],
  [{ minConfidence: 70 }, 'from 0 to 1'],
])('%j is refused', async (input, message) => {
  await expect(extractFromCompleted(await project().open(), input)).rejects.toThrow(message);
});
