import { hostLabel } from '../../../hosts/index.js';
import type { Issue } from '../../../issues/index.js';
import { researchIssue, scoreState } from '../../../issues/index.js';
import { thinkThenEdit } from '../../step-edit.js';
import type { StepContext } from '../context.js';
import { askForMarks, type Verdict } from './ask-model.js';
import { outcomeMarks } from './builtin-outcome.js';
import { partsOf, readinessMarks } from './builtin-readiness.js';
import { type Criterion, criteriaOf, recommendationOf } from './criteria.js';
import { gapsOf } from './notes.js';
import { needsScoring } from './rescoring.js';
import { surroundingsOf } from './surroundings.js';
import { completeScores, flagFromAuthor, isHalfScored, keepScores, writeScores } from './write-scores.js';

export interface ConfidenceReport {
  readonly id: string;
  readonly path: string;
  readonly changed: boolean;
  readonly confidence: number;
  readonly outcome: number;
  readonly scored_by: string;
  /** True when earlier scores stand. `criteria` is then empty. */
  readonly kept: boolean;
  readonly criteria: readonly Criterion[];
  /** Why it is under the thresholds; empty when it is not. */
  readonly gaps: readonly string[];
  readonly recommendation: string;
  readonly waits_for: readonly string[];
  readonly decision_needed: boolean;
}

/** Scores an issue's readiness and likely outcome, unless its scores stand, and flags it if a decision is needed. */
export async function checkConfidence(
  context: StepContext,
  id: string,
  { force = false } = {},
): Promise<ConfidenceReport> {
  const { project, host } = context;
  let criteria: Criterion[] = [];
  const { after, changed } = await thinkThenEdit(context, id, async (issue) => {
    const judge = force || needsScoring(issue, host) ? await judgeFor(context, issue) : undefined;
    return (current) => {
      criteria = [];
      // Someone may have given scores of their own meanwhile.
      if (!judge || !(force || needsScoring(current, host))) return keepScores(context, current);
      // Builtin counts the flag in its marks, so the flag comes first.
      const flagged = flagFromAuthor(current);
      const { marks, choice } = judge(flagged);
      if (!force && isHalfScored(flagged)) return keepScores(context, completeScores(flagged, criteriaOf(marks)));
      criteria = criteriaOf(marks);
      return writeScores(context, flagged, criteria, choice);
    };
  });
  const { confidence = 0, outcome = 0 } = after;
  const { waitsFor } = await surroundingsOf(project, after);
  return {
    id: after.id,
    path: after.path,
    changed,
    confidence,
    outcome,
    scored_by: scoreState(after).by ?? hostLabel(host, 'confidence-check'),
    kept: criteria.length === 0,
    criteria,
    gaps: gapsOf(after, project.config.commands.confidence_gate),
    recommendation: recommendationOf(confidence, waitsFor.length > 0),
    waits_for: waitsFor,
    decision_needed: after.decisionNeeded,
  };
}

async function judgeFor(context: StepContext, issue: Issue): Promise<(issue: Issue) => Verdict> {
  const { project, host } = context;
  if (host.kind === 'model') {
    const verdict = await askForMarks(context, host, issue);
    return () => verdict;
  }
  const research = await researchIssue(project, issue);
  const parts = partsOf(research.plan);
  const readiness = readinessMarks(research, parts, await surroundingsOf(project, issue));
  return (current) => ({ marks: { ...readiness, ...outcomeMarks(research, parts, current) } });
}
