import { expect, test } from 'vitest';
import { useSharedExample } from './app.js';

const app = useSharedExample();
const { addQuestion, button, see, tiebreak } = app;
const open = (link, options = {}) => app.open(`inbox/${link}`, options);

test('one key answers with the reason, whose digits choose nothing, and Undo asks again', async () => {
  const issue = addQuestion('How are loans exported?');
  const page = await open(issue.id);
  await see('Tidy.');
  await page.keyboard.press('r');
  await page.keyboard.type('1 file is too big\n2');
  await see(`${issue.id}: chose B.`);
  expect(issue.text()).toContain('1 file is too big');
  expect(issue.text()).not.toContain('decision_needed: true');
  await button('Undo').click();
  await see('The answer is dismissed.');
  expect(issue.text()).toContain('decision_needed: true');
});

test('a question that changes while it is open must be read again', async () => {
  const issue = addQuestion('How are fees exported?');
  const page = await open(issue.id);
  await see('Tidy.');
  issue.edit('One file', 'No file');
  await see('This has changed since you opened it.');
  expect(await button('Choose A').isDisabled()).toBe(true);
  await page.keyboard.press('1');
  await button('I have read it').click();
  await button('Choose B').click();
  await see(`${issue.id}: chose B.`);
});

test('no other question slides under the keys when the open one is answered elsewhere', async () => {
  const issue = addQuestion('How are members exported?', { priority: 'P0' });
  const page = await open('');
  await page.getByRole('heading', { name: 'How are members exported?' }).waitFor();
  tiebreak('decide', issue.id, '--choose', 'A');
  await see('This is no longer waiting');
  expect(await button('Choose A').count()).toBe(0);
});

test('markup in a question stays text, and a phone shows a question only once it is opened', async () => {
  addQuestion('Is <img src=x> or <b>this</b> shown?');
  const page = await open('', { viewport: { width: 390, height: 844 } });
  const link = page.getByRole('link', { name: /^Is <img src=x> or <b>this<\/b> shown/ });
  await link.waitFor();
  expect(await page.locator('article').count()).toBe(0);
  await link.click();
  await button('Choose A').waitFor();
  expect(await page.locator('main img, main b').count()).toBe(0);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
});

test('a proposal is confirmed with a key, and that is undone', async () => {
  const [{ id }] = tiebreak('inbox').proposals;
  const page = await open(id);
  await see('It binds nothing until you confirm it.');
  await page.keyboard.press('y');
  await see('Confirmed. It now binds.');
  expect(tiebreak('inbox').proposals.map((proposal) => proposal.id)).not.toContain(id);
  await button('Undo').click();
  await see('Undone.');
  expect(tiebreak('inbox').proposals.map((proposal) => proposal.id)).toContain(id);
});

test('dismissing a provisional choice puts its question in the inbox', async () => {
  const page = await open('');
  await page.getByRole('link', { name: /FEAT-002 · builtin/ }).click();
  await button('Dismiss').click();
  await page.locator('a[href="#/inbox/FEAT-002%3Aq1"]').waitFor();
  expect(tiebreak('inbox').questions.map(({ id }) => id)).toContain('FEAT-002');
});

test('a claim is corrected, and comes back on Undo', async () => {
  const page = await open('');
  const claim = page.getByRole('link', { name: /^Fee Report depends on Record Store/ });
  await claim.click();
  await page.getByText('Correct it').click();
  await page.getByLabel('predicate').fill('reads from');
  await button('Save the correction').click();
  await see('Corrected: Fee Report reads from Record Store.');
  await claim.waitFor({ state: 'detached' });
  await button('Undo').click();
  await claim.waitFor();
  expect(await claim.count()).toBe(1);
});
