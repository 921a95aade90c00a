import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { homedir, networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { sandbox } from '../../support/sandbox.js';
import { wireModel } from './wire-model.js';

export const KEY = 'scripted-key-0123456789';
export const ID = 'FEAT-001';
export const ISSUE = `.issues/features/P2-${ID}-greet-a-member.md`;

const FILES = {
  'src/names.js': "exports.fullName = ({ first, last }) => first + ' ' + last;\n",
  'check.js': "require('node:assert').equal(require('./src/greet.js').greet('Ada'), 'Hello, Ada');\n",
  'names.test.js': "require('node:test')('names', () => require('./src/names.js').fullName({}));\n",
  [ISSUE]: `---
id: ${ID}
title: Greet a member
status: open
---

# ${ID}: Greet a member

## Summary

The desk wants a greeting beside the name that \`src/names.js\` gives.

## Expected Behavior

\`greet('Ada')\` gives \`Hello, Ada\`.

## Acceptance Criteria

- [ ] A test shows that \`greet\` greets by name.
`,
};

/**
 * A repository with one issue, whose host is the driver's real CLI, talking to a model that follows `script`.
 * `driver.setUp({ url, key })` gives `{ env, home, settings }`: variables, files for the scratch home, and `hosts.NAME`.
 */
export async function hostProject(driver, script, { files = {}, config = {}, settings = {}, env: more = {} } = {}) {
  requireIsolation(driver);
  const model = await wireModel(driver, script);
  const given = driver.setUp({ url: model.url, key: KEY });
  const env = { HOME: scratchHome(given.home ?? {}), ...given.env, ...more };
  const box = sandbox({
    '.ll/ll-config.json': {
      project: { test_cmd: 'node --test' },
      ...config,
      workflow: { host: driver.name, sandbox: process.env.HOST_SANDBOX, ...config.workflow },
      hosts: { [driver.name]: { ...given.settings, ...settings } },
    },
    ...FILES,
    ...files,
  });
  return Object.assign(box, {
    env,
    requests: model.requests,
    tiebreak: (...args) => box.run([...args, '--json'], { env }),
    has: (path) => existsSync(box.path(path)),
    /** The issue's worktree, once the run has made it. */
    worktree: () => [...box.git('worktree', 'list', '--porcelain').matchAll(/^worktree (.*)$/gm)][1]?.[1],
  });
}

function requireIsolation({ program }) {
  const offline = Object.values(networkInterfaces()).every((addresses) => addresses.every(({ internal }) => internal));
  if (!offline || !process.env.HOST_BIN || !existsSync(join(process.env.HOST_BIN, program))) {
    throw new Error('These tests run only through `npm run test:hosts`, which installs and isolates the CLIs.');
  }
}

function scratchHome(files) {
  const home = mkdtempSync(join(homedir(), 'home-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return home;
}
