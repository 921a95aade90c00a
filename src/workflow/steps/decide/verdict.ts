import type { Project } from '../../../project/project.js';
import { type QuestionReport, waitingReport } from './report.js';
import { choose } from './scoring/choose.js';
import type { Scorecard } from './scoring/scorecard.js';
import type { Topic } from './topics.js';

export type Decider = 'auto' | 'human';

/** Why no host may answer a topic, whatever its scores say; undefined when one may. */
export function whyOnlyAPerson(project: Project, topic: Topic, decider: Decider): string | undefined {
  const { state, question, dismissed } = topic;
  if (dismissed) return 'Its answer was dismissed, so a person answers it again.';
  if (state === 'reopened' && question.options.length === 0) {
    return 'decision_needed is set, though nothing in the issue is unanswered. Answer what it asks, or set it to false.';
  }
  if (state === 'reopened') return 'Its recorded answer has been taken out of the issue, so a person answers it again.';
  if (!project.config.decisions.enabled) return 'decisions.enabled is false, so a person decides.';
  return decider === 'human' || topic.isFromAgent ? 'This is for a person to decide.' : undefined;
}

/** How a scored question stands until it is answered. `suggested` is what the scores alone would choose. */
export function scoredReport(project: Project, topic: Topic, card: Scorecard, decider: Decider): QuestionReport {
  const { selected, reason } = choose(card, project.config.workflow.min_margin);
  const reasons = [whyOnlyAPerson(project, topic, decider) ?? [], reason].flat();
  return { ...waitingReport(topic.question, reasons.join(' '), card), suggested: selected ?? undefined };
}

export const NO_OPTIONS = 'decision_needed is set, but the issue lists no options to choose from.';
