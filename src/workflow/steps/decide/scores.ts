import { questionDeltas } from '../../../capture/index.js';
import { readSoundLog } from '../../../decisions/index.js';
import { hostLabel } from '../../../hosts/index.js';
import type { Issue } from '../../../issues/index.js';
import type { StepContext } from '../context.js';
import { actorName } from './rationale.js';
import { findScorecard, readKept, scoredHash } from './scorecards.js';
import { builtinScores } from './scoring/builtin/builtin-scores.js';
import { modelScores } from './scoring/model-scores.js';
import type { Scorecard, Subject } from './scoring/scorecard.js';
import { buildSubject, withFreshVetoes } from './scoring/vetoes.js';
import type { Topic } from './topics.js';

/**
 * A question's scores: the kept ones where they will do, else new ones. A model's scores stand for `builtin` and for
 * that model. Those of `builtin` cost nothing, and are worked out again from the log as it is now.
 * With `reuse: 'current'` they lapse once the issue is edited.
 */
export async function scorecardFor(
  context: StepContext,
  issue: Issue,
  topic: Topic,
  reuse: 'current' | 'any',
): Promise<Scorecard> {
  const { project, host } = context;
  const subject = buildSubject(issue, topic, await readSoundLog(project));
  const kept = findScorecard(readKept(project, issue.id), topic);
  const isCurrent = reuse === 'any' || kept?.issueHash === scoredHash(issue);
  if (
    kept &&
    kept.card.by.host !== 'builtin' &&
    isCurrent &&
    (host.kind === 'builtin' || actorName(kept.card.by) === hostLabel(host, 'decide'))
  ) {
    return withFreshVetoes(kept.card, subject, project.clock.now());
  }
  const card = await scoreQuestion(context, subject);
  if (host.kind === 'builtin') return card;
  // A rule may have been added while the model was thinking.
  return withFreshVetoes(card, buildSubject(issue, topic, await readSoundLog(project)), project.clock.now());
}

/** Scores every option of a question, and gives its vetoes and its delta. It throws `HostFailedError` when a model gives no usable reply. */
export async function scoreQuestion(context: StepContext, subject: Subject): Promise<Scorecard> {
  const { host, project, signal } = context;
  const model = host.kind === 'model' ? host : undefined;
  const card = await (model ? modelScores(context, model, subject) : builtinScores(project, subject));
  const { issue, question, log } = subject;
  const deltas = await questionDeltas(project, question, {
    issueId: issue.id,
    entries: log.entries,
    host: model,
    signal,
  });
  const options = card.options.map((option) =>
    deltas.has(option.label) ? { ...option, delta: deltas.get(option.label) } : option,
  );
  return { ...card, options };
}
