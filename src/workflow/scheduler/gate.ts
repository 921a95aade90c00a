import type { Backlog, Issue } from '../../issues/index.js';
import { readIssue, scoreState, unresolvedPrerequisites } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import type { GateReading } from '../machine-types.js';
import { gapsOf } from '../steps/confidence-check/notes.js';
import { hardGapsOf } from '../steps/refine/wire/couplings.js';
import { unworkable } from './queue.js';

/** Reads the issue from disk, trusting nothing that an earlier step reported. */
export async function readGate(project: Project, backlog: Backlog, id: string): Promise<GateReading> {
  const issue = await readIssue(project, id);
  const { state } = scoreState(issue);
  const scoresCurrent = state === 'current' || state === 'unstamped';
  const hold = unworkable(issue)?.reason ?? waitingFor(unresolvedPrerequisites(backlog, id));
  const reading = {
    flagSet: issue.decisionNeeded,
    scoresCurrent,
    gaps: scoresCurrent ? gapsOf(issue, project.config.commands.confidence_gate) : [],
    hardGaps: await hardGapsOf(project, issue),
    held: hold !== undefined,
  };
  if (reading.flagSet) return { ...reading, reason: 'decision_needed is set.' };
  const verdict = scoresCurrent ? scoresOf(project, issue) : 'It has changed since it was scored.';
  return { ...reading, reason: hold ?? verdict };
}

function waitingFor(ids: readonly string[]): string | undefined {
  return ids.length === 0 ? undefined : `It waits for ${ids.join(', ')} to be done.`;
}

function scoresOf({ config }: Project, { confidence = 0, outcome = 0 }: Issue): string {
  const { enabled, readiness_threshold, outcome_threshold } = config.commands.confidence_gate;
  const against = (score: number, needed: number): string =>
    enabled && score < needed ? `${score} (needs ${needed})` : `${score}`;
  return `Readiness ${against(confidence, readiness_threshold)}, outcome ${against(outcome, outcome_threshold)}.`;
}
