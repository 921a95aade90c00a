import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium, settled, startUi } from '../../../scripts/browser.mjs';
import { copyExample, program, runExample } from '../../../scripts/example-copy.mjs';
import { sandbox } from '../../support/sandbox.js';

const OPTIONS = '### Option A: One file\n\nSmall.\n\n### Option B: One per year\n\nTidy.\n';

/** A sandbox that holds the example project, with its history. */
export function example() {
  const box = sandbox({}, { git: false });
  const copy = copyExample();
  cpSync(copy, box.root, { recursive: true });
  rmSync(copy, { recursive: true });
  return box;
}

/** The example as `npm start` leaves it, with one question waiting. */
export async function exampleAfterRun() {
  const box = example();
  expect((await box.run(['run'])).code).toBe(3);
  return box;
}

/**
 * Starts one Chromium for the file's tests, and gives a function that opens a sandbox's web app in a new page.
 * The test fails if the page throws, opens a dialog, breaks its content security policy or asks another origin for anything.
 */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  return async (box, options = {}) => {
    const ui = await startUi(box.root);
    onTestFinished(ui.stop);
    const context = await browser.newContext({
      viewport: { width: 1360, height: 900 },
      reducedMotion: 'reduce',
      ...options,
    });
    const faults = await watchForFaults(context, new URL(ui.url).origin);
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(ui.url);
    await settled(page);
    return page;
  };
}

/** One example after its run, one server and one Chromium for all of a file's tests, which each add what they need. */
export function useSharedExample() {
  let issues = 100;
  const app = {
    root: '',
    ui: undefined,
    browser: undefined,
    page: undefined,
    tiebreak: (...args) =>
      JSON.parse(String(execFileSync(process.execPath, [program, '-C', app.root, ...args, '--json']))),
    write: (path, text) => writeFileSync(join(app.root, path), text),
    see: (text) => app.page.getByText(text).first().waitFor(),
    button: (name) => app.page.getByRole('button', { name, exact: true }),
    go: (link) => app.page.goto(new URL(`/#/${link}`, app.ui.url).href),
    async open(link, options = {}) {
      const context = await app.browser.newContext(options);
      context.setDefaultTimeout(30_000);
      const faults = await watchForFaults(context, new URL(app.ui.url).origin);
      onTestFinished(async () => {
        await context.close();
        expect(faults).toEqual([]);
      });
      app.page = await context.newPage();
      await app.page.goto(`${app.ui.url}#/${link}`);
      return app.page;
    },
    addQuestion(question, { priority = 'P3', options = OPTIONS, more = '' } = {}) {
      const id = `FEAT-${++issues}`;
      const path = `.issues/features/${priority}-${id}-export.md`;
      const head = `---\nid: ${id}\nstatus: open\ndecision_needed: true\n---\n\n# ${id}: Export\n\n`;
      app.write(path, `${head}## Proposed Solution\n\n${question}\n\n${options}${more}`);
      const text = () => readFileSync(join(app.root, path), 'utf8');
      return { id, text, edit: (from, to) => app.write(path, text().replace(from, to)) };
    },
  };
  beforeAll(async () => {
    app.root = copyExample();
    execFileSync('git', ['config', 'user.name', 'Tester'], { cwd: app.root });
    runExample(app.root, 'ignore');
    [app.ui, app.browser] = await Promise.all([startUi(app.root), launchChromium()]);
  }, 120_000);
  afterAll(async () => {
    await app.browser?.close();
    await app.ui?.stop();
    rmSync(app.root, { recursive: true, force: true });
  });
  return app;
}

/** What axe finds serious on the page. */
export async function findViolations(page) {
  // Evaluated through the debugger, since the page's policy refuses a script tag.
  await page.evaluate(axe.source);
  const results = await page.evaluate('axe.run()');
  expect(results.passes.length).toBeGreaterThan(0);
  return results.violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
}

async function watchForFaults(context, origin) {
  const faults = [];
  context.on('weberror', (event) => faults.push(`threw: ${event.error().message}`));
  context.on('dialog', (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  // The policy stops an outside request before it is made, so the attempt shows only here.
  context.on('console', (message) => {
    if (/Content.Security.Policy/i.test(message.text())) faults.push(`policy: ${message.text()}`);
  });
  await context.route(
    (url) => url.origin !== origin,
    (route) => {
      faults.push(`outside request: ${route.request().url()}`);
      return route.abort();
    },
  );
  return faults;
}
