// A morning in the app alone: what the night left, and a verdict on each piece.
import { expect, test } from 'vitest';
import { settled } from '../../../scripts/browser.mjs';
import { byIssue, job, jobs, night } from '../../overnight/night.js';
import { DILIGENT } from '../../support/agent-project.js';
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
  await button('Approve').click();
  await page
    .getByRole('alert')
    .getByText(/is the tree \w+, not/)
    .waitFor();
  expect(box.landed()).toEqual([]);

  await button('I have read it').click();
  await button('Approve').click();
  await see(/FEAT-001: Landed/);
  expect(box.landed()).toEqual(['FEAT-001']);

  // The diff's library is fetched for a review, and for no other page.
  await go('runs/FEAT-001');
  await page.reload();
  await see('By Test.');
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
  await see('Merge that branch');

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
