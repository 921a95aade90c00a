import { expect, test } from 'vitest';
import { openView } from '../../../scripts/browser.mjs';
import { LAYERED } from '../../graph/code-fixture.js';
import { entry } from '../../graph/compile/fixture.js';
import { sandbox } from '../../support/sandbox.js';
import { useBrowser } from './app.js';

const open = useBrowser();

test('the Map of a project with no records shows its code, a violation, and what a switch would drop', async () => {
  const adr = entry('sql', {
    title: 'Queries',
    rule: 'We write plain SQL',
    options: [{ label: '1', title: 'An ORM' }],
  });
  const box = sandbox({ ...LAYERED, ...adr });
  box.commit();
  const page = await open(box);
  await openView(page, 'Map');
  const drawing = page.getByRole('region', { name: 'Map of the code' });
  const part = (name) => drawing.getByRole('button', { name });
  const tops = [];
  for (const name of [/^web/, /^billing/, /^store.*1 violation$/, /^base/])
    tops.push((await part(name).boundingBox()).y);
  expect(tops).toEqual([...new Set(tops)].sort((a, b) => a - b));
  expect(await drawing.locator('.diagram-edge[data-tone="violation"]').count()).toBe(1);

  await part(/^store/).click();
  await page.getByRole('heading', { name: 'Governed by' }).waitFor();
  expect(await page.locator('.code-panel').innerText()).toMatch(
    /src\/store\/report.ts:2[\s\S]*never imports the web layer/,
  );

  expect(await page.getByRole('radio', { name: /We write plain SQL.*accepted/ }).isChecked()).toBe(true);
  expect(await page.getByText('Not decided').count()).toBe(0);
  await page.getByRole('radio', { name: /curl.*Vetoed: breaks required rule no-shell/ }).waitFor();
  await page.getByRole('radio', { name: /undici/ }).check();
  await part(/^billing.*affected$/).waitFor();
  expect(await part(/affected$/).count()).toBe(2);
  await page.getByText('imported by 8 files in src/billing, 1 file in src/store').waitFor();

  await page.getByRole('link', { name: 'Open the folder' }).click();
  await part(/^report.ts.*1 violation, affected$/).waitFor();
  await page.setViewportSize({ width: 390, height: 800 });
  await page.waitForFunction(() => document.documentElement.scrollWidth <= 390);
  expect(box.git('status', '--porcelain')).toBe('');
});
