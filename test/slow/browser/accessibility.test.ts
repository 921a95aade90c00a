import { expect, test } from 'vitest';
import { openView, settled, VIEWS } from '../../../scripts/browser.mjs';
import { sandbox } from '../../support/sandbox.js';
import { exampleAfterRun, findViolations, useBrowser } from './app.js';

const open = useBrowser();

const INNER_PAGES = [
  '#/runs/FEAT-003',
  '#/runs?tab=history',
  '#/decisions/ARCH-001',
  '#/decisions?tab=health',
  '#/map/reminder-job?select=ARCH-003=B',
];

async function expectAccessible(page, place) {
  await settled(page);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    expect.soft(await findViolations(page), `${place}, ${colorScheme}`).toEqual([]);
  }
}

test('axe finds no serious violation in any view, light or dark', async () => {
  const page = await open(await exampleAfterRun());
  for (const view of VIEWS) {
    await openView(page, view);
    await expectAccessible(page, view);
  }
});

test('nor in the pages within the views', async () => {
  const page = await open(await exampleAfterRun());
  const items = await page.locator('.inbox-list a').evaluateAll((links) => links.map((link) => link.hash));
  expect(items.length).toBeGreaterThan(3);
  for (const link of [...items.slice(1), ...INNER_PAGES]) {
    await page.goto(new URL(link, page.url()).href);
    await expectAccessible(page, link);
    expect(await page.locator('main [role="alert"]').allInnerTexts(), link).toEqual([]);
  }
});

test('nor in the views of an empty project', async () => {
  const page = await open(sandbox({ '.ll/ll-config.json': {} }));
  for (const view of VIEWS) {
    await openView(page, view);
    await expectAccessible(page, view);
  }
});

test('at phone width, no view scrolls sideways or has a serious violation', async () => {
  const page = await open(await exampleAfterRun(), { viewport: { width: 390, height: 844 } });
  for (const view of VIEWS) {
    await openView(page, view);
    expect.soft(await page.evaluate('document.documentElement.scrollWidth'), view).toBeLessThanOrEqual(390);
    expect.soft(await findViolations(page), view).toEqual([]);
  }
});
