// Two clones can each answer one question. After a merge the log holds both answers, and neither binds.
import { activeEntries, type Entry, type Log } from '../../../decisions/index.js';

/** By issue id, the active answers to each question that has different ones. */
export function findRivalAnswers(log: Log): Map<string, Entry[][]> {
  const byIssue = new Map<string, Entry[][]>();
  for (const entry of activeEntries(log)) {
    if (entry.type !== 'decision' || !entry.issue || !entry.question) continue;
    const groups = byIssue.get(entry.issue) ?? [];
    const group = groups.find(([first]) => first && answerSameQuestion(first, entry));
    if (group) group.push(entry);
    else byIssue.set(entry.issue, [...groups, [entry]]);
  }
  const differ = (group: Entry[]): boolean => new Set(group.map(({ selected, rule }) => selected ?? rule)).size > 1;
  return new Map([...byIssue].flatMap(([id, groups]) => (groups.some(differ) ? [[id, groups.filter(differ)]] : [])));
}

/** One clone may have reworded an option, or put another question before this one. */
function answerSameQuestion(one: Entry, other: Entry): boolean {
  if (one.question?.hash === other.question?.hash) return true;
  const titles = ({ options = [] }: Entry): string => options.map(({ title }) => title).join('\n');
  return one.question?.id === other.question?.id && titles(one) !== '' && titles(one) === titles(other);
}
