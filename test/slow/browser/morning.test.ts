import { expect, test } from 'vitest';
import { openView, settled } from '../../../scripts/browser.mjs';
import { example, exampleAfterRun, useBrowser } from './app.js';

const open = useBrowser();
const ISSUE = '.issues/features/P2-FEAT-003-deal-with-members-who-owe-fees.md';

const card = (page, column) => page.getByRole('region', { name: column, exact: true }).getByText('FEAT-003');
const node = (page, name) => page.getByRole('button', { name });

test('a question answered by keyboard while `run --watch` goes on lets its issue move on', async () => {
  const box = example();
  const inbox = await open(box);
  const board = await inbox.context().newPage();
  await board.goto(inbox.url());
  await openView(board, 'Runs');

  // Both pages are open before the run starts and are never reloaded, so all that they show comes live.
  const runner = box.start(['run', '--watch', '--json']);
  await card(board, 'Waiting').waitFor();
  await inbox.getByRole('link', { name: /What should happen when a member owes/ }).click();
  await inbox
    .getByText(/The member may borrow, but for one week/)
    .first()
    .waitFor();
  await inbox.getByRole('link', { name: /On the map.*option B/ }).waitFor();
  await settled(inbox);

  await inbox.keyboard.press('r');
  await inbox.keyboard.type('Keeps people reading');
  await inbox.keyboard.press('Enter');
  await inbox.keyboard.press('2');

  await card(board, 'Ready').waitFor();
  await inbox.getByText('No question is waiting.').waitFor();
  expect(await card(board, 'Waiting').count()).toBe(0);
  expect(runner.child.exitCode).toBeNull();
  await box.run(['stop']);
  expect((await runner.done).json.issues.map(({ result }) => result)).toEqual(['ready', 'ready', 'ready']);
  const log = await box.run(['decisions', 'list', '--json']);
  expect(log.json.find(({ issue }) => issue === 'FEAT-003')).toMatchObject({
    selected: 'B',
    rationale: expect.stringContaining('Keeps people reading'),
    decided_by: { kind: 'person' },
  });
});

test('an answer to a question that has changed meanwhile is refused', async () => {
  const box = await exampleAfterRun();
  const page = await open(box);
  // The edit comes between the click and the server, where no live update can show it first.
  await page.route('**/api/answer', (route) => {
    box.write({ [ISSUE]: box.read(ISSUE).replace('Option B: Shorten new loans', 'Option B: Close the account') });
    return route.continue();
  });
  const reply = page.waitForResponse('**/api/answer');
  await page.getByRole('button', { name: /^Choose B/ }).click();

  expect((await reply).status()).toBe(409);
  await page.getByRole('heading', { name: /Close the account/ }).waitFor();
  await page
    .getByText(/changed/)
    .first()
    .waitFor();
  expect(box.read(ISSUE)).toContain('decision_needed: true');
});

test('flipping a what-if marks what it adds, removes and affects, has a link, and writes nothing', async () => {
  const box = await exampleAfterRun();
  const before = box.snapshot();
  const page = await open(box);
  await openView(page, 'Map');
  expect([await node(page, /^Mail Relay/).count(), await node(page, /^SMS Gateway/).count()]).toEqual([1, 0]);

  await page.getByRole('radio', { name: 'Text messages' }).check();
  await node(page, /^SMS Gateway.*added$/).waitFor();
  await node(page, /^Mail Relay.*removed$/).waitFor();
  await node(page, /^Reminder Job.*affected$/).waitFor();
  const colours = await Promise.all(
    [/^SMS Gateway/, /^Mail Relay/, /^Reminder Job/, /^USB Drive/].map((name) =>
      node(page, name)
        .locator('.diagram-box')
        .evaluate((shape) => getComputedStyle(shape).stroke),
    ),
  );
  expect(new Set(colours).size).toBe(4);

  await page.reload();
  await node(page, /^SMS Gateway.*added$/).waitFor();
  await page.getByRole('radio', { name: /^Email/ }).check();
  await node(page, /^SMS Gateway/).waitFor({ state: 'detached' });
  expect(box.snapshot()).toEqual(before);
});

test('a claim is confirmed with one key, by adding a record', async () => {
  const box = await exampleAfterRun();
  const before = box.snapshot();
  const page = await open(box);
  const claim = page.getByRole('link', { name: /^Fee Report.*Record Store/ });
  await claim.click();
  await page.getByText('no branch has seen it run').waitFor();
  await settled(page);
  await page.keyboard.press('y');

  await claim.waitFor({ state: 'detached' });
  const after = box.snapshot();
  expect(after).toMatchObject(before);
  const added = Object.keys(after).filter((path) => !(path in before));
  expect(added.map((path) => JSON.parse(after[path]))).toMatchObject([
    { epistemic_state: 'confirmed', reviews: 'fee-report-reads-records' },
  ]);
});
