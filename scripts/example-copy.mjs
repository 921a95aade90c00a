import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const NEEDS_PERSON = 3;
export const program = fileURLToPath(new URL('../dist/tiebreak.js', import.meta.url));

/** Copies the example project into a new git repository, and gives its path. `settings` are added to its config. */
export function copyExample(settings) {
  const copy = mkdtempSync(join(tmpdir(), 'tiebreak-example-'));
  cpSync(new URL('../examples/lending-library', import.meta.url), copy, { recursive: true });
  const git = (...args) => execFileSync('git', args, { cwd: copy, stdio: 'pipe' });
  const config = join(copy, '.ll/ll-config.json');
  if (settings)
    writeFileSync(config, `${JSON.stringify({ ...JSON.parse(readFileSync(config)), ...settings }, null, 2)}\n`);
  git('init');
  // Whatever the user's own settings say, the copy's commits need no name, key or hook of theirs.
  git('config', 'user.name', 'Tiebreak example');
  git('config', 'user.email', 'example@example.com');
  git('config', 'commit.gpgsign', 'false');
  git('config', 'core.hooksPath', join(copy, '.git/hooks'));
  const commit = (message, date) =>
    execFileSync('git', ['commit', '--no-verify', '-m', message], {
      cwd: copy,
      stdio: 'pipe',
      env: { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
    });
  // An entry goes stale when its files change after it. So the code is older than the log, but for one file.
  git('add', '--all', '--', '.', ':!src/reminders.js');
  commit('Start the example', '2026-01-05T09:00:00Z');
  git('add', '--all');
  commit('Remind members of books that are due', '2026-05-04T09:00:00Z');
  return copy;
}

/** Runs the copy's backlog, and gives the exit code. */
export function runExample(copy, stdio) {
  // The host is named so that LL_HOST_CLI cannot make the example cost anything.
  return spawnSync(process.execPath, [program, '-C', copy, 'run', '--host', 'builtin'], { stdio }).status;
}
