import type { Issue } from '../../../issues/index.js';
import { findQuestions } from '../../../issues/index.js';
import { answeredReport, type DecideReport, decideReport, waitingReport } from './report.js';
import { namedTopic } from './select-topic.js';
import type { Topic } from './topics.js';

export interface Validation extends DecideReport {
  readonly status: 'OPTIONS_FOUND' | 'OPTIONS_MISSING';
}

/** Says whether an issue has options to decide between. It scores nothing and does not read the log. */
export function validateOptions(issue: Issue, question?: string): Validation {
  const topics = findQuestions(issue.text).map((question): Topic => ({ question, state: 'open' }));
  const reports = topics.map((topic) =>
    topic.question.answered
      ? { ...answeredReport(topic), reason: 'The issue answers it.' }
      : waitingReport(topic.question, 'It is open, and was not scored.'),
  );
  if (reports.length === 0) {
    const reason = 'OPTIONS_MISSING: the issue lists no two options to choose between.';
    return { ...decideReport(issue, reports, true), reason, status: 'OPTIONS_MISSING' };
  }
  const named = question === undefined ? undefined : reports[topics.indexOf(namedTopic(issue.id, topics, question))];
  return { ...decideReport(issue, reports, true, named), status: 'OPTIONS_FOUND' };
}
