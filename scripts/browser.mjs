// Chromium and a running `tiebreak ui`, for the screenshots, the browser tests and the bench.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { program } from './example-copy.mjs';

export const VIEWS = ['Inbox', 'Runs', 'Decisions', 'Map'];

const BROWSER_NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export function launchChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = BROWSER_NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const executablePath = process.env.CHROMIUM_PATH ?? onPath;
  if (!executablePath) throw new Error('Chromium is not on PATH. Install it, or set CHROMIUM_PATH to the program.');
  // Playwright's own flags already turn off background networking, component updates and sync.
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** Starts `tiebreak ui` on a free port, unless `port` gives other flags. Gives the address that it prints, with its token, and a way to end it. */
export async function startUi(root, env = process.env, port = ['--port', '0']) {
  const child = spawn(process.execPath, [program, '-C', root, 'ui', ...port, '--no-open'], {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const closed = once(child, 'close');
  let errors = '';
  child.stderr.on('data', (chunk) => {
    errors += chunk;
  });
  const stop = async () => {
    child.kill();
    await closed;
  };
  for await (const line of createInterface({ input: child.stdout })) {
    const url = line.match(/http:\/\/(?:127\.0\.0\.1|localhost):\d+\S*/)?.[0];
    if (!url) continue;
    child.stdout.resume();
    return { url, stop };
  }
  await closed;
  throw new Error(`tiebreak ui ended without printing its address.\n${errors}`);
}

/** Follows a view's link in the navigation, and waits until the view has its data. */
export async function openView(page, view) {
  await page
    .getByRole('navigation')
    .getByRole('link', { name: new RegExp(`^${view}`) })
    .first()
    .click();
  await settled(page);
}

/** Waits until nothing is loading and the view has stopped changing. The live-update stream keeps the network from ever being idle. */
export async function settled(page) {
  await page.locator('main').waitFor();
  let before;
  for (let attempt = 0; attempt < 100; attempt++) {
    const now = await page.locator('main').innerHTML();
    if (now === before && (await page.locator('[aria-busy="true"]').count()) === 0) return;
    before = now;
    await page.waitForTimeout(300);
  }
  throw new Error(`${page.url()} is still loading.`);
}
