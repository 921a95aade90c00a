import type { Issue } from '../issues/index.js';
import { editIssue, readIssue, setDecisionNeeded } from '../issues/index.js';
import type { Project } from '../project/project.js';
import { rememberCauses, wasFlaggedFor } from './raise-flag.js';
import { decisionCauses, type FlagReading, readFlags, setAdvisoryFlags } from './steps/confidence-check/note-flags.js';

interface SetFlagsInput {
  readonly id: string;
  /** Read in place of the issue's Confidence Check Notes. */
  readonly notes?: string;
  readonly dryRun?: boolean;
}

export interface FlagsReport {
  readonly id: string;
  readonly set_flags: Record<string, boolean>;
  readonly matched_phrases: Record<string, string[]>;
  readonly suppressed: Record<string, string>;
}

/** Sets the flags that the signal phrases in an issue's notes call for. It never clears one. */
export async function setFlags(project: Project, { id, notes, dryRun }: SetFlagsInput): Promise<FlagsReport> {
  const issue = await readIssue(project, id);
  let readings = judged(project, issue, notes);
  if (!dryRun && readings.some(({ raised }) => raised)) {
    await editIssue(project, issue.id, (current) => {
      readings = judged(project, current, notes);
      const text = setAdvisoryFlags(current.text, readings);
      const causes = decisionCauses(readings);
      return causes.length === 0 ? text : rememberCauses({ ...current, text: setDecisionNeeded(text, true) }, causes);
    });
  }
  return {
    id: issue.id,
    set_flags: Object.fromEntries(readings.map(({ flag, raised }) => [flag, raised])),
    matched_phrases: Object.fromEntries(
      readings.map(({ flag, signals }) => [flag, [...new Set(signals.map(({ phrase }) => phrase))]]),
    ),
    suppressed: Object.fromEntries(
      readings.flatMap(({ flag, suppressed }) => (suppressed ? [[flag, suppressed]] : [])),
    ),
  };
}

function judged(project: Project, issue: Issue, notes: string | undefined): FlagReading[] {
  const threshold = project.config.commands.confidence_gate.outcome_threshold;
  const objectionTo = (reading: FlagReading): string | undefined => {
    if (issue.outcome === undefined) return 'the issue has no outcome_confidence';
    if (issue.outcome >= threshold) return `outcome_confidence is ${issue.outcome}, not under ${threshold}`;
    const causes = notes === undefined && !issue.decisionNeeded ? decisionCauses([reading]) : [];
    return causes.length > 0 && wasFlaggedFor(issue, causes)
      ? 'it was set for these notes, and then cleared'
      : undefined;
  };
  return readFlags(issue, notes).map((reading) => {
    const suppressed = reading.raised ? objectionTo(reading) : undefined;
    return suppressed ? { ...reading, raised: false, suppressed } : reading;
  });
}
