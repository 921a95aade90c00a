import { expect, test } from 'vitest';
import { readLog } from '../../src/decisions/read-log.js';
import { pathsUnder } from '../../src/decisions/scope.js';
import { daysIn } from '../../src/formats/dates.js';
import { findSection, readOutline } from '../../src/formats/markdown.js';
import { loadBacklog } from '../../src/issues/backlog.js';
import { findIssueFile } from '../../src/issues/issue-files.js';
import { readLabel, readTitle } from '../../src/issues/questions/labels.js';
import { verify } from '../../src/rules/verify/verify.js';
import { sandbox } from '../support/sandbox.js';

const issue = (keys) => `---\n${keys}\n---\n# BUG-1: Fees\n`;

async function backlogOf(files) {
  const box = sandbox(files, { git: false });
  const project = await box.open();
  return { project, warnings: box.warnings, ...(await loadBacklog(project)) };
}

test.each([
  ['2026/3/4', ['2026-03-04']],
  ['2026–03–04', ['2026-03-04']],
  ['２０２６年３月４日', ['2026-03-04']],
  ['2026년 3월 4일', ['2026-03-04']],
  ['4. März 2026', ['2026-03-04']],
  ['1er août 2026', ['2026-08-01']],
  ['4 марта 2026', ['2026-03-04']],
  ['10:30, Sept 4th, 2026', ['2026-09-04']],
  ['Marketing, 4 Nov 2026', ['2026-11-04']],
  ['04.03.2026', ['2026-03-04']],
  ['03/14/2026', ['2026-03-14']],
  ['04/03/2026', ['2026-03-04', '2026-04-03']],
  ['Decided in 2026', []],
  ['2026-02-30', []],
])('the date %s can mean %j', (written, days) => expect(daysIn(written)).toEqual(days));

test("an issue's dates are given in ISO 8601, and one that can mean two days is named", async () => {
  const { issues, warnings } = await backlogOf({
    '.issues/bugs/P1-BUG-1-a.md': issue('discovered_date: March 4, 2026'),
    '.issues/bugs/P1-BUG-2-b.md': issue('discovered_date: 04/03/2026'),
  });
  expect(issues.map(({ discoveredDate }) => discoveredDate)).toEqual(['2026-03-04', '04/03/2026']);
  expect(warnings).toMatchObject([{ path: '.issues/bugs/P1-BUG-2-b.md', remedy: 'Write 2026-03-04 or 2026-04-03.' }]);
});

test('scores, ids and headings are read as word processors leave them', async () => {
  const keys = 'confidence_score: 90%\noutcome_confidence: 80.0\ndepends_on: BUG–7';
  const text = `---\n${keys}\n---\n#\u00a0BUG-1: Fees\n\n##\u00a0Blocked\u00a0By\n\n- FEAT‑2\n`;
  const { issues } = await backlogOf({ '.issues/bugs/P1-BUG-1-a.md': text });
  expect(issues).toMatchObject([
    { title: 'Fees', confidence: 90, outcome: 80, dependsOn: ['BUG-7'], blockedBy: ['FEAT-2'] },
  ]);
  expect(findSection(readOutline(text), 'Blocked By')?.start).toBe(7);
});

test('a full-width colon ends the label of an option', () => {
  const { separated, rest } = readLabel('Option A：缓存');
  expect([separated, readTitle(rest, false)]).toEqual([true, '缓存']);
});

test('folders are found in any letter case, and a file with the wrong ending is named', async () => {
  const { project, issues, warnings } = await backlogOf({
    '.issues/Bugs/P1-BUG-1-a.md': issue('status: open'),
    '.issues/COMPLETED/P1-BUG-2-b.md': issue('status: open'),
    '.issues/Bugs/P1-BUG-3-c.md.txt': issue('status: open'),
  });
  expect(issues.map(({ id, status }) => `${id} ${status}`)).toEqual(['BUG-1 open', 'BUG-2 done']);
  expect(findIssueFile(project, '1').path).toBe('.issues/Bugs/P1-BUG-1-a.md');
  expect(warnings).toMatchObject([{ path: '.issues/Bugs/P1-BUG-3-c.md.txt', message: 'its name does not end in .md' }]);
});

test('a folder in the config may be typed with backslashes', async () => {
  const { issues } = await backlogOf({
    '.ll/ll-config.json': { issues: { base_dir: 'my docs\\issues' } },
    'my docs/issues/bugs/P1-BUG-1-a.md': issue('status: open'),
  });
  expect(issues.map(({ path }) => path)).toEqual(['my docs/issues/bugs/P1-BUG-1-a.md']);
});

test.each([
  ['src\\db\\*.ts', 'src/db/a.ts'],
  ['.\\src\\db\\', 'src/db/a.ts'],
  ['app/\\[id\\]/*.ts', 'app/[id]/a.ts'],
  ['cafe\u0301/*.ts', 'caf\u00e9/a.ts'],
  ['caf\u00e9/*.ts', 'cafe\u0301/a.ts'],
])('the glob %s covers %s', (glob, path) => expect(pathsUnder([glob], [path, 'src/a.ts'])).toEqual([path]));

test.each([
  ['---\nworkflow:\n  decider: human\n\n# Notes\n', /never closed/],
  ['---\nworkflow:\n\u00a0\u00a0decider: human\n---\n', /no-break/],
])('personal settings are never dropped in silence: %j', async (text, cause) => {
  await expect(sandbox({ '.ll/ll.local.md': text }, { git: false }).open()).rejects.toThrow(cause);
});

test.each([
  ['entries:\n- id:\u00a0R-1\n  rule: x\n', /no-break/],
  ['entries:\n- id: R-1\n\trule: x\n', /Tabs/],
])('a space that cannot be seen is named in the log: %j', async (text, cause) => {
  const log = await readLog(await sandbox({ '.ll/decisions.yaml': text }, { git: false }).open());
  expect(log.faults[0].message).toMatch(cause);
});

test('verify warns of a key in the wrong letter case', async () => {
  const box = sandbox(
    { '.ll/decisions.yaml': '- id: R-1\n  rule: x\n  Enforcement: required\n  Owner: me\n' },
    { git: false },
  );
  const { warnings } = await verify(await box.open());
  expect(warnings).toMatchObject([{ level: 'warning', kind: 'key', remedy: 'Write it as enforcement.' }]);
});

test.each(['.ll/decisions.yml', '.ll/decisions.yaml.txt'])('a log saved as %s is named', async (path) => {
  const box = sandbox({ [path]: '- id: R-1\n' }, { git: false });
  await readLog(await box.open());
  expect(box.warnings).toMatchObject([{ path, remedy: 'Rename it.' }]);
});
