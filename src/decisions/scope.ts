// Which paths an entry is about. Globs come from the log, so they run under the same time limit as patterns.

import { pathMatcher, withForwardSlashes } from '../formats/glob.js';
import { withPatternTimeout } from '../formats/pattern.js';
import { type Project, relativePath } from '../project/project.js';
import { logPaths } from './log-files.js';

const PLAIN = /^\w[\w.-]*(?:\/\w[\w.-]*)*(?:\/\*\*)?$/;

/** The paths under the `--paths` of a rule or an exception. As in `.gitignore`, `*.ts` holds at any depth. */
export function pathsUnder(globs: readonly string[], paths: readonly string[]): string[] {
  if (paths.length === 0 || globs.some((glob) => /^\.?\/?$/.test(glob.trim()) && glob.trim() !== '')) return [...paths];
  // A plain folder cannot run away, and needs neither the glob engine nor the timer's thread.
  if (globs.every((glob) => PLAIN.test(glob))) {
    const folders = globs.map((glob) => glob.replace(/\/\*\*$/, ''));
    return paths.filter((path) => folders.some((one) => path.startsWith(one) && (path[one.length] ?? '/') === '/'));
  }
  return withPatternTimeout(globs.join(','), () => {
    const matches = pathMatcher(
      globs.map(withForwardSlashes).map((glob) => (/^[^/]*\*[^/]*$/.test(glob) ? `**/${glob.trim()}` : glob)),
    );
    return paths.filter(matches);
  });
}

/** The paths that a coupling's glob names: as one of ours, or as little-loops reads it, with `*` crossing folders. */
export function coupledPaths(glob: string, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  const ours = new Set(pathsUnder([glob], paths));
  return withPatternTimeout(glob, () => {
    const theirs = fnmatchExpression(glob.trim());
    return paths.filter((path) => ours.has(path) || theirs.test(path));
  });
}

function fnmatchExpression(glob: string): RegExp {
  const source = glob.replace(/\*+|\[(!?)(\]?[^\]]*)\]|[^\w/]/g, (token, not?: string, set?: string) => {
    if (token.startsWith('*')) return '.*';
    if (token === '?') return '.';
    if (!set) return token.replace(/./gs, '\\$&');
    // Python drops a range that runs backwards, as in `[team-id]`; JavaScript refuses it.
    const members = set.replace(/(.)-(.)/gs, (range, from: string, to: string) => (from > to ? '' : range));
    return `[${not ? '^' : ''}${members.replace(/[\\\]^]/g, '\\$&')}]`;
  });
  return new RegExp(`^${source}$`, 's');
}

/** Whether an entry with these globs may be set off by a path. */
export type Reach = (path: string, globs: readonly string[]) => boolean;

/** The log and the issues quote what the rules forbid. The log is never judged; the rest only when a glob names it. */
export function reachIn(project: Project): Reach {
  const { flat, fragments } = logPaths(project);
  const folders = [relativePath(project, project.config.issues.base_dir), '.ll'];
  return (path, globs) => {
    if (path === flat || path === '.ll/ll.local.md' || path.startsWith(`${fragments}/`)) return false;
    const folder = folders.find((one) => path.startsWith(`${one}/`));
    return folder === undefined || globs.some((glob) => namesFolder(glob, folder));
  };
}

function namesFolder(glob: string, folder: string): boolean {
  return `/${glob.trim().replace(/[{},\\]/g, '/')}/`.includes(`/${folder}/`);
}
