// An answer is two writes: the log entry, then one edit of the issue that adds the callout, the rationale and a Session
// Log line and clears the flag. So an entry that has left no mark in the issue was cut short by a crash and may be
// finished, while a flag or a missing callout beside an entry that has left one is somebody's doing.

import { UsageError } from '../../../base/errors.js';
import { activeEntries, type Entry, type Log } from '../../../decisions/index.js';
import { oneLine } from '../../../formats/text.js';
import {
  AGENT_HEADING,
  awaitsPerson,
  contentHash,
  findQuestions,
  findWordedQuestions,
  getPage,
  type Issue,
  lastWordedQuestion,
  type Question,
  shortened,
} from '../../../issues/index.js';
import { FLAG_QUESTION } from './answer-command.js';
import { findRivalAnswers } from './rival-answers.js';

export const STEP = 'decide-issue';

/** A question, and where it stands between the issue and the log. */
export interface Topic {
  readonly question: Question;
  /** `reopened` is open to a person only. `interrupted` has an entry that is not in the issue yet. */
  readonly state: 'open' | 'reopened' | 'interrupted' | 'answered';
  /** The active entry that answers it, or answered an earlier wording. A new answer supersedes it. */
  readonly entry?: Entry;
  /** Its last answer, if that was dismissed. The issue may still show it. */
  readonly dismissed?: Entry;
  /** An agent put it to a person. */
  readonly isFromAgent?: boolean;
  /** The issue tells the work to wait until somebody has chosen. */
  readonly awaitsPerson?: boolean;
  /** Its active answers, when they differ. A new answer supersedes them all. */
  readonly rivals?: readonly Entry[];
}

const LONGEST = 300;

/** The issue's questions. Where none of them explains a set flag, the flag itself is one more. */
export function listTopics(issue: Issue, log: Log): Topic[] {
  // Options that refine adds for an agent's question in words stand under another heading.
  const asksInWords = issue.decisionNeeded && lastWordedQuestion(issue.text) !== undefined;
  const isHeld = awaitsPerson(issue.text);
  return readTopics(issue, log, asksInWords).map((topic) => ({
    ...topic,
    ...((asksInWords || topic.question.section.startsWith(AGENT_HEADING)) && { isFromAgent: true }),
    ...(isHeld && { awaitsPerson: true }),
  }));
}

function readTopics(issue: Issue, log: Log, asksInWords: boolean): Topic[] {
  const isOurs = (entry: Entry): boolean => entry.question !== undefined && entry.issue === issue.id;
  const [entries, active] = [log.entries.filter(isOurs), activeEntries(log).filter(isOurs)];
  const isWritten = (entry: Entry): boolean => hasLeftMark(issue.text, entry, entries);
  const questions = findQuestions(issue.text);
  const checked = (topic: Topic): Topic => {
    const dismissed = topic.state !== 'interrupted' && dismissedAnswer(issue, topic.question, entries);
    return dismissed ? { ...topic, state: 'reopened', dismissed } : topic;
  };
  const choices = questions.map((question) => checked(toTopic(question, questions, active, isWritten)));
  const worded = findWordedQuestions(issue.text).map((question) => checked(toWordedTopic(question, active, isWritten)));
  const topics = withRivals(issue, [...choices, ...worded], findRivalAnswers(log).get(issue.id) ?? []);
  // The author's own questions in words do not explain a flag that an agent set.
  const explains = (topic: Topic): boolean => topic.state !== 'answered' && !(asksInWords && worded.includes(topic));
  if (!issue.decisionNeeded || topics.some(explains)) return topics;

  const flag = toFlagTopic(issue, entries, active, isWritten);
  return asksInWords ? [...topics.slice(0, choices.length), flag, ...topics.slice(choices.length)] : [...topics, flag];
}

function toFlagTopic(
  issue: Issue,
  entries: readonly Entry[],
  active: readonly Entry[],
  isWritten: (entry: Entry) => boolean,
): Topic {
  const question = flagQuestion(issue);
  const earlier = active.filter((entry) => entry.question?.id === FLAG_QUESTION);
  const entry = earlier.findLast((entry) => entry.question?.hash === question.hash && !isWritten(entry));
  if (entry) return { question, state: 'interrupted', entry };
  const last = entries.findLast((entry) => entry.question?.id === FLAG_QUESTION);
  if (last?.status === 'dismissed' && last.question?.text === question.text) {
    return { question, state: 'reopened', dismissed: last };
  }
  const isReopened = (active.length > 0 || holdsAnswer(issue.text)) && lastWordedQuestion(issue.text) === undefined;
  return { question, state: isReopened ? 'reopened' : 'open' };
}

/** A question in words is known by its words alone: in others it is a new question. */
function toWordedTopic(question: Question, active: readonly Entry[], isWritten: (entry: Entry) => boolean): Topic {
  const entry = active.findLast((entry) => entry.question?.hash === question.hash);
  if (entry)
    return { question, entry, state: isWritten(entry) ? (question.answered ? 'answered' : 'reopened') : 'interrupted' };
  // A person may have answered these very words when they were put as the flag's question.
  const asFlag = active.findLast(
    (entry) =>
      entry.question?.id === FLAG_QUESTION && entry.question.text === clipped(question.text) && isByPerson(entry),
  );
  return { question, entry: asFlag, state: question.answered ? 'answered' : asFlag ? 'interrupted' : 'open' };
}

/** Reopens each question that has rival answers. One that the issue no longer puts is asked in the log's words. */
function withRivals(issue: Issue, topics: readonly Topic[], groups: readonly (readonly Entry[])[]): Topic[] {
  const findOwner = (rivals: readonly Entry[]): Topic | undefined =>
    topics.find(({ entry }) => entry && rivals.includes(entry));
  const reopened = topics.map((topic): Topic => {
    const rivals = groups.find((group) => findOwner(group) === topic);
    return rivals ? { ...topic, state: 'reopened', rivals } : topic;
  });
  const rivals = groups.find((group) => !findOwner(group));
  const entry = rivals?.at(-1);
  if (!entry?.question) return reopened;
  const question = { ...flagQuestion(issue), ...entry.question, id: FLAG_QUESTION };
  return [...reopened, { question, state: 'reopened', entry, rivals }];
}

/** The same question in a later reading of the issue. */
export function findTopic(topics: readonly Topic[], { id, hash }: Pick<Question, 'id' | 'hash'>): Topic | undefined {
  const alike = topics.filter(({ question }) => question.hash === hash);
  return alike.find(({ question }) => question.id === id) ?? alike[0];
}

/** The flag's question is gone from the issue once it is answered, but not from the log. */
export function answeredFlag(issue: Issue, log: Log, { hash }: Pick<Question, 'hash'>): Topic | undefined {
  const entry = activeEntries(log).findLast(
    (entry) => entry.question?.id === FLAG_QUESTION && entry.question.hash === hash,
  );
  if (!entry?.question || !issue.text.includes(entry.id)) return undefined;
  return { question: { ...flagQuestion(issue), ...entry.question, answered: {} }, state: 'answered', entry };
}

/** An open item or a sentence of the issue's own, which has no options. */
export function isWorded({ id, options }: Question): boolean {
  return options.length === 0 && id !== FLAG_QUESTION;
}

export function isByPerson(entry: Entry): boolean {
  return entry.decided_by?.kind === 'person' || entry.confirmed_by !== undefined;
}

function toTopic(
  question: Question,
  all: readonly Question[],
  active: readonly Entry[],
  isWritten: (entry: Entry) => boolean,
): Topic {
  const { id, hash, answered } = question;
  const hasTwin = all.some((other) => other !== question && other.hash === hash);
  const entry = active.findLast((entry) => entry.question?.hash === hash && (!hasTwin || entry.question.id === id));
  if (entry) {
    if (isWritten(entry)) return { question, entry, state: answered ? 'answered' : 'reopened' };
    const isOverruled = answered && !isByPerson(entry) && answered.label !== entry.selected;
    return { question, entry, state: isOverruled ? 'answered' : 'interrupted' };
  }
  const reworded = active.findLast(
    (entry) =>
      entry.question?.id === id &&
      (entry.options ?? entry.selected) &&
      !all.some((other) => other.hash === entry.question?.hash),
  );
  if (answered) return { question, entry: reworded, state: 'answered' };
  return { question, entry: reworded, state: reworded && isByPerson(reworded) ? 'reopened' : 'open' };
}

/**
 * Dismissing an answer sets the flag, and takes the answer out of the issue where it can. Of one that is still there,
 * whoever clears the flag or writes another answer by hand has settled the question.
 */
function dismissedAnswer(issue: Issue, { hash, answered }: Question, entries: readonly Entry[]): Entry | undefined {
  const own = entries.filter((entry) => entry.question?.hash === hash);
  const latest = answered ? own.findLast(({ id }) => issue.text.includes(id)) : own.at(-1);
  if (latest?.status !== 'dismissed') return undefined;
  return !answered || (issue.decisionNeeded && (latest.selected ?? undefined) === answered.label) ? latest : undefined;
}

/** The rationale names its entry, and the Session Log has one line for each entry, with that entry's time. */
function hasLeftMark(text: string, entry: Entry, entries: readonly Entry[]): boolean {
  if (text.includes(entry.id)) return true;
  const lines = text.split(sessionLogMark(entry)).length - 1;
  return lines >= entries.filter(({ timestamp }) => timestamp === entry.timestamp).length;
}

export function sessionLogMark({ timestamp }: Entry): string {
  return `\`/ll:${STEP}\` - ${timestamp.slice(0, 19)}`;
}

/** The topic that `--question` names: by its id, its number or its whole text. */
export function namedTopic(issueId: string, topics: readonly Topic[], typed: string): Topic {
  const wanted = oneLine(typed).toLowerCase();
  const byText = topics.filter(({ question }) => question.text.toLowerCase() === wanted);
  const topic =
    topics.find(({ question }) => question.id === wanted || question.id === `q${wanted}`) ??
    (byText.length === 1 ? byText[0] : undefined);
  if (topic) return topic;
  const known = topics.map(({ question }) => `${question.id} (${question.text})`).join(', ');
  throw new UsageError(`${issueId} has no question "${oneLine(typed)}"`, {
    remedy: known === '' ? 'It has none at all.' : `Give one of ${known}.`,
  });
}

/** Stands for whatever a set flag asks when no open set of options says. */
function flagQuestion(issue: Issue): Question {
  return {
    id: FLAG_QUESTION,
    text: clipped(lastWordedQuestion(issue.text) ?? '') || issue.title,
    hash: contentHash(issue.text),
    section: '',
    start: 0,
    end: 0,
    options: [],
    answered: undefined,
  };
}

/** Whether the issue has a callout or a rationale, whoever wrote it. */
function holdsAnswer(text: string): boolean {
  const { callouts, rationales } = getPage(text);
  return callouts.length + rationales.length > 0;
}

export function clipped(text: string): string {
  return shortened(oneLine(text), LONGEST);
}
