import { oneLine } from '../../formats/text.js';
import { keywordCoverage } from '../../formats/words/terms.js';
import type { Question } from '../../issues/index.js';
import { findQuestions, getPage, type Page, PLACEHOLDER, type Verdict } from '../../issues/index.js';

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

export function selectionsOf(text: string): Selection[] {
  const page = getPage(text);
  const callouts = page.callouts.filter((callout) => !PLACEHOLDER.test(callout.text));
  if (callouts.length === 0) return [];
  const questions = findQuestions(text);
  const selections = callouts.map((callout) => selectionOf(page, questions, callout));
  return selections.filter(({ choice }, index) => selections.findIndex((other) => other.choice === choice) === index);
}

function selectionOf(page: Page, questions: readonly Question[], callout: Verdict): Selection {
  const quote = oneLine(callout.text.replace(/^[ \t]*>/gm, ''));
  const [head, rest] = firstPart(quote.replaceAll('**', ''));
  const match = LABEL.exec(head);
  const label = match?.slice(1).find(Boolean)?.toUpperCase();
  const question = questionOf(questions, callout, label);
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
function questionOf(questions: readonly Question[], callout: Verdict, label?: string): Question | undefined {
  const distance = ({ start, end }: Question): number => Math.max(0, start - callout.end, callout.start - end);
  return questions
    .filter((question) => (label ? question.answered?.label === label : question.answered && distance(question) <= 2))
    .sort((one, other) => distance(one) - distance(other))[0];
}

function reasoningAfter({ rationales }: Page, callout: Verdict): string {
  const text = rationales.find(({ end }) => end > callout.start)?.text ?? '';
  return oneLine(REASONING.exec(text)?.[1] ?? '');
}
