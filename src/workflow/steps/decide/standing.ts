import type { Log } from '../../../decisions/index.js';
import type { Issue } from '../../../issues/index.js';
import type { Project } from '../../../project/project.js';
import { FLAG_QUESTION } from './answer-command.js';
import { actorName, describeSelection } from './rationale.js';
import { answeredReport, type QuestionReport, waitingReport } from './report.js';
import { findScorecard, readKept } from './scorecards.js';
import type { Scorecard, ScoredOption } from './scoring/scorecard.js';
import { buildSubject, withFreshVetoes } from './scoring/vetoes.js';
import { isWorded, type Topic } from './topics.js';

export type Decider = 'auto' | 'human';

interface Choice {
  readonly selected: string | null;
  readonly reason: string;
}

/** Why no host may answer a topic, whatever its scores say; undefined when one may. */
export function whyOnlyAPerson(project: Project, topic: Topic, decider: Decider): string | undefined {
  const { state, question, dismissed, rivals } = topic;
  if (rivals) {
    const answers = rivals.map((entry) => `${describeSelection(entry)} (${actorName(entry.decided_by)})`).join('; ');
    return `The log has different answers to it: ${answers}. A new answer replaces them all.`;
  }
  if (dismissed) return 'Its answer was dismissed, so a person answers it again.';
  if (state === 'reopened' && question.id === FLAG_QUESTION) {
    return 'decision_needed is set, though nothing in the issue is unanswered. Answer what it asks, or set it to false.';
  }
  if (state === 'reopened') return 'Its recorded answer has been taken out of the issue, so a person answers it again.';
  if (isWorded(question))
    return 'The issue leaves this open. Answer it in words, or set decision_needed to false if it needs no answer.';
  if (topic.awaitsPerson) return 'The issue says to wait for a person to choose.';
  if (!project.config.decisions.enabled) return 'decisions.enabled is false, so a person decides.';
  return decider === 'human' || topic.isFromAgent ? 'This is for a person to decide.' : undefined;
}

/** How a scored question stands until it is answered. `suggested` is what the scores alone would choose. */
export function scoredReport(project: Project, topic: Topic, card: Scorecard, decider: Decider): QuestionReport {
  const { min_margin } = project.config.workflow;
  const { selected, reason } = choose(card, min_margin);
  // Where builtin may not choose, its points still give a person somewhere to start.
  const hint =
    card.abstained && card.by.host === 'builtin' ? choose({ ...card, abstained: false }, min_margin).selected : null;
  const reasons = [
    whyOnlyAPerson(project, topic, decider) ?? [],
    reason,
    hint ? `It suggests Option ${hint}.` : [],
  ].flat();
  return { ...waitingReport(topic.question, reasons.join(' '), card), suggested: selected ?? hint ?? undefined };
}

/** Why a question without options waits. */
export function whyUnanswered(project: Project, topic: Topic, decider: Decider): string {
  const isPlainFlag = topic.question.id === FLAG_QUESTION && topic.state !== 'reopened';
  return (!isPlainFlag && whyOnlyAPerson(project, topic, decider)) || NO_OPTIONS;
}

export const NO_OPTIONS = 'decision_needed is set, but the issue lists no options to choose from.';

/**
 * The option that a host may choose alone, if any. A vetoed option is never chosen, but its score still counts against
 * the rest: when the log forbids the best option, a person should weigh the two, and second best does not win by default.
 */
export function choose({ options, abstained, reason }: Omit<Scorecard, 'by'>, minMargin: number): Choice {
  const [best, runnerUp] = options.toSorted((one, other) => other.total - one.total);
  const vetoes = options.filter((option) => option.vetoes.length > 0).map(findVeto);
  const waiting = (cause: string): Choice => ({ selected: null, reason: [cause, ...vetoes].join(' ') });
  if (!best || !runnerUp) return waiting('A choice needs two or more options.');
  if (vetoes.length === options.length) return waiting('Every option is vetoed.');
  if (abstained) return waiting(reason);
  const lead = best.total - runnerUp.total;
  if (lead === 0) return waiting(`Options ${best.label} and ${runnerUp.label} tie at ${best.total}/12.`);
  if (best.vetoes.length > 0) return waiting(`Option ${best.label} scores best, but only a person may choose it.`);
  const leads = `Option ${best.label} leads Option ${runnerUp.label} by ${lead} ${lead === 1 ? 'point' : 'points'}`;
  if (lead < minMargin) return waiting(`${leads}, and workflow.min_margin asks for ${minMargin}.`);
  return { selected: best.label, reason: [`${leads}.`, reason, ...vetoes].filter(Boolean).join(' ') };
}

/** The score table lists every veto, so a reason needs only one. */
function findVeto({ label, vetoes: [first, ...others] }: ScoredOption): string {
  return `Option ${label} is vetoed: ${first}${others.length > 0 ? ` (and ${others.length} more)` : ''}.`;
}

/** How each topic stands, from the files alone: nothing is scored and nothing is written. */
export function readStanding(project: Project, issue: Issue, log: Log, topics: readonly Topic[]): QuestionReport[] {
  const kept = readKept(project, issue.id);
  const { decider } = project.config.workflow;
  return topics.map((topic) => {
    const { question, state, entry } = topic;
    if (state === 'answered') return answeredReport(topic);
    const found = findScorecard(kept, topic);
    const card = found && withFreshVetoes(found.card, buildSubject(issue, topic, log), project.clock.now());
    if (state === 'interrupted' && entry) {
      const finish = `\`tiebreak decide ${issue.id}\` writes it there.`;
      return waitingReport(
        question,
        `Its answer (${describeSelection(entry)}) is logged, but not in the issue. ${finish}`,
        card,
      );
    }
    const onlyAPerson = whyOnlyAPerson(project, topic, decider);
    if (question.options.length === 0) return waitingReport(question, whyUnanswered(project, topic, decider));
    if (!card && (topic.dismissed || topic.rivals) && onlyAPerson) return waitingReport(question, onlyAPerson);
    if (!card) return waitingReport(question, `Not scored yet: \`tiebreak decide ${issue.id}\` or a run scores it.`);
    const report = scoredReport(project, topic, card, decider);
    return report.suggested && !card.abstained && !onlyAPerson
      ? { ...report, reason: `Left to a person. ${report.reason}` }
      : report;
  });
}
