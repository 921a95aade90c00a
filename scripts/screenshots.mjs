// Saves each view of `tiebreak ui` in light, in dark and at phone width. Build first.
// Usage: node scripts/screenshots.mjs FOLDER [--view NAME]... [--look light|dark|phone]... [--project DIR]
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { launchChromium, settled, startUi } from './browser.mjs';
import { copyExample, NEEDS_PERSON, runExample } from './example-copy.mjs';

const LINKS = {
  inbox: '#/inbox',
  review: '#/inbox/FEAT-002:work',
  runs: '#/runs',
  issue: '#/runs/FEAT-002',
  decisions: '#/decisions',
  health: '#/decisions?tab=health',
  map: '#/map',
};
const SCRIPTED_NIGHT = {
  workflow: { implement_host: 'command', review_host: 'command' },
  hosts: { command: { argv: [process.execPath, fileURLToPath(new URL('example-agent.mjs', import.meta.url))] } },
};
const DESKTOP = { width: 1360, height: 900 };
const LOOKS = {
  light: { viewport: DESKTOP, colorScheme: 'light' },
  dark: { viewport: DESKTOP, colorScheme: 'dark' },
  phone: { viewport: { width: 390, height: 844 }, colorScheme: 'light', isMobile: true, hasTouch: true },
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    view: { type: 'string', multiple: true, default: Object.keys(LINKS) },
    look: { type: 'string', multiple: true, default: Object.keys(LOOKS) },
    project: { type: 'string' },
  },
});
const [folder] = positionals;
const views = values.view.map((name) => name.toLowerCase());
if (!folder || !views.every((view) => view in LINKS) || !values.look.every((look) => look in LOOKS)) {
  console.error(
    `Usage: screenshots.mjs FOLDER [--view ${Object.keys(LINKS).join('|')}]... [--look ${Object.keys(LOOKS).join('|')}]... [--project DIR]`,
  );
  process.exit(2);
}

async function saveLook(browser, url, look) {
  const page = await browser.newPage({ ...LOOKS[look], reducedMotion: 'reduce' });
  page.on('pageerror', (error) => console.error(`Page error: ${error.message}`));
  page.on('console', (message) => message.type() === 'error' && console.error(`Console error: ${message.text()}`));
  await page.goto(url);
  await settled(page);
  for (const view of views) {
    await page.goto(new URL(LINKS[view], page.url()).href);
    await settled(page);
    const path = join(folder, `${view}-${look}.png`);
    await page.screenshot({ path, fullPage: true });
    console.log(path);
  }
  await page.close();
}

mkdirSync(folder, { recursive: true });
const root = values.project ?? copyExample(SCRIPTED_NIGHT);
let ui;
let browser;
try {
  if (!values.project && runExample(root, ['ignore', 'ignore', 'inherit']) !== NEEDS_PERSON) {
    throw new Error('The example did not end with a waiting question.');
  }
  ui = await startUi(root);
  browser = await launchChromium();
  for (const look of values.look) await saveLook(browser, ui.url, look);
} finally {
  await browser?.close();
  await ui?.stop();
  if (!values.project) rmSync(root, { recursive: true, force: true });
}
