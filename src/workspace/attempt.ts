// What an attempt's findings mean for it. The machine and the landing both ask here, so that they cannot disagree.
import { truncated } from '../base/wording.js';
import type {
  Approval,
  Attempt,
  Criterion,
  Diffstat,
  Evidence,
  Finding,
  Proof,
  Review,
} from '../formats/generated/work-record.js';
import { oneLine } from '../formats/text.js';

export type { Approval, Attempt, Criterion, Diffstat, Evidence, Finding, Proof, Review };

/** For a tree on which nothing was run. */
export const NO_EVIDENCE: Evidence = { commands: [], fixed: [], failing: [], unchecked: [] };

/** All that keeps it from landing, from the agent, verify and review. */
export function listFindings({ stop, proof, review }: Attempt): Finding[] {
  const stopped: Finding[] = stop ? [{ kind: 'agent-stopped', detail: stop, blocks: 'hold' }] : [];
  return [...stopped, ...(proof?.findings ?? []), ...(review?.findings ?? [])];
}

export function isRefused(attempt: Attempt): boolean {
  return listFindings(attempt).some(({ blocks }) => blocks === 'refuse');
}

/** An agent that gave up is not asked again, and neither is one whose work only waits for a person. */
export function needsRepair(attempt: Attempt): boolean {
  if (attempt.stop) return false;
  return listFindings(attempt).some(({ repair, blocks }) => repair && (blocks === 'refuse' || !attempt.held));
}

/** It has been put to a person, who has yet to answer. */
export function isHeld(attempt: Attempt): boolean {
  if (!attempt.held || mayLand(attempt) || listFindings(attempt).length === 0) return false;
  return attempt.stop !== undefined || !isRefused(attempt);
}

/** It was verified and reviewed, and either nothing was found, or a person approved this tree knowing all that was. */
export function mayLand(attempt: Attempt): boolean {
  const { proof, review, approval } = attempt;
  if (!proof || !review || isRefused(attempt)) return false;
  const accepted = approval?.tree === proof.tree ? approval.findings : [];
  return listFindings(attempt).every(({ kind, detail }) =>
    accepted.some((seen) => seen.kind === kind && seen.detail === detail),
  );
}

const REASON_CHARACTERS = 600;

/** The findings on one line, or only the refusals if those decide. */
export function describeFindings(attempt: Attempt): string {
  const findings = listFindings(attempt);
  const refusals = attempt.stop ? [] : findings.filter(({ blocks }) => blocks === 'refuse');
  const details = (refusals.length > 0 ? refusals : findings).map(({ detail }) => oneLine(detail));
  return truncated(details.join('; ').replaceAll('.; ', '; '), REASON_CHARACTERS);
}
