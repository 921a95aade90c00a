import { basename, dirname, join, relative } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { writeAtomically } from '../../platform/atomic-write.js';
import { fileError, listNames } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { type Project, relativePath } from '../../project/project.js';
import { findHook, type Hook, isExecutable, readScript } from '../git-hook/find-hook.js';
import { chainScript, HOOK_COMMANDS, isShellScript, runsChecks, withChecks } from '../git-hook/hook-script.js';
import type { Change } from './change.js';

const KEPT_SUFFIX = '.before-tiebreak';
const SUMMARY = 'verify and audit each commit';

/** Adds the checks to the pre-commit hook. Whatever ran before still runs, and whatever was switched off stays off. */
export async function planGitHook(project: Project): Promise<Change[]> {
  if (!project.git) return [];
  const hook = await findHook(project, project.git);
  if (hook.caveat) project.warn(hook.caveat);
  if (hook.isSetUp) return [];
  if (!hook.isOwn) {
    const message = 'git takes its hooks from outside this repository, so no hook was installed';
    project.warn({ path: dirname(hook.path), message, remedy: `Have its pre-commit hook run ${HOOK_COMMANDS}.` });
    return [];
  }
  const stats = fs.lstatSync(hook.path, { throwIfNoEntry: false });
  if (!stats) return [hookChange(project, hook, 'create', SUMMARY, withChecks(project, Buffer.from('#!/bin/sh\n')))];
  if (hook.script && stats.isFile()) {
    if (runsChecks(project, hook.script))
      return [hookChange(project, hook, 'update', 'make it executable', hook.script)];
    if (hook.underHusky || (isExecutable(hook.path) && isShellScript(hook.script))) {
      return [
        hookChange(project, hook, 'update', `${SUMMARY}, then go on as before`, withChecks(project, hook.script)),
      ];
    }
  }
  return [chainChange(project, hook)];
}

function hookChange(
  project: Project,
  hook: Hook,
  action: Change['action'],
  summary: string,
  script: Buffer,
  prepare?: () => void,
): Change {
  const path = relativePath(project, hook.path);
  const apply = (): void => {
    const now = readScript(project, hook.path);
    if (now?.equals(script) && isExecutable(hook.path)) return;
    if (now && !hook.script?.equals(now)) {
      throw new TiebreakError('it changed after the plan was made', { path, remedy: 'Run `tiebreak init` again.' });
    }
    try {
      prepare?.();
      const keepsMode = hook.underHusky && fs.existsSync(hook.path);
      writeAtomically(hook.path, script, path);
      if (!keepsMode) fs.chmodSync(hook.path, fs.statSync(hook.path).mode | 0o111);
    } catch (error) {
      throw fileError(error, 'write', path);
    }
  };
  return { action, path, summary, apply };
}

/**
 * A hook that cannot take our lines moves to a folder beside its own, with links to its neighbours. Hooks act on their
 * own name and find files from their own place, and this way both still work.
 */
function chainChange(project: Project, hook: Hook): Change {
  const folder = dirname(hook.path);
  const keptFolder = folder + KEPT_SUFFIX;
  const kept = join(keptFolder, basename(hook.path));
  const exists = (path: string): boolean => fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  if (exists(kept)) {
    throw new TiebreakError('an earlier hook is already kept here', {
      path: relativePath(project, kept),
      remedy: 'Remove it if it is no longer wanted, then run `tiebreak init` again.',
    });
  }
  const fate = hook.underHusky || isExecutable(hook.path) ? 'still runs' : 'stays switched off';
  const summary = `${SUMMARY}; the present hook moves to ${relativePath(project, kept)} and ${fate}`;
  const script = withChecks(project, chainScript(KEPT_SUFFIX, hook.underHusky));
  return hookChange(project, hook, 'update', summary, script, () => {
    fs.mkdirSync(keptFolder, { recursive: true });
    for (const name of listNames(folder)) {
      const link = join(keptFolder, name);
      if (link === kept || name.endsWith('.sample') || exists(link)) continue;
      fs.symlinkSync(relative(keptFolder, join(folder, name)), link);
    }
    fs.renameSync(hook.path, kept);
  });
}
