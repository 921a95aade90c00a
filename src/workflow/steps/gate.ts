import type { Backlog, Issue } from '../../issues/index.js';
import { loadBacklog, readIssue, scoreState, unresolvedPrerequisites } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { passesGate } from '../machine.js';
import type { GateReading } from '../machine-types.js';
import { whyUnworkable } from './admit.js';
import { listGaps } from './confidence-check/notes.js';
import { findHardGaps } from './refine/wire/couplings.js';

/** Reads the issue from disk, trusting nothing that an earlier step reported. */
export async function readGate(project: Project, id: string, known?: Backlog): Promise<GateReading> {
  const backlog = known ?? (await loadBacklog(project));
  const issue = await readIssue(project, id);
  const { state } = scoreState(issue);
  const scoresCurrent = state === 'current' || state === 'unstamped';
  const hold = whyUnworkable(issue)?.reason ?? waitingFor(unresolvedPrerequisites(backlog, id));
  const reading = {
    flagSet: issue.decisionNeeded,
    scoresCurrent,
    gaps: scoresCurrent ? listGaps(issue, project.config.commands.confidence_gate) : [],
    hardGaps: await findHardGaps(project, issue),
    blocked: hold !== undefined,
  };
  if (reading.flagSet) return { ...reading, reason: 'decision_needed is set.' };
  const verdict = scoresCurrent ? describeScores(project, issue) : 'It has changed since it was scored.';
  return { ...reading, reason: hold ?? verdict };
}

/** The same at the last moment before an agent starts or work lands. Undefined while the issue passes. */
export async function whyRecalled(project: Project, id: string): Promise<string | undefined> {
  const gate = await readGate(project, id);
  return passesGate(gate) ? undefined : gate.reason;
}

function waitingFor(ids: readonly string[]): string | undefined {
  return ids.length === 0 ? undefined : `It waits for ${ids.join(', ')} to be done.`;
}

function describeScores({ config }: Project, { confidence = 0, outcome = 0 }: Issue): string {
  const { enabled, readiness_threshold, outcome_threshold } = config.commands.confidence_gate;
  const against = (score: number, needed: number): string =>
    enabled && score < needed ? `${score} (needs ${needed})` : `${score}`;
  return `Readiness ${against(confidence, readiness_threshold)}, outcome ${against(outcome, outcome_threshold)}.`;
}
