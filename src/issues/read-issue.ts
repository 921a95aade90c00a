import { TiebreakError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { decodeText, isUtf16 } from '../formats/utf8.js';
import type { Cache } from '../platform/cache.js';
import { readBytes } from '../platform/files.js';
import { pathToRead } from '../project/links.js';
import type { Project } from '../project/project.js';
import type { Issue, IssueFile } from './issue.js';
import { findIssueFile } from './issue-files.js';
import { parseIssue } from './parse-issue.js';

/** Reads an issue as it is on disk now. Throws if it is unknown, unreadable or shares its id. */
export async function readIssue(project: Project, idAsTyped: string): Promise<Issue> {
  const issue = await readIssueFile(project, findIssueFile(project, idAsTyped), project.cache);
  for (const warning of issue.warnings) project.warn(warning);
  return issue;
}

export function readIssueFile(project: Project, file: IssueFile, cache?: Cache): Promise<Issue> {
  return parseIssue(file, project.drafts?.get(file.path) ?? readIssueText(project, file).text, cache);
}

export function readIssueText(project: Project, { path }: IssueFile): { text: string; bytes: Buffer } {
  const bytes = readBytes(pathToRead(project, path), { name: path, maxBytes: LIMITS.issueBytes });
  if (!bytes) throw new TiebreakError('it is gone, or is a link to nothing', { path, remedy: 'Restore or remove it.' });
  if (!isUtf16(bytes) && isBinary(bytes.toString('utf8', 0, 512))) {
    throw new TiebreakError('it is not text', { path, remedy: 'Restore it from git.' });
  }
  return { text: decodeText(bytes, path), bytes };
}

/** Pasted terminal output may hold a stray control character; a damaged file starts with them. */
function isBinary(start: string): boolean {
  const controls = start.match(/[^\P{Cc}\t\n\r\f]/gu)?.length ?? 0;
  return controls * 20 > start.length && !/^\s*---\s/.test(start);
}
