import { proseLines, sectionLines } from '../../formats/markdown-lines.js';
import type { Project } from '../../project/project.js';
import type { IssueFile } from '../issue.js';
import { readIssueText } from '../read-issue.js';

/** The prose of the Summary section. */
export function summaryOf(text: string): string | null {
  return sectionLines(proseLines(text), 'summary').join('\n').trim() || null;
}

export function summaryOfFile(project: Project, file: IssueFile): string | null {
  return summaryOf(readIssueText(project, file).text);
}
