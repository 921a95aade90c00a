import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readAdr } from '../../src/capture/adr/read-adr.js';
import { exportDecisions } from '../../src/capture/export/export.js';
import { renderMadr } from '../../src/capture/export/madr.js';
import { mineDecisions } from '../../src/capture/mine/mine.js';
import { readSoundLog } from '../../src/decisions/read-log.js';
import { getStatus } from '../../src/decisions/status.js';
import { sandbox } from '../support/sandbox.js';

const decision = (id, title, more = {}) => ({
  id,
  type: 'decision',
  timestamp: '2024-05-06T07:08:09Z',
  title,
  rule: `${title} everywhere.`,
  rationale: 'We chose it because it is cheap to run.',
  ...more,
});
const ENTRIES = [
  decision('D-1', 'Use MySQL'),
  decision('D-2', 'Use Postgres', {
    supersedes: 'D-1',
    files: ['db/**'],
    labels: ['data'],
    options: [{ label: 'A', title: 'Postgres' }],
    selected: 'A',
  }),
  decision('D-3', 'Cache pages', { status: 'proposed' }),
];
const withLog = (entries = ENTRIES) => sandbox({ '.ll/decisions.yaml': entries }, { git: false });
const run = async (box, options) =>
  (await exportDecisions(await box.open(), options)).files.map(({ action }) => action);

async function decisionsOf(box) {
  const log = await readSoundLog(await box.open());
  const keys = ['id', 'timestamp', 'title', 'rule', 'rationale', 'files', 'selected', 'supersedes'];
  return log.entries.map((entry) => [...keys.map((key) => entry[key]), getStatus(log, entry)]).sort();
}

test('export, then mine, gives the same decisions, here and in a fresh project', async () => {
  const box = withLog();
  const before = await decisionsOf(box);
  await run(box);
  await run(box, { format: 'index' });
  const files = Object.entries(box.snapshot()).filter(([path]) => path.endsWith('.md'));
  const fresh = sandbox(
    { '.ll/ll-config.json': {}, ...Object.fromEntries(files.map(([path]) => [path, box.read(path)])) },
    { git: false },
  );
  for (const one of [box, fresh]) {
    await mineDecisions(await one.open());
    expect(await decisionsOf(one)).toEqual(before);
    expect(await run(one)).toEqual(['unchanged', 'unchanged', 'unchanged']);
  }
});

test('the index lists only what binds', async () => {
  const box = withLog();
  await run(box, { format: 'index' });
  expect(box.read('DECISIONS.md').match(/D-\d/g)).toEqual(['D-2']);
});

test('follows the log, but never overwrites what a person wrote or edited', async () => {
  const box = withLog();
  box.write({ 'DECISIONS.md': 'Mine', 'docs/decisions/0007-old.md': '# Old' });
  expect(await run(box, { format: 'index' })).toEqual(['refused']);
  await run(box, { dryRun: true });
  expect(await run(box)).toEqual(['create', 'create', 'create']);
  const path = 'docs/decisions/0008-use-mysql.md';
  const edited = `${box.read(path)}A note.\n`;
  box.write({
    [path]: edited,
    '.ll/decisions.yaml': [ENTRIES[0], { ...ENTRIES[1], rationale: 'New.' }, { ...ENTRIES[2], status: 'dismissed' }],
  });
  expect(await run(box)).toEqual(['refused', 'update', 'remove']);
  expect([box.read(path), box.read('DECISIONS.md')]).toEqual([edited, 'Mine']);
});

test('text stays text', () => {
  const piece = fc.constantFrom(
    '## Rationale',
    '\n',
    '```',
    '<!--',
    '> ',
    '---',
    'word',
    ' ',
    '\\',
    '#',
    'Chosen option: "Option A: x"',
  );
  const text = fc
    .array(piece, { minLength: 1 })
    .map((pieces) => pieces.join('').trim())
    .filter(Boolean);
  const holds = (rule, rationale, context) => {
    const entry = decision('D-1', 'A <b> #', { rule, rationale, context });
    const read = readAdr('x.md', renderMadr({ entries: [entry] }, entry, new Map()));
    expect(read).toMatchObject({ title: entry.title, decision: rule, rationale, context });
  };
  fc.assert(fc.property(text, text, text, holds), { seed: 1, numRuns: 200 });
});
