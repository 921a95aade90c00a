import { keywordCoverage } from '../../formats/words/terms.js';
import { readLabel } from './labels.js';
import type { Page, Verdict } from './page.js';
import type { Question } from './question.js';

type Asked = Omit<Question, 'answered'>;
type Answer = NonNullable<Question['answered']>;

export const PLACEHOLDER =
  /^[^\p{L}\d]*(?:$|tbd\b|todo\b|pending\b|undecided\b|not yet\b|none yet\b|to be (?:decided|determined|filled))/iu;
const CHOOSES = /\b(?:chose|chosen|selected|decided|picked|adopted|wins|(?:go|going|went) with)\b/i;
const NONE = /^\W*none of the options\b/i;
const LABELLED =
  /^\W*(?:(?:option|approach|alternative|choice) \(?([a-z]|\d{1,2})\b|([a-z]|\d{1,2})(?:[).:]|\s[—–-]|\W*$))/i;
const SELECTED_LINE = /^[-*\s]{0,6}(?:selected|chosen|decision)(?: option| approach)?\**:\**(.*)/im;

/** Gives each callout and each rationale to one question at most. */
export function assignAnswers(page: Page, questions: readonly Asked[]): Map<Asked, Answer> {
  const answers = new Map<Asked, Answer>();
  for (const callout of page.callouts) {
    const question = PLACEHOLDER.test(callout.text) ? undefined : ownerOfCallout(page, questions, callout);
    if (!question || answers.has(question)) continue;
    const holder = question.options.findLast(({ start, form }) => form !== 'row' && start < callout.start);
    const label = NONE.test(callout.text) ? undefined : (labelIn(question, callout.text) ?? holder?.label);
    answers.set(question, label ? { label } : {});
  }
  const explained = new Set<Asked>();
  for (const rationale of page.rationales) {
    const selected = SELECTED_LINE.exec(rationale.text)?.[1] ?? choiceIn(rationale.text);
    if (PLACEHOLDER.test(selected)) continue;
    const unexplained = questions.filter((question) => !explained.has(question));
    const question = ownerOfRationale(page, unexplained, answers, { ...rationale, text: selected });
    if (!question) continue;
    explained.add(question);
    const label = labelIn(question, selected);
    if (!answers.has(question)) answers.set(question, label ? { label } : {});
  }
  return answers;
}

/** A rationale that only weighs the options has not chosen yet. */
function choiceIn(rationale: string): string {
  const sentences = rationale.split(/\n\n|\. /);
  const choosing = sentences.filter(
    (sentence) => CHOOSES.test(sentence) && !/\b(?:not|to be|nothing)\b/i.test(sentence),
  );
  return choosing.find((sentence) => /\b(?:option|approach) /i.test(sentence)) ?? choosing[0] ?? '';
}

function ownerOfCallout(page: Page, questions: readonly Asked[], callout: Verdict): Asked | undefined {
  const above = questions.findLast(({ start }) => start <= callout.start);
  const below = questions.find(({ start }) => start > callout.start);
  const adjoins = (from: number, to: number): boolean => page.lines.slice(from, to).every((line) => line.trim() === '');
  const reach = Math.max(above?.end ?? 0, ...(above?.options.map(({ calloutLine }) => calloutLine) ?? []));
  if (above && adjoins(reach, callout.start)) return above;
  // A callout above a question's own wording closes the question before it.
  const section = page.sectionAt(callout.start);
  const opens = below?.start === below?.options[0]?.start || !above || page.sectionAt(above.start) !== section;
  if (below && opens && adjoins(callout.end, below.start)) return below;
  const heading = page.headingAt(callout.start);
  const isBeside = ({ start, end }: Asked): boolean =>
    questions.length === 1
      ? page.sectionAt(start) === section
      : !heading || (heading.start < end && start < heading.end);
  const near = [above, below].filter((question) => question !== undefined);
  return (
    near.find((question) => fit(question, callout.text) >= 0.6) ??
    near.find((question) => isBeside(question) && (namedLabel(question, callout.text) || question === above))
  );
}

function ownerOfRationale(
  page: Page,
  questions: readonly Asked[],
  answers: ReadonlyMap<Asked, Answer>,
  rationale: Verdict,
): Asked | undefined {
  const byFit = questions.toSorted((one, other) => fit(other, rationale.text) - fit(one, rationale.text));
  const section = page.sectionAt(rationale.start);
  const before = questions.filter(({ start }) => start < rationale.start && page.sectionAt(start) === section);
  // A question with a callout has the first claim, so that its rationale never answers a neighbour.
  const claimant = byFit.find((question) => {
    const answer = answers.get(question);
    return answer && (before.includes(question) || answer.label === namedLabel(question, rationale.text));
  });
  const [best, second] = byFit.map((question) => fit(question, rationale.text));
  if (best !== undefined && best >= 0.6 && best > (second ?? 0) && !NONE.test(rationale.text)) return byFit[0];
  if (claimant) return claimant;
  if (before.length === 1) return before[0];
  const [only] = questions;
  if (!only || questions.length > 1 || answers.size > 0 || !namedLabel(only, rationale.text)) return undefined;
  // One that stands above the options may be left from an earlier question.
  return rationale.start > only.start || fit(only, rationale.text) > 0 ? only : undefined;
}

/** How much of the title of the option that a text names, or else of any option, the text repeats. */
function fit(question: Asked, text: string): number {
  const label = namedLabel(question, text);
  const options = question.options.filter((option) => label === undefined || option.label === label);
  return Math.max(...options.map(({ title }) => keywordCoverage(title, text.slice(0, 300))));
}

function namedLabel({ options }: Asked, text: string): string | undefined {
  const match = LABELLED.exec(text.slice(0, 300)) ?? /\boption \(?([a-z]|\d{1,2})\b/i.exec(text.slice(0, 120));
  const label = (match?.[1] ?? match?.[2])?.toUpperCase() ?? readLabel(text.slice(0, 300).trim())?.label;
  return options.find((option) => option.label === label)?.label;
}

function labelIn(question: Asked, text: string): string | undefined {
  if (NONE.test(text)) return undefined;
  const byTitle = question.options.filter(({ title }) => keywordCoverage(title, text.slice(0, 300)) >= 0.8);
  return namedLabel(question, text) ?? (byTitle.length === 1 ? byTitle[0]?.label : undefined);
}
