import { isAbsolute } from 'node:path';
import { tryGit } from '../platform/git/run.js';
import { LOCAL_PATH } from '../project/config.js';
import type { Project } from '../project/project.js';

/** The files that Tiebreak reads and that belong to one person. Its caches and journals are inside `.git`. */
export const PRIVATE_PATHS: readonly string[] = [LOCAL_PATH, '.env'];

interface IgnoreRule {
  /** The file that holds it, from the top of the repository. */
  readonly source: string;
  readonly line: number;
  /** False for a rule that starts with `!`. */
  readonly ignores: boolean;
  /** Whether a clone has it too. */
  readonly shared: boolean;
}

/** The rule that git applies to a path, which need not exist. Undefined when none does, or git cannot tell. */
export async function ignoreRuleFor(project: Project, path: string): Promise<IgnoreRule | undefined> {
  if (!project.git) return undefined;
  const { stdout } = await tryGit(['check-ignore', '--no-index', '--verbose', '-z', '--stdin'], {
    cwd: project.root,
    input: `./${path}\0`,
    // This command takes plain paths, and refuses to be told so.
    env: { GIT_LITERAL_PATHSPECS: undefined },
  });
  const [source, line, pattern] = stdout.toString().split('\0');
  if (!source || !pattern) return undefined;
  const shared = !isAbsolute(source) && source.endsWith('.gitignore');
  return { source, line: Number(line), ignores: !pattern.startsWith('!'), shared };
}

export async function isTracked(project: Project, path: string): Promise<boolean> {
  return project.git !== undefined && (await tryGit(['ls-files', '--', path], { cwd: project.root })).stdout.length > 0;
}
