import type { Log } from '../../../decisions/index.js';
import type { Issue } from '../../../issues/index.js';
import type { Project } from '../../../project/project.js';
import { keptScorecard, readKept } from './kept-scores.js';
import { selectionOf } from './rationale.js';
import { answeredReport, type QuestionReport, waitingReport } from './report.js';
import type { Topic } from './topics.js';
import { NO_OPTIONS, scoredReport, whyOnlyAPerson } from './verdict.js';
import { subjectOf, withFreshVetoes } from './vetoed.js';

/** How each topic stands, from the files alone: nothing is scored and nothing is written. */
export function standingOf(project: Project, issue: Issue, log: Log, topics: readonly Topic[]): QuestionReport[] {
  const kept = readKept(project, issue.id);
  const { decider } = project.config.workflow;
  return topics.map((topic) => {
    const { question, state, entry } = topic;
    if (state === 'answered') return answeredReport(topic);
    const found = keptScorecard(kept, question);
    const card = found && withFreshVetoes(found.card, subjectOf(issue, topic, log), project.clock.now());
    if (state === 'interrupted' && entry) {
      const finish = `\`tiebreak decide ${issue.id}\` writes it there.`;
      return waitingReport(
        question,
        `Its answer (${selectionOf(entry)}) is logged, but not in the issue. ${finish}`,
        card,
      );
    }
    const onlyAPerson = whyOnlyAPerson(project, topic, decider);
    if (question.options.length === 0)
      return waitingReport(question, (state === 'reopened' && onlyAPerson) || NO_OPTIONS);
    if (!card && topic.dismissed && onlyAPerson) return waitingReport(question, onlyAPerson);
    if (!card) return waitingReport(question, `Not scored yet: \`tiebreak decide ${issue.id}\` or a run scores it.`);
    const report = scoredReport(project, topic, card, decider);
    return report.suggested && !onlyAPerson ? { ...report, reason: `Left to a person. ${report.reason}` } : report;
  });
}
