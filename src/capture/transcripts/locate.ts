import { homedir } from 'node:os';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isFolder } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { findGitLayout } from '../../platform/git/layout.js';
import { git } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';

// Claude Code cuts a longer folder name here, and adds a hash.
const SLUG_CHARACTERS = 200;

/** A repository's own `.env` file has no say in where transcripts are looked for. */
export function findHome({ callerEnv }: Project): string {
  return callerEnv.HOME || callerEnv.USERPROFILE || homedir();
}

/** The project's root in each worktree of its repository. */
export async function listRoots({ root, git: layout }: Project): Promise<string[]> {
  if (!layout) return [root];
  const listing = await git(['worktree', 'list', '--porcelain'], { cwd: root });
  const tops = [...listing.matchAll(/^worktree (.+)$/gm)].map(([, top = '']) => top);
  return [...new Set([root, ...tops.map((top) => resolve(top, relative(layout.top, root)))])];
}

/** Says whether an agent's working directory is in the project, and not in another repository inside it. */
export function projectTest(project: Project, roots: readonly string[]): (cwd: string) => boolean {
  const isInside = (cwd: string): boolean => {
    if (!isAbsolute(cwd)) return false;
    const folder = isFolder(cwd) ? fs.realpathSync(cwd) : resolve(cwd);
    if (!roots.some((root) => `${folder}${sep}`.startsWith(`${root}${sep}`))) return false;
    const top = findGitLayout(folder)?.top;
    return (
      top === undefined || top === project.git?.top || roots.some((root) => `${root}${sep}`.startsWith(`${top}${sep}`))
    );
  };
  const known = new Map<string, boolean>();
  return (cwd) => {
    const answer = known.get(cwd) ?? isInside(cwd);
    known.set(cwd, answer);
    return answer;
  };
}

/** Where the agents keep transcripts that may be this project's. Claude Code names each folder after a directory. */
export function agentFolders(project: Project, roots: readonly string[]): string[] {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME } = project.callerEnv;
  const claude = join(CLAUDE_CONFIG_DIR || join(findHome(project), '.claude'), 'projects');
  const codex = CODEX_HOME || join(findHome(project), '.codex');
  const slugs = roots.map((root) => root.replace(/[^a-zA-Z0-9]/g, '-').slice(0, SLUG_CHARACTERS));
  const names = (isFolder(claude) ? fs.readdirSync(claude) : []).filter((name) =>
    slugs.some((slug) => name.startsWith(slug)),
  );
  return [...names.map((name) => join(claude, name)), join(codex, 'sessions'), join(codex, 'archived_sessions')].filter(
    (folder) => isFolder(folder),
  );
}

/** Every transcript below a folder, compressed ones too. A subagent talks to no person. */
export function listTranscripts(folder: string): string[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === 'subagents' ? [] : listTranscripts(path);
    return (entry.isFile() || entry.isSymbolicLink()) && /\.jsonl(?:\.zst)?$/i.test(entry.name) ? [path] : [];
  });
}
