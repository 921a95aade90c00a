import type { Entry, Log } from '../../../decisions/index.js';
import type { Issue } from '../../../issues/index.js';
import type { Scorecard } from './scoring/scorecard.js';
import type { Subject } from './scoring/subject.js';
import { vetoesOf } from './scoring/vetoes.js';
import type { Topic } from './topics.js';

/** A topic with the log that it is held against. Its own earlier answers, which a new one replaces, are left out. */
export function subjectOf(issue: Issue, { question, entry }: Topic, log: Log): Subject {
  const isEarlier = (other: Entry): boolean => other.issue === issue.id && other.question?.id === entry?.question?.id;
  return { issue, question, log: entry ? { entries: log.entries.filter((other) => !isEarlier(other)) } : log };
}

/** The same scores, vetoed by the log as it is now. What a model reported counts while that entry still binds. */
export function withFreshVetoes(card: Scorecard, subject: Subject, now: Date): Scorecard {
  const options = card.options.map((scored) => {
    const option = subject.question.options.find(({ label }) => label === scored.label);
    return option ? { ...scored, vetoes: vetoesOf(subject, option, now, scored.goes_against) } : scored;
  });
  return { ...card, options };
}
