import { TiebreakError } from '../../base/errors.js';
import type { Log } from '../../decisions/index.js';
import { activeEntries, type Entry, listLinks, summarizeEntry } from '../../decisions/index.js';
import type { Backlog } from '../../issues/index.js';
import { findDependants, type IssueSummary, idKey, isActive, readIssueText } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import type { Choice } from './model.js';
import type { Switched } from './types.js';

/** The active rules, couplings and exceptions, and the decisions that refine it, which would fall with a choice. */
export function entriesResting(log: Log, choice: Choice): Entry[] {
  const active = activeEntries(log);
  const isFromIssue = ({ type, issue, source_issue_id }: Entry): boolean =>
    type !== 'decision' &&
    [issue, source_issue_id].some((id) => id && choice.issue && idKey(id) === idKey(choice.issue));
  const resting = new Set(
    active.filter((entry) => isFromIssue(entry) || (entry.id === choice.id && entry.type === 'rule')),
  );
  const ids = new Set([choice.id, ...[...resting].map(({ id }) => id)]);
  const linking = active.map((entry) => ({ entry, links: listLinks(entry) })).filter(({ links }) => links.length > 0);
  for (const id of ids) {
    for (const { entry, links } of linking) {
      const kinds = entry.type === 'decision' ? ['refines'] : ['refines', 'relates_to', 'rule_ref'];
      if (!links.some(({ kind, target }) => target === id && kinds.includes(kind))) continue;
      resting.add(entry);
      ids.add(entry.id);
    }
  }
  return [...resting];
}

export function rulesOf(entries: readonly Entry[]): Switched['rules'] {
  return entries.map((entry) => ({ id: entry.id, type: entry.type, statement: summarizeEntry(entry) }));
}

/** The paths and globs that entries govern. */
export function filesOf(entries: readonly Entry[]): string[] {
  return entries.flatMap(({ files = [], check, if_changed, paths = [] }) => [
    ...files,
    ...(check?.paths ?? []),
    ...paths,
    ...(if_changed ? [if_changed] : []),
  ]);
}

/** The issue that raised the choice, those that wait for it, and the active ones that cite it. */
export function issuesResting(project: Project, backlog: Backlog, choice: Choice): Switched['issues'] {
  const own = backlog.issues.filter(({ id }) => choice.issue && idKey(id) === idKey(choice.issue));
  const waiting = own.flatMap(({ id }) => findDependants(backlog, id));
  const citing = choice.status === 'waiting' ? [] : issuesCiting(project, backlog, choice.id);
  return [...new Set([...own, ...waiting, ...citing])].map(({ id, title, status }) => ({ id, title, status }));
}

function issuesCiting(project: Project, backlog: Backlog, id: string): IssueSummary[] {
  // People and listings shorten a UUID to its first group.
  const cited = /^[\da-f]{8}(?=-[\da-f]{4}-)/.exec(id)?.[0];
  const citation = new RegExp(`(?<![\\w-])${cited ?? `${id.replace(/\W/g, '\\$&')}(?!-\\w)`}(?!\\w)`);
  return backlog.issues.filter(isActive).filter((issue) => {
    try {
      return citation.test(readIssueText(project, issue).text);
    } catch (error) {
      if (!(error instanceof TiebreakError)) throw error;
      project.warn(error.diagnostic);
      return false;
    }
  });
}
