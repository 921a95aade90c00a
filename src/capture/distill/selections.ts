import { type Entry, parseTime } from '../../decisions/index.js';
import { entryFormat } from '../../formats/generated/entry.js';
import { oneLine } from '../../formats/text.js';
import { keywordCoverage } from '../../formats/words/terms.js';
import {
  findQuestions,
  getPage,
  type Issue,
  type IssueSummary,
  idKey,
  type Page,
  PLACEHOLDER,
  type Question,
  type Verdict,
} from '../../issues/index.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';

/** What one `> **Selected:**` callout records. */
export interface Selection {
  readonly choice: string;
  readonly reason: string;
  readonly rejected: readonly string[];
  /** The callout itself, on one line. */
  readonly quote: string;
}

const LABEL =
  /^(?:(?:option|approach|alternative|choice) \(?([a-z]|\d{1,2})\b\)?|\(([a-z]|\d{1,2})\)|([a-z]|\d{1,2})(?=$|[.:)]))/i;
const BREAK = / (?:[—–]|--?) |,? (?=because )|(?<!\b(?:e\.g|i\.e|vs))\. (?=[A-Z])/g;
const ADVICE = / \((?:recommended|preferred|selected)\)$/i;
const REASONING = /^[-*\s]{0,6}(?:reasoning|reason|rationale|why)\**:\**([\s\S]*?)(?:\n\s*\n|(?![\s\S]))/im;

export function readSelections(text: string): Selection[] {
  const page = getPage(text);
  const callouts = page.callouts.filter((callout) => !PLACEHOLDER.test(callout.text));
  if (callouts.length === 0) return [];
  const questions = findQuestions(text);
  const selections = callouts.map((callout) => readSelection(page, questions, callout));
  return selections.filter(({ choice }, index) => selections.findIndex((other) => other.choice === choice) === index);
}

function readSelection(page: Page, questions: readonly Question[], callout: Verdict): Selection {
  const quote = oneLine(callout.text.replace(/^[ \t]*>/gm, ''));
  const [head, rest] = firstPart(quote.replaceAll('**', ''));
  const match = LABEL.exec(head);
  const label = match?.slice(1).find(Boolean)?.toUpperCase();
  const question = readQuestion(questions, callout, label);
  const option = question?.options.find((candidate) => candidate.label === question.answered?.label);
  const named = unwrapped(head.slice(match?.[0].length ?? 0));
  const title = option?.title.replaceAll('**', '').replace(ADVICE, '') ?? '';

  // In "Option A — Marker — it reuses…" the second part is the option's name, and no reason.
  const [second, afterSecond] = firstPart(rest);
  const isName = named === '' && (title === '' ? afterSecond !== '' : keywordCoverage(second, title) >= 0.8);
  const isWhole = named !== '' && (title === '' || !/^\W*\(/.test(head.slice(match?.[0].length ?? 0)));
  return {
    choice: isWhole ? named.replace(ADVICE, '') : title || (isName ? second : head),
    reason: (isName ? afterSecond : rest) || reasoningAfter(page, callout),
    rejected: (question?.options ?? [])
      .filter((other) => other !== option)
      .map((other) => other.title || `Option ${other.label}`),
    quote,
  };
}

/** Splits at the first dash or full stop that stands outside brackets and code. */
function firstPart(text: string): [head: string, rest: string] {
  const masked = text.replace(/`[^`]*`|\([^()]*\)/g, (span) => '_'.repeat(span.length));
  const [found] = masked.matchAll(BREAK);
  return found ? [text.slice(0, found.index), text.slice(found.index + found[0].length)] : [text, ''];
}

function unwrapped(name: string): string {
  return name.replace(/^[\s:.),]+/, '').replace(/^\((.*)\)\.?$/, '$1');
}

/** The nearest question that has this answer. A callout that names no label must stand at its question. */
function readQuestion(questions: readonly Question[], callout: Verdict, label?: string): Question | undefined {
  const distance = ({ start, end }: Question): number => Math.max(0, start - callout.end, callout.start - end);
  return questions
    .filter((question) => (label ? question.answered?.label === label : question.answered && distance(question) <= 2))
    .sort((one, other) => distance(one) - distance(other))[0];
}

function reasoningAfter({ rationales }: Page, callout: Verdict): string {
  const text = rationales.find(({ end }) => end > callout.start)?.text ?? '';
  return oneLine(REASONING.exec(text)?.[1] ?? '');
}

/** When the issue was finished, else captured, as a time of the log. Empty when it does not say. */
export function finishTime({ completedAt, fields }: Issue): string {
  const times = [completedAt, fields.captured_at].map((time) => (typeof time === 'string' ? time.trim() : ''));
  return times.find((timestamp) => timestamp !== '' && entryFormat.validate(withTime(timestamp))) ?? '';
}

function withTime(timestamp: string): Entry {
  return { id: 'probe', type: 'rule', timestamp, category: '', labels: [], rationale: '' };
}

/** An issue without `completed_at` was finished no later than its file last changed. */
export function finishedSince(project: Project, issue: IssueSummary, since: string): boolean {
  const stated = parseTime(issue.completedAt ?? '');
  const time = Number.isNaN(stated)
    ? fs.statSync(`${project.root}/${issue.path}`, { throwIfNoEntry: false })?.mtimeMs
    : stated;
  return time === undefined || time >= parseTime(since);
}

/** A test for whether one of these entries names an issue, in any spelling of its id. */
export function namedBy(entries: readonly Entry[]): (issue: Pick<IssueSummary, 'id'>) => boolean {
  const named = new Set(entries.flatMap(({ issue }) => (issue ?? '').split(/[\s,]+/)).map(idKey));
  return ({ id }) => named.has(idKey(id));
}
