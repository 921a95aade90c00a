import { join } from 'node:path';
import { errorCode, TiebreakError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { fileError } from '../platform/files.js';
import { fs } from '../platform/fs.js';
import { splitOnNul, tryGit } from '../platform/git/run.js';
import { type Project, relativePath } from './project.js';

export interface Hit {
  readonly path: string;
  /** From 1. */
  readonly line: number;
  readonly text: string;
}

const HITS_PER_FILE = 20;
const LINE_LENGTH = 400;

/** The folders that hold Tiebreak's own records. Research never looks into them. */
export function recordFolders(project: Project): string[] {
  const folders = [relativePath(project, project.config.issues.base_dir), '.ll'];
  return folders.filter((folder) => folder !== '' && !folder.startsWith('../'));
}

/** The tracked files that hold any of the terms as a whole word, from one git process. */
export async function filesHolding(project: Project, terms: readonly string[]): Promise<Set<string>> {
  const excluded = recordFolders(project).map((folder) => `:(exclude,literal)${folder}`);
  const flags = ['-l', '-z', '-I', '-F', '-w', '--no-color', '--no-full-name', '--no-recurse-submodules'];
  const { exitCode, stdout, stderr } = await tryGit(['grep', ...flags, '-f', '-', '--', '.', ...excluded], {
    cwd: project.root,
    input: terms.join('\n'),
    env: { GIT_LITERAL_PATHSPECS: undefined },
  });
  if (exitCode > 1) throw new TiebreakError(`git grep failed: ${stderr.trim()}`);
  return new Set(splitOnNul(stdout.toString()));
}

/** The size of a regular file that is reached without following any link; otherwise undefined. */
export function plainFileSize(project: Project, path: string): number | undefined {
  const absolute = join(project.root, path);
  try {
    const stats = fs.lstatSync(absolute);
    return stats.isFile() && fs.realpathSync.native(absolute) === absolute ? stats.size : undefined;
  } catch (error) {
    if (errorCode(error) !== 'ENOENT' && errorCode(error) !== 'ENOTDIR') warnUnread(project, error, path);
    return undefined;
  }
}

/** A file's text; empty for a link, a binary file, and a file too large to have been written by hand. */
export function readSource(project: Project, path: string): string {
  const size = plainFileSize(project, path);
  if (size === undefined || size > LIMITS.researchFileBytes) return '';
  try {
    const bytes = fs.readFileSync(join(project.root, path));
    return bytes.includes(0) ? '' : bytes.toString();
  } catch (error) {
    warnUnread(project, error, path);
    return '';
  }
}

/** The first lines of a file that hold the term as a whole word. */
export function hitsIn(path: string, content: string, term: string): Hit[] {
  const hits: Hit[] = [];
  let line = 1;
  let start = 0;
  let at = content.indexOf(term);
  while (at !== -1 && hits.length < HITS_PER_FILE) {
    if (/[\w$]/.test((content[at - 1] ?? '') + (content[at + term.length] ?? ''))) {
      at = content.indexOf(term, at + 1);
      continue;
    }
    let end = content.indexOf('\n', start);
    for (; end !== -1 && end < at; end = content.indexOf('\n', start)) [line, start] = [line + 1, end + 1];
    if (end === -1) end = content.length;
    hits.push({ path, line, text: content.slice(start, Math.min(end, start + LINE_LENGTH)) });
    at = content.indexOf(term, end);
  }
  return hits;
}

function warnUnread(project: Project, error: unknown, path: string): void {
  project.warn(fileError(error, 'read', path).diagnostic);
}
