import { readSoundLog } from '../../../decisions/index.js';
import { hostLabel } from '../../../hosts/index.js';
import type { Issue } from '../../../issues/index.js';
import type { StepContext } from '../context.js';
import { keptScorecard, readKept, scoredHash } from './kept-scores.js';
import { actorName } from './rationale.js';
import { scoreQuestion } from './scoring/score-question.js';
import type { Scorecard } from './scoring/scorecard.js';
import type { Topic } from './topics.js';
import { subjectOf, withFreshVetoes } from './vetoed.js';

/**
 * A question's scores: the kept ones where they will do, else new ones. Kept scores stand for `builtin` and for the
 * model that gave them. With `reuse: 'current'` they lapse once the issue is edited.
 */
export async function scorecardFor(
  context: StepContext,
  issue: Issue,
  topic: Topic,
  reuse: 'current' | 'any',
): Promise<Scorecard> {
  const { project, host } = context;
  const subject = subjectOf(issue, topic, await readSoundLog(project));
  const kept = keptScorecard(readKept(project, issue.id), topic.question);
  const isCurrent = reuse === 'any' || kept?.issueHash === scoredHash(issue);
  if (kept && isCurrent && (host.kind === 'builtin' || actorName(kept.card.by) === hostLabel(host, 'decide'))) {
    const card = withFreshVetoes(kept.card, subject, project.clock.now());
    if (!wasMarkedDown(kept.card, card)) return card;
  }
  const card = await scoreQuestion(context, subject);
  if (host.kind === 'builtin') return card;
  // A rule may have been added while the model was thinking.
  return withFreshVetoes(card, subjectOf(issue, topic, await readSoundLog(project)), project.clock.now());
}

/** `builtin` takes points off a vetoed option, so its scores do not outlast a veto. */
function wasMarkedDown(kept: Scorecard, fresh: Scorecard): boolean {
  const isLifted = kept.options.some(({ vetoes }, at) => vetoes.length > 0 && fresh.options[at]?.vetoes.length === 0);
  return kept.by.host === 'builtin' && isLifted;
}
