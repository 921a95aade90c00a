import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from '../../scripts/build.mjs';

export async function setup() {
  await build();
  // Worktrees and clean rooms lie outside each test's project. This keeps them out of the developer's own folders.
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tb-')));
  Object.assign(process.env, { TMPDIR: join(folder, 't'), XDG_STATE_HOME: join(folder, 'state') });
  mkdirSync(join(folder, 't'));
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
