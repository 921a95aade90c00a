// A morning in the app alone: what the night left, and a verdict on each piece.
import { expect, test } from 'vitest';
import { settled } from '../../../scripts/browser.mjs';
import { answer } from '../../../src/workflow/step-commands.js';
import { DILIGENT } from '../../support/agent-project.js';
import { byIssue, job, jobs, night } from '../e2e/overnight/night.js';
import { findViolations, useBrowser } from './app.js';

const open = useBrowser();

const MARKUP = '<img src=/planted onerror=alert(1)>';
const STOP = `echo '{"stop": "unfinished", "reason": "The clock is fixed."}' > "$LL_QUESTION_FILE"`;
const GIVES_UP = `${DILIGENT}; printf '${MARKUP}\\rhidden\\n' > 'src/<b>x.txt'; ${STOP}; echo 'Half is **done**. ${MARKUP}'`;
const BREAKS_TEST = "echo 'export const sum = 3;' > src/sum.mjs";
const SUM = {
  'src/sum.mjs': 'export const sum = 2;\n',
  'test/sum.test.mjs': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sum } from '../src/sum.mjs';
test('one and one make two', () => assert.equal(sum, 2, 'the sum is off'));
`,
};

function actOn(page) {
  return {
    see: (text) => page.getByText(text).first().waitFor(),
    button: (name) => page.getByRole('button', { name, exact: true }),
    go: (link) => page.goto(new URL(`/#/${link}`, page.url()).href),
  };
}

test('held work is read, file by file and as text, and is approved only as the tree that was shown', async () => {
  const box = night(job(1), { agent: GIVES_UP, config: { project: { test_cmd: 'true' } } });
  await box.work();
  const page = await open(box);
  const { see, button, go } = actOn(page);
  await see('The agent could not finish: The clock is fixed.');
  await page.locator('strong', { hasText: 'done' }).waitFor();
  const file = page.locator('.diff-file', { hasText: 'src/<b>x.txt' });
  expect(await file.innerText()).toContain(`${MARKUP}⟨U+000D⟩hidden`);
  expect(await page.locator('.diff-file').count()).toBe(2);
  expect(await page.locator('main :is(img, b)').count()).toBe(0);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    expect.soft(await findViolations(page), colorScheme).toEqual([]);
  }

  // Another run replaces the work between the click and the server.
  const replaceWork = async (route) => {
    box.write({ 'src/other.txt': 'new\n' });
    box.git('add', 'src');
    box.git('commit', '-qm', 'Move on');
    await box.work();
    await route.continue();
  };
  await page.route('**/api/approve', replaceWork, { times: 1 });
  const refusal = page.waitForResponse('**/api/approve', { timeout: 120_000 });
  await button('Approve').click();
  expect((await refusal).ok()).toBe(false);
  await page
    .getByRole('alert')
    .getByText(/is the tree \w+, not/)
    .waitFor();
  expect(box.landed()).toEqual([]);

  await page.reload();
  await button('Approve').click();
  await see(/FEAT-001: Landed/);
  expect(box.landed()).toEqual(['FEAT-001']);

  // The diff's library is fetched for a review, and for no other page.
  await go('runs/FEAT-001');
  await page.reload();
  await see('Test approved the work');
  const hasLibrary = () =>
    page.evaluate("performance.getEntriesByType('resource').some(({ name }) => name.includes('read-diff'))");
  expect(await hasLibrary()).toBe(false);
  await page.getByRole('link', { name: 'Review the work' }).click();
  await see('Approved by Test');
  await file.waitFor();
  expect(await hasLibrary()).toBe(true);
});

test('failed, obstructed and handed-over work each show their cause and their next step', async () => {
  const agent = byIssue({ 1: BREAKS_TEST, 2: `${DILIGENT}; echo mine > "$CHECKOUT/src/FEAT-002.txt"` }, DILIGENT);
  const config = { project: { test_cmd: 'node --test' }, workflow: { max_repairs: 0, sandbox: 'off' } };
  const box = night({ ...jobs(3), ...SUM }, { agent, config });
  await box.work({ ids: ['FEAT-003'], land: 'branch' });
  await box.work({ ids: ['FEAT-001', 'FEAT-002'] });
  const page = await open(box);
  const { see, button, go } = actOn(page);
  await see('3 pieces of work need you.');

  await go('inbox/FEAT-001');
  const failing = page.locator('.review-box', { hasText: 'one and one make two' });
  expect(await failing.innerText()).toContain('the sum is off');
  await see('Retry it with a hint');
  expect(await button('Approve').count()).toBe(0);

  await go('runs');
  await page.getByRole('region', { name: 'Handed over' }).getByText('the branch tiebreak/FEAT-003').waitFor();
  await go('inbox/FEAT-003');
  await see('git merge tiebreak/FEAT-003');

  await go('runs/FEAT-002');
  await page.getByRole('link', { name: 'Open in the inbox' }).click();
  await page
    .locator('.review')
    .getByText(/src\/FEAT-002.txt.* in the way\. Commit or move/)
    .waitFor();
  await page.setViewportSize({ width: 390, height: 844 });
  await settled(page);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
});

test('work is retried with a hint, rejected, and reverted, and a landed answer is changed from its entry', async () => {
  const options = '## Proposed Solution\n\nWhich way?\n\n### Option A: Up\n\nSo.\n\n### Option B: Down\n\nSo.\n';
  const files = { ...jobs(3), ...job(4, { fields: 'decision_needed: true\n', body: options }) };
  const box = night(files, {
    agent: byIssue({ 1: GIVES_UP, 2: GIVES_UP }, DILIGENT),
    config: { project: { test_cmd: 'true' } },
  });
  await answer(await box.open(), { id: 'FEAT-004', choose: 'A' });
  await box.work();
  const page = await open(box);
  const { see, button, go } = actOn(page);
  const give = async (id, verdict, words) => {
    await go(`review/${id}`);
    await page.getByRole('heading', { name: `Job ${Number(id.slice(5))}` }).waitFor();
    await page.getByLabel('Reason or hint').fill(words);
    await button(verdict).click();
  };
  const told = (id) => page.locator('.toast', { hasText: `${id}: ` }).waitFor();

  await give('FEAT-001', 'Retry', 'Use the fake clock');
  await told('FEAT-001');

  // The page names a tree that is not the work's, as it would after a run had replaced that.
  const nameOtherTree = (route) =>
    route.continue({ postData: { ...route.request().postDataJSON(), tree: '0123456789ab' } });
  await page.route('**/api/reject', nameOtherTree, { times: 1 });
  await give('FEAT-002', 'Reject', 'Wrong layer');
  await page
    .getByRole('alert')
    .getByText(/not 0123456789ab/)
    .waitFor();
  expect(box.branches()).toContain('tiebreak/FEAT-002');
  await button('Reject').click();
  await told('FEAT-002');
  expect(box.branches()).not.toContain('tiebreak/FEAT-002');

  await give('FEAT-003', 'Reject and revert', 'It broke the desk');
  await told('FEAT-003');
  expect(box.git('ls-files', 'src')).not.toContain('FEAT-003');
  await page.locator('.timeline-step', { hasText: 'Test rejected the work' }).waitFor();

  await go('review/FEAT-004');
  await page.getByRole('link', { name: 'Up', exact: true }).click();
  await button('Change answer').click();
  await page.getByLabel('B. Down').check();
  await button('Save answer').click();
  await see(/The answer is changed\. Its work is built already, so \w+-\d+ is opened/);
  await page.getByRole('heading', { name: 'Down', exact: true }).waitFor();

  box.setAgent(DILIGENT);
  await box.work({ ids: ['FEAT-001', 'FEAT-002', 'FEAT-003'] });
  expect(['FEAT-001', 'FEAT-002', 'FEAT-003'].map(box.prompt)).toEqual(
    ['Use the fake clock', 'Wrong layer', 'It broke the desk'].map((words) => expect.stringContaining(words)),
  );
});
