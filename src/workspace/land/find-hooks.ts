import { basename, isAbsolute, join, posix, relative, resolve } from 'node:path';
import { LIMITS } from '../../base/limits.js';
import { readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { readBlobs } from '../../platform/git/blobs.js';
import { NO_REPOSITORY, tryGit } from '../../platform/git/run.js';
import { listTree } from '../../platform/git/tree.js';
import type { Project } from '../../project/project.js';
import { fromTop, requireRepository } from '../work-git.js';

export interface Hook {
  readonly name: (typeof NAMES)[number];
  /** From the top of the repository for a hook that the base tracks, and otherwise absolute. */
  readonly path: string;
  /** The base's version of a tracked hook. */
  readonly script?: Buffer;
  /** Husky hands its scripts to `sh`, whatever their mode and first line. */
  readonly underHusky: boolean;
}

const NAMES = ['pre-commit', 'commit-msg'] as const;
const OWN_CHECKS = /^# tiebreak: checks what is staged[\s\S]*?^# tiebreak: end$/gm;

/** The hooks that a commit on top of `base` must pass. Where the repository tracks one, the base's version counts. */
export async function findHooks(project: Project, base: string): Promise<Hook[]> {
  const { top, commonDir } = requireRepository(project);
  const options = { cwd: top, env: NO_REPOSITORY };
  const configured = (await tryGit(['config', '--type=path', 'core.hooksPath'], options)).stdout.toString().trim();
  const active = configured === '' ? join(commonDir, 'hooks') : resolve(top, configured);
  const inTree = relative(top, active) || '.';
  const isInTree = configured !== '' && !isAbsolute(inTree) && !inTree.startsWith('..');
  const isHusky = isInTree && basename(active) === '_';
  // In a fresh clone husky has not yet told git of its hooks, but would at the first install.
  const husky = isHusky ? [posix.dirname(inTree)] : configured === '' ? ['.husky', fromTop(project, '.husky')] : [];
  const folders = [...new Set([...husky, ...(isInTree && !isHusky ? [inTree] : [])])];

  const wanted = folders.flatMap((folder) => NAMES.map((name) => posix.join(folder, name)));
  const tracked = wanted.length === 0 ? [] : await listTree(options, base, wanted);
  const scripts = await readBlobs(top, tracked);
  const hooks = NAMES.flatMap((name): Hook[] => {
    const committed = tracked.flatMap(({ path, mode, id }): Hook[] => {
      const underHusky = husky.includes(posix.dirname(path));
      const runs = underHusky ? project.callerEnv.HUSKY !== '0' : mode !== '100644';
      if (posix.basename(path) !== name || !runs) return [];
      return [{ name, path, underHusky, script: mode === '120000' ? undefined : scripts.get(id) }];
    });
    const path = join(active, name);
    const isLocal = !isHusky && !tracked.some((file) => join(top, file.path) === path) && isExecutable(path);
    return isLocal ? [...committed, { name, path, underHusky: false }] : committed;
  });
  return hooks.filter((hook) => !runsOnlyOurChecks(hook));
}

function isExecutable(path: string): boolean {
  if (!fs.existsSync(path)) return false;
  const stats = fs.statSync(path);
  return stats.isFile() && (stats.mode & 0o111) !== 0;
}

/** The hook that `init` writes. The work has been through those checks already. */
function runsOnlyOurChecks({ path, script }: Hook): boolean {
  const bytes = script ?? (isAbsolute(path) ? readBytes(path, { maxBytes: LIMITS.gitOutputBytes }) : undefined);
  return bytes !== undefined && bytes.toString().replace(OWN_CHECKS, '').replace(/^#.*/gm, '').trim() === '';
}
