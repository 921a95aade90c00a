import { basename, dirname, join, resolve, sep } from 'node:path';
import type { Diagnostic } from '../../base/diagnostics.js';
import { LIMITS } from '../../base/limits.js';
import { decodeLeniently } from '../../formats/utf8.js';
import { isFolder, readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import type { GitLayout } from '../../platform/git/layout.js';
import { git } from '../../platform/git/run.js';
import { realPath } from '../../platform/real-path.js';
import { type Project, relativePath } from '../../project/project.js';
import { HOOK_COMMANDS, runsChecks } from './hook-script.js';

/** The pre-commit script that should run our checks. */
export interface Hook {
  /** Absolute. */
  readonly path: string;
  /** Undefined when there is no such file. */
  readonly script: Buffer | undefined;
  /** Husky hands its scripts to `sh`, whatever their mode and first line. */
  readonly underHusky: boolean;
  /** False when its folder lies outside the repository, where other repositories may use it. */
  readonly isOwn: boolean;
  /** Whether the checks are in place. */
  readonly isSetUp: boolean;
  /** Why the checks may not run even then. */
  readonly caveat?: Diagnostic;
}

const LEFTHOOK_CONFIGS = ['lefthook', '.lefthook', '.config/lefthook', 'lefthook-local'].flatMap((name) =>
  ['yml', 'yaml', 'toml', 'json'].map((ending) => `${name}.${ending}`),
);

export async function findHook(project: Project, layout: GitLayout): Promise<Hook> {
  const named = (await git(['rev-parse', '--git-path', 'hooks'], { cwd: layout.top })).replace(/\n$/, '');
  const active = realPath(resolve(layout.top, named));
  const hookAt = (path: string, underHusky = false): Hook => {
    const script = readScript(project, path);
    const isOwn = [layout.top, layout.commonDir].some((folder) => isInside(realPath(folder), dirname(path)));
    const isSetUp = script !== undefined && runsChecks(project, script) && (underHusky || isExecutable(path));
    return { path, script, underHusky, isOwn, isSetUp };
  };

  const husky = huskyFolder(project, layout, active);
  if (husky !== undefined) {
    const hook = hookAt(join(husky, 'pre-commit'), true);
    if (active === join(husky, '_') && fs.existsSync(join(active, 'pre-commit'))) return hook;
    const message = 'husky is not installed in this working tree, so git does not run this hook';
    return { ...hook, caveat: { path: relativePath(project, hook.path), message, remedy: 'Run `npm install`.' } };
  }

  const hook = hookAt(join(active, 'pre-commit'));
  if (hook.isSetUp || !isExecutable(hook.path)) return withLefthookCaveat(project, hook);
  const configured = (name: string): Buffer => readScript(project, join(layout.top, name)) ?? Buffer.of();
  if (hook.script?.includes('hook-impl')) {
    // The pre-commit framework writes its script anew at each install, and always runs this one before its own hooks.
    const config = configured('.pre-commit-config.yaml').toString().replace(/#.*/g, '');
    const isListed = [/\bid"?: *["']?tiebreak-verify/, /\bid"?: *["']?tiebreak-audit/].every((id) => id.test(config));
    return isListed ? { ...hook, isSetUp: true } : hookAt(`${hook.path}.legacy`);
  }
  const isListed = isLefthook(hook) && LEFTHOOK_CONFIGS.some((name) => runsChecks(project, configured(name)));
  return isListed ? { ...hook, isSetUp: true } : withLefthookCaveat(project, hook);
}

export function isExecutable(path: string): boolean {
  return fs.existsSync(path) && (process.platform === 'win32' || (fs.statSync(path).mode & 0o100) !== 0);
}

export function readScript(project: Project, path: string): Buffer | undefined {
  return readBytes(path, { name: relativePath(project, path), maxBytes: LIMITS.gitOutputBytes });
}

function isLefthook({ script }: Hook): boolean {
  return script?.includes('call_lefthook') ?? false;
}

function withLefthookCaveat(project: Project, hook: Hook): Hook {
  if (!isLefthook(hook)) return hook;
  const message = "lefthook drops Tiebreak's lines whenever it writes this file again";
  const remedy = `Add ${HOOK_COMMANDS} to its pre-commit jobs, then run \`lefthook install\`.`;
  return { ...hook, caveat: { path: relativePath(project, hook.path), message, remedy } };
}

/** Where husky 9 keeps the scripts. In a fresh clone it has not yet told git, but will at the next install. */
function huskyFolder(project: Project, { top, commonDir }: GitLayout, active: string): string | undefined {
  if (basename(active) === '_') return dirname(active);
  if (active !== realPath(join(commonDir, 'hooks'))) return undefined;
  for (const folder of new Set([top, project.root])) {
    const manifest = decodeLeniently(readScript(project, join(folder, 'package.json')) ?? Buffer.of());
    const call = /"(?:prepare|postinstall)": *"[^"]{0,200}?\bhusky(?: install)?(?: (\.?\w[\w./-]*))?[" ]/.exec(
      manifest,
    );
    const scripts = join(folder, call?.[1] ?? '.husky');
    if (call || isFolder(scripts)) return realPath(scripts);
  }
  return undefined;
}

function isInside(folder: string, path: string): boolean {
  return path.startsWith(folder + sep);
}
