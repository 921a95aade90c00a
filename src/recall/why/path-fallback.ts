import { join, sep } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { classifyFile } from '../../formats/file-kinds.js';
import { findMarkedChoices, findReasonedComments } from '../../formats/rationale/markers.js';
import { lineAt } from '../../formats/text.js';
import { decodeSource } from '../../formats/utf8.js';
import { isFolder, readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { shallowEnds } from '../../platform/git/revisions.js';
import type { Project } from '../../project/project.js';
import { commitsTo, type FileCommit } from '../history/file-commits.js';
import type { History } from '../history/history.js';

/** What can be said of a path that no entry governs. None of it is a ruling. */
export interface Fallback {
  /** The first source that had anything to say. */
  readonly basis: 'git_history' | 'comment' | 'none';
  readonly commits: FileCommit[];
  readonly comments: { readonly line: number; readonly quote: string }[];
}

const MOST_COMMENTS = 5;
const QUOTE_CHARACTERS = 1000;

/** Comments come along with the history: nearly every file has commits, and they would otherwise never be seen. */
export async function fallbackFor(project: Project, history: History, path: string): Promise<Fallback> {
  const logged = history.commits.length > 0 ? await commitsTo(project.root, history, path) : [];
  // Git credits every file to the commit at which a shallow clone is cut off.
  const cutOff = project.git ? shallowEnds(project.git) : [];
  const commits = logged.filter(({ commit }) => !cutOff.includes(commit));
  const comments = findComments(path, readSource(project, path));
  if (commits.length > 0) return { basis: 'git_history', commits, comments };
  return { basis: comments.length > 0 ? 'comment' : 'none', commits, comments };
}

function findComments(path: string, text: string): Fallback['comments'] {
  return [...findMarkedChoices(path, text), ...(classifyFile(path) === 'doc' ? [] : findReasonedComments(text))]
    .slice(0, MOST_COMMENTS)
    .map((found) => ({ line: findLine(text, found.text), quote: found.text.slice(0, QUOTE_CHARACTERS) }))
    .sort((one, other) => one.line - other.line);
}

/** Found by its longest line, since the first may be a bare comment sign. */
function findLine(text: string, quote: string): number {
  const lines = quote.split('\n');
  const longest = lines.reduce((best, line) => (line.length > best.length ? line : best));
  return Math.max(1, lineAt(text, Math.max(0, text.indexOf(longest))) - lines.indexOf(longest));
}

/** Empty for a folder, a binary file, or a link that leads out of the project. */
function readSource(project: Project, path: string): string {
  const absolute = join(project.root, path);
  if (!fs.existsSync(absolute) || isFolder(absolute)) return '';
  if (!fs.realpathSync(absolute).startsWith(project.root + sep)) return '';
  try {
    const bytes = readBytes(absolute, { name: path, maxBytes: LIMITS.minedFileBytes });
    const text = bytes ? decodeSource(bytes, path) : '';
    return text.includes('\0') ? '' : text.replace(/\r\n?/g, '\n');
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn({ path, message: `its comments were not read: ${error.diagnostic.message}` });
    return '';
  }
}
