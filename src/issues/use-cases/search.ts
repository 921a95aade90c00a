import type { Project } from '../../project/project.js';
import type { IssueSummary } from '../issue.js';
import { readIssueText } from '../read-issue.js';
import { type IssueRow, type ListInput, rowsOf, selectIssues } from './list.js';

export interface SearchInput extends ListInput {
  /** Words that must all occur, in any letter case. */
  readonly query: string;
}

/** Issues whose id, title or text holds every word. Unless a sort is asked for, matches in the title come first. */
export async function searchIssues(project: Project, input: SearchInput): Promise<IssueRow[]> {
  const words = folded(input.query).split(/\s+/);
  const holdsAll = (text: string): boolean => words.every((word) => text.includes(word));
  const name = ({ id, title }: IssueSummary): string => folded(`${id} ${title}`);
  const found = (await selectIssues(project, input)).filter(
    (issue) => holdsAll(name(issue)) || holdsAll(`${name(issue)} ${folded(readIssueText(project, issue).text)}`),
  );
  if (input.sort === undefined) found.sort((a, b) => Number(holdsAll(name(b))) - Number(holdsAll(name(a))));
  return rowsOf(project, found, input);
}

function folded(text: string): string {
  return text.normalize('NFC').toLowerCase();
}
