// What goes wrong for people who use the app: undoing, racing, leaving a page, a phone, a restart.
import { expect, onTestFinished, test } from 'vitest';
import { settled, startUi } from '../../../scripts/browser.mjs';
import { useSharedExample } from './app.js';

const app = useSharedExample();
const { addQuestion, button, go, open, see, tiebreak } = app;
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };

const addDecision = (rule, ...more) =>
  tiebreak('decisions', 'add', '--type', 'decision', '--category', 'x', '--rationale', 'Why', '--rule', rule, ...more)
    .id;
const show = (id) => tiebreak('decisions', 'show', id);

async function answerInWords(words) {
  await app.page.getByLabel('Or, in your words').fill(words);
  await button('Answer').click();
}

test('"S3" is taken as words, and Undo asks the same question again, with its scores and its veto', async () => {
  const options =
    '### Option A: Use Redis\n\nAdd a Redis server.\n\n### Option B: One per year\n\nReuse `src/store.js`.\n';
  const issue = addQuestion('Where do exports go?', { options });
  expect(() => tiebreak('decide', issue.id, '--decider', 'human')).toThrow();
  const page = await open(`inbox/${issue.id}`);
  await see('Vetoed:');
  await settled(page);
  const asked = await page.locator('.options').innerText();
  await answerInWords('S3');
  await see(`${issue.id}: answered.`);
  expect(issue.text()).toContain('None of the options: S3');

  await button('Undo').click();
  await see('The answer is dismissed.');
  expect(issue.text()).not.toContain('Selected');
  await go(`inbox/${issue.id}`);
  await see('Its answer was dismissed');
  await settled(page);
  expect(await page.locator('.options').innerText()).toBe(asked);

  await go(`runs/${issue.id}`);
  await see(/^Test(er)? answered$/);
  await see(/^Test(er)? dismissed it$/);
});

test('Undo and "Change outcome" are refused once the entry has changed elsewhere', async () => {
  const id = addDecision('Print receipts');
  const page = await open(`decisions/${id}`);
  await button('Record outcome').click();
  await page.getByLabel('Worked', { exact: true }).check();
  await button('Save outcome').click();
  await see('Outcome recorded.');

  await button('Change outcome').click();
  await page.getByLabel('Mixed').check();
  tiebreak('decisions', 'outcome', id, '--result', 'did_not_work', '--force');
  await button('Save outcome').click();
  await see('The entry has changed since you saw it');
  expect(show(id).outcome.result).toBe('did_not_work');
  await button('I have read it').click();
  await button('Save outcome').click();
  await button('Save outcome').waitFor({ state: 'detached' });

  tiebreak('decisions', 'promote', id);
  await button('Undo').click();
  await see(/Not undone\..*"promote"/);
  expect(show(id)).toMatchObject({ type: 'rule', enforcement: 'required', outcome: { result: 'mixed' } });
});

test('what was typed is still there after a link and Back', async () => {
  const issue = addQuestion('How are titles exported?');
  const page = await open(`inbox/${issue.id}`);
  await page.getByLabel('Reason').fill('Half a thought');
  await page.getByRole('link', { name: issue.id, exact: true }).click();
  await see('Timeline');
  await page.goBack();
  expect(await page.getByLabel('Reason').inputValue()).toBe('Half a thought');

  await go('decisions/ARCH-001');
  await button('Promote to rule').click();
  await page.getByLabel('In these paths').fill('src/**');
  await go('runs');
  await page.goBack();
  expect(await page.getByLabel('In these paths').inputValue()).toBe('src/**');
});

test('of two people who answer at once, the loser is told who won, and with what', async () => {
  const issue = addQuestion('How are shelves exported?');
  const page = await open(`inbox/${issue.id}`);
  await page.route('**/api/answer', (route) => {
    tiebreak('decide', issue.id, '--choose', 'A', '--reason', 'It is small');
    return route.continue();
  });
  await button('Choose B').click();
  await see(/Test(er)? answered on .*A\. One file\. It is small/);
  await settled(page);
  expect(await page.getByRole('alert').innerText()).toMatch(/already answered by Test(er)?: Option A: One file/);
});

test('a search with no match leaves no entry open', async () => {
  const page = await open('decisions');
  await page.locator('.entry-pane h2').waitFor();
  await page.getByLabel('Search the log').fill('zzyzx');
  await see('No entry matches');
  expect(await page.locator('.entry-pane').count()).toBe(0);
});

test('a long question and its issue are shown whole, as safe Markdown, without scores that tell nothing', async () => {
  const long = `Should ${'the yearly export of every loan '.repeat(10)}be kept for good?`;
  const more = `\n## Notes\n\n${'- a point\n'.repeat(30)}\n| Size | Years |\n| - | - |\n| <b>2 GB</b> | 9 |\n\n![chart](https://example.test/a.png) [run](javascript:alert(1))\n`;
  const issue = addQuestion(`The archive is **full**.\n\n${long}`, {
    options: '### Option A: Red\n\n### Option B: Green\n',
    more,
  });
  expect(() => tiebreak('decide', issue.id, '--decider', 'human')).toThrow();
  const page = await open(`inbox/${issue.id}`);
  await page.getByRole('heading', { name: long, exact: true }).waitFor();
  await page.locator('strong', { hasText: 'full' }).first().waitFor();
  await button('Show all').click();
  await page.getByRole('cell', { name: '<b>2 GB</b>' }).waitFor();
  expect(await page.locator('main :is(img, b, [href^=javascript], .option-scores)').count()).toBe(0);
});

test('an entry with a title is named by it in lineage and Health, whose figures add up', async () => {
  const body = 'We will keep the ledger in one place, because '.repeat(20);
  const older = addDecision(body, '--title', 'One ledger');
  const newer = addDecision(`${body} and more`, '--title', 'Two ledgers', '--supersedes', older, '--issue', 'FEAT-999');
  const page = await open(`decisions/${newer}`);
  await page.getByRole('link', { name: 'One ledger', exact: true }).waitFor();
  await go('decisions?tab=health');
  await page.getByRole('link', { name: 'Two ledgers', exact: true }).first().waitFor();
  expect(await page.locator('main').innerText()).not.toContain('keep the ledger');
  const cards = await page.locator('.card:has(.figures)').all();
  expect(cards).toHaveLength(2);
  for (const card of cards) {
    const sum = (await card.locator('dd').allInnerTexts()).reduce((total, text) => total + Number(text), 0);
    expect(await card.locator('h2').innerText()).toMatch(new RegExp(`^${sum} `));
  }
});

test('a veto names its rule by its words, and links to it', async () => {
  const flags = ['--type', 'rule', '--enforcement', 'required', '--category', 'x', '--rationale', 'Why'];
  const { id } = tiebreak('decisions', 'add', ...flags, '--rule', 'Never use microfilm');
  const issue = addQuestion('How is it archived?', { options: '### Option A: Use microfilm\n\n### Option B: Paper\n' });
  expect(() => tiebreak('decide', issue.id, '--decider', 'human')).toThrow();
  const page = await open(`inbox/${issue.id}`);
  await page.locator(`.option a[href$="${id}"]`, { hasText: 'Never use microfilm' }).first().waitFor();
  expect(await page.locator('main').innerText()).not.toContain(id);
});

test('at 390 px a long word in Precedents fits, and the message covers nothing', async () => {
  const [first, second] = [addQuestion('How are maps exported?'), addQuestion('How are atlases exported?')];
  addDecision(`Export through ${'ExportAdapterFactory'.repeat(8)}`, '--issue', second.id);
  const page = await open(`inbox/${first.id}`, PHONE);
  await button('Choose A').click();
  await button('Undo').waitFor();
  await go(`inbox/${second.id}`);
  await see('ExportAdapterFactory');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
  const [message, content] = await Promise.all([
    page.locator('.toast').boundingBox(),
    page.locator('main').boundingBox(),
  ]);
  expect(message.y + message.height).toBeLessThanOrEqual(content.y + 1);
});

test('a wrong promote form is refused by the names of its fields', async () => {
  const page = await open(`decisions/${addDecision('Stamp each book')}`);
  await button('Promote to rule').click();
  await page.getByLabel('In these paths').fill('src/**');
  await button('Promote').click();
  await see('"In these paths" says where a check applies');
  expect(await page.getByRole('alert').innerText()).not.toContain('--');
  await page.getByLabel('Forbid new lines').fill('(');
  await button('Promote').click();
  await see('"Forbid new lines that match" holds an invalid pattern');
});

test('an issue that does not exist is not found, though another has its number', async () => {
  const page = await open('runs/NOPE-1');
  await see('Issue not found');
  expect(await page.locator('main').innerText()).not.toContain('BUG-001');
});

test('after a restart a bookmark has the same port, says how to get in, and returns there', async () => {
  const start = async () => {
    const ui = await startUi(app.root, process.env, []);
    onTestFinished(ui.stop);
    return ui;
  };
  const context = await app.browser.newContext();
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const first = await start();
  await page.goto(`${first.url}#/decisions/ARCH-001`);
  await page.locator('.entry-pane h2').waitFor();
  const bookmark = page.url();
  await first.stop();

  const second = await start();
  expect(new URL(second.url).port).toBe(new URL(first.url).port);
  await page.goto('about:blank');
  await page.goto(bookmark);
  await page.getByRole('heading', { name: 'Open the link from your terminal' }).waitFor();
  const other = await context.newPage();
  await other.goto(second.url);
  for (const tab of [other, page]) {
    await tab.locator('.entry-pane h2').waitFor();
    expect(tab.url()).toBe(bookmark);
  }
});
