import type { Entry } from '../../../decisions/index.js';
import { readOutline } from '../../../formats/markdown.js';
import { spliceLines, splitLines } from '../../../formats/text.js';
import { findQuestions, getPage } from '../../../issues/index.js';
import { FLAG_QUESTION } from './answer-command.js';
import { RATIONALE_HEADING, renderCallout, renderRationale } from './rationale.js';
import { sessionLogMark } from './topics.js';

/**
 * Takes out the callout or note, the rationale and the Session Log line that an entry's answer put into its issue. The text is
 * left whole where somebody has edited them, or where the question would not read back as it was asked.
 */
export function withdrawAnswer(text: string, entry: Entry): string {
  const lines = splitLines(text);
  const notes = getPage(text).notes.flatMap(({ start }) => (lines[start]?.includes(entry.id) ? lines[start] : []));
  return notes.reduce((text, note) => removeLines(text, [note]), withdrawChoice(text, entry));
}

function withdrawChoice(text: string, entry: Entry): string {
  const withoutRationale = removeLines(text, [RATIONALE_HEADING, ...renderRationale(entry)]);
  const withoutCallout = removeLines(withoutRationale, [renderCallout(entry)]);
  if (withoutRationale === text || withoutCallout === withoutRationale) return text;
  const logLine = splitLines(text).find((line) => line.includes(sessionLogMark(entry)));
  const edited = ['Decision', 'Session Log'].reduce(
    removeEmptySection,
    logLine ? removeLines(withoutCallout, [logLine]) : withoutCallout,
  );
  return reopensOnly(entry, text, edited) ? edited : text;
}

/** Removes the first place where these lines follow each other. Blank lines and indentation do not count. */
function removeLines(text: string, wanted: readonly string[]): string {
  const lines = splitLines(text).map((line) => line.trim());
  const sought = wanted.map((line) => line.trim()).filter(Boolean);
  const filled = lines.flatMap((line, at) => (line === '' ? [] : at));
  const first = filled.findIndex((_, from) => sought.every((line, by) => lines[filled[from + by] ?? -1] === line));
  const [start, last, next] = [filled[first], filled[first + sought.length - 1], filled[first + sought.length]];
  if (start === undefined || last === undefined) return text;
  // An earlier answer is kept under the same heading.
  if (wanted[0] === RATIONALE_HEADING && lines[next ?? -1]?.startsWith('####')) return text;
  const leavesGap = lines[start - 1] === '' && !lines[last + 1];
  return spliceLines(text, leavesGap ? start - 1 : start, last + 1, []);
}

function removeEmptySection(text: string, title: string): string {
  const { headings, lines } = readOutline(text);
  const section = headings.find((heading) => heading.level === 2 && heading.text === title);
  if (!section || lines.slice(section.start + 1, section.end).some((line) => line.trim())) return text;
  return removeLines(text, [`## ${title}`]);
}

function reopensOnly({ question }: Entry, before: string, after: string): boolean {
  const describe = (text: string, reopened?: string): string =>
    JSON.stringify(findQuestions(text).map(({ hash, answered }) => [hash, hash === reopened ? undefined : answered]));
  return describe(after) === describe(before, question?.id === FLAG_QUESTION ? undefined : question?.hash);
}
