import { expect, test } from 'vitest';
import { generateDecisions } from '../../src/capture/distill/generate.js';
import { readSelections } from '../../src/capture/distill/selections.js';
import { addDerivedEntries } from '../../src/decisions/add-entry.js';
import { readSoundLog } from '../../src/decisions/read-log.js';
import { compactLog } from '../../src/decisions/use-cases/compact.js';
import { sandbox } from '../support/sandbox.js';

const issue = (body = '', fields = 'status: done\ncompleted_at: 2026-03-04T05:06:07Z') =>
  `---\n${fields}\n---\n\n# Keep sessions\n\n${body}\n`;
const options = (callout) =>
  `## Proposed Solution\n\n### Option A: Redis\n\nA server.\n\n### Option B: Signed cookies (Recommended)\n\n> **Selected:** ${callout}\n\nNo server.\n`;
const FILES = {
  '.issues/features/P2-FEAT-001-a.md': issue(options('Option B — nothing more\n> to operate')),
  '.issues/bugs/P1-BUG-002-b.md': issue('', 'status: done\ncompleted_at: last week'),
  '.issues/bugs/P1-BUG-003-c.md': issue('', 'status: open'),
  '.issues/bugs/P1-BUG-004-d.md': issue('', 'status: cancelled'),
};
const project = (more = {}) => sandbox({ ...FILES, ...more }, { git: false });
const fragments = (box) => Object.entries(box.snapshot()).filter(([path]) => path.includes('decisions.d/'));

test('each finished issue gets one decision, with the real choice where there is one', async () => {
  const opened = await project().open();
  expect((await generateDecisions(opened)).added).toMatchObject([
    { id: 'DEC-BUG-002', rule: '', rationale: 'Keep sessions', timestamp: '', labels: ['P1', 'bug'] },
    {
      ...{ id: 'DEC-FEAT-001', type: 'decision', category: 'feat', issue: 'FEAT-001' },
      ...{ rule: 'Signed cookies', rationale: 'nothing more to operate', alternatives_rejected: 'Redis' },
      timestamp: '2026-03-04T05:06:07Z',
    },
  ]);
  await compactLog(opened, {});
  expect(await generateDecisions(opened)).toMatchObject({ added: [], skipped: 2 });
});

test('two checkouts write the same files, however the issue was saved, and racing calls write each once', async () => {
  const path = '.issues/features/P2-FEAT-001-a.md';
  const one = project();
  const other = project({ [path]: Buffer.from(`\ufeff${FILES[path].replaceAll('\n', '\r\n')}`) });
  const reports = await Promise.all([one, one, other].map(async (box) => generateDecisions(await box.open())));
  expect(reports.flatMap(({ added }) => added)).toHaveLength(4);
  expect(fragments(one)).toHaveLength(2);
  expect(fragments(other)).toEqual(fragments(one));
});

test('a decision that names the issue counts in any spelling, and a rule does not', async () => {
  const box = project({
    '.ll/decisions.d/a.json': { id: 'a', type: 'decision', rule: 'x', issue: 'feat-1' },
    '.ll/decisions.d/b.json': { id: 'b', type: 'rule', rule: 'y', issue: 'BUG-002' },
  });
  expect((await generateDecisions(await box.open())).added.map(({ id }) => id)).toEqual(['DEC-BUG-002']);
});

test('auto_generate limits the types, an unknown one is named, and a dry run writes nothing', async () => {
  const box = project({ '.ll/ll-config.json': { decisions: { auto_generate: ['feat', 'STORY'] } } });
  const { added } = await generateDecisions(await box.open(), { dryRun: true });
  expect(added.map(({ id }) => id)).toEqual(['DEC-FEAT-001']);
  expect(box.warnings).toMatchObject([{ message: expect.stringContaining('"STORY"') }]);
  expect(fragments(box)).toEqual([]);
});

test('a broken log is refused', async () => {
  const box = project({ '.ll/decisions.d/a.json': '{' });
  await expect(generateDecisions(await box.open())).rejects.toThrow('a.json');
});

test.each([
  [options('Option B (cookies) — less to run'), 'Signed cookies', 'less to run'],
  [options('Option B — Signed cookies — less to run'), 'Signed cookies', 'less to run'],
  [options('Option B: Signed cookies, because it is less to run'), 'Signed cookies', 'because it is less to run'],
  [
    `${options('Option B')}\n### Decision Rationale\n\n**Reasoning**: Less\nto run.\n\nMore.`,
    'Signed cookies',
    'Less to run.',
  ],
  ['> **Selected:** Option 3 — Polling — simplest', 'Polling', 'simplest'],
  ['> **Selected:** Use `a - b` — it exists', 'Use `a - b`', 'it exists'],
])('callout %# gives its choice and reason', (text, choice, reason) => {
  expect(readSelections(text)).toMatchObject([{ choice, reason }]);
});

test('a placeholder or an example is no choice', () => {
  expect(readSelections(`${options('TBD')}\n\`\`\`\n> **Selected:** Option A — x\n\`\`\`\n`)).toEqual([]);
});

test.each([
  [{ check: { command: 'true' } }, 'only a person'],
  [{ supersedes: 'nothing' }, 'not in the log'],
  [{ id: 'two words' }, 'hard to type'],
])('one refused draft keeps a whole batch out: %j', async (fault, message) => {
  const opened = await project().open();
  const drafts = [
    { key: 'one', type: 'rule', rule: 'Fine' },
    { key: 'two', type: 'rule', rule: 'Not fine', ...fault },
  ];
  await expect(addDerivedEntries(opened, drafts)).rejects.toThrow(message);
  expect((await readSoundLog(opened)).entries).toEqual([]);
});
