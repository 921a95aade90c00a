// The frontmatter remembers what the flag was raised for. Each cause raises it once, so a person's "no" holds.

import { keywordCoverage } from '../formats/words/terms.js';
import type { Issue } from '../issues/index.js';
import {
  findAllQuestions,
  findQuestions,
  findUnanswered,
  getPage,
  setDecisionNeeded,
  setFields,
} from '../issues/index.js';
import { stampedWords } from './step-stamp.js';

const KEY = 'flagged_for';

/** Sets the flag for any open question or other cause, given as a hash, that it has not been set for before. */
export function raiseFlag(issue: Issue, otherCauses: readonly string[] = []): string {
  const causes = [...findUnanswered(issue.text).map(({ hash }) => hash), ...otherCauses];
  if (wasFlaggedFor(issue, causes)) return issue.text;
  const raises = !issue.decisionNeeded && (otherCauses.length > 0 || hasUnseenQuestion(issue));
  return rememberCauses({ ...issue, text: raises ? setDecisionNeeded(issue.text, true) : issue.text }, causes);
}

/** Whether the issue has an open question that its flag has never been set for. */
export function hasUnseenQuestion(issue: Issue): boolean {
  const { fields } = issue;
  // little-loops' projects note a chosen option as a cleared flag beside a `decision_ref`. It covers those that we first find there.
  const wasChosen = Boolean(fields.decision_ref) && fields[KEY] === undefined && 'decision_needed' in fields;
  return findUnanswered(issue.text).some(
    ({ hash, options }) => !wasFlaggedFor(issue, [hash]) && !(wasChosen && options.length > 0),
  );
}

export function wasFlaggedFor(issue: Issue, causes: readonly string[]): boolean {
  const known = stampedWords(issue, KEY);
  return causes.every((cause) => known.includes(cause));
}

export function rememberCauses(issue: Issue, causes: readonly string[]): string {
  return setFields(issue.text, { [KEY]: [...new Set([...stampedWords(issue, KEY), ...causes])].join(' ') });
}

/** Forgets the questions that have been answered, so that taking an answer out again raises the flag anew. */
export function forgetAnswered(issue: Issue): string {
  const known = stampedWords(issue, KEY);
  const answered = findAllQuestions(issue.text).flatMap(({ answered, hash }) => (answered ? [hash] : []));
  const kept = known.filter((cause) => !answered.includes(cause));
  return kept.length === known.length ? issue.text : setFields(issue.text, { [KEY]: kept.join(' ') || undefined });
}

/** Whether some words ask what the issue has already answered. */
export function restatesAnswered(text: string, words: string): boolean {
  return findQuestions(text).some(({ answered, text: asked, options }) => {
    return answered && keywordCoverage(words, [asked, ...options.map((option) => option.text)].join(' ')) >= 0.6;
  });
}

export function hasRecordedAnswer(text: string): boolean {
  const questions = findQuestions(text);
  if (questions.length > 0) return questions.some(({ answered }) => answered);
  const { callouts, rationales } = getPage(text);
  return [...callouts, ...rationales].some((verdict) => verdict.text.trim() !== '');
}
