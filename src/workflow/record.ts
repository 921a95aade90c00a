// What was shown of a piece of work, for the commit's Resolution, the report, `run --json` and `review`.
import { counted } from '../base/wording.js';
import { codeSpan, inlineText } from '../formats/markdown-text.js';
import { oneLine } from '../formats/text.js';
import {
  type Attempt,
  type Criterion,
  type Diffstat,
  type Evidence,
  type Finding,
  listFindings,
  mayLand,
  NO_EVIDENCE,
} from '../workspace/index.js';

const LISTED_TESTS = 10;

export interface ProofRecord {
  /** The git tree that was judged. */
  readonly tree: string | null;
  readonly evidence: Evidence;
  readonly diffstat: Diffstat | null;
  /** Null where no model reviewed it. */
  readonly reviewed_by: string | null;
  readonly criteria: readonly Criterion[];
  /** The issue's answers, and the required rules that have no check. */
  readonly decisions: readonly Criterion[];
  readonly findings: readonly Omit<Finding, 'repair'>[];
  readonly approved_by: string | null;
  /** The agent's own words, which prove nothing. */
  readonly agent_message: string;
}

export function recordAttempt(attempt: Attempt): ProofRecord {
  const { proof, diffstat, review, approval, message } = attempt;
  const evidence = proof?.evidence ?? NO_EVIDENCE;
  return {
    tree: proof?.tree ?? null,
    evidence: { ...evidence, unchecked: [...evidence.unchecked, ...(review?.unchecked ?? [])] },
    diffstat: diffstat ?? null,
    reviewed_by: review?.by ?? null,
    criteria: review?.criteria ?? [],
    decisions: review?.decisions ?? [],
    findings: listFindings(attempt).map(({ repair, ...finding }) => finding),
    approved_by: approval && mayLand(attempt) ? (approval.by ?? 'a person') : null,
    agent_message: message,
  };
}

/** How names and prose from outside are written: as they are for the terminal, or so that they stay text in Markdown. */
interface Quoting {
  code(text: string): string;
  prose(text: string): string;
}

export const MARKDOWN: Quoting = { code: codeSpan, prose: inlineText };
export const PLAIN: Quoting = { code: oneLine, prose: oneLine };

/** One statement a line. It holds what the runner saw and the reviewer judged, and nothing that the agent said. */
export function describeRecord(record: ProofRecord, quoting: Quoting): string[] {
  const { evidence, diffstat, reviewed_by, criteria, decisions, findings, approved_by } = record;
  const { code, prose } = quoting;
  const describeVerdict = (noun: string, { text, verdict, place, reason }: Criterion): string =>
    `${noun} ${verdict}: ${prose(text)}${place ? ` (${code(place)})` : ''}${verdict === 'met' ? '' : ` — ${prose(reason)}`}`;
  return [
    ...describeEvidence(evidence, quoting),
    reviewed_by
      ? `Reviewed by a model: ${prose(reviewed_by)}`
      : 'Not checked: no model has reviewed it against the issue',
    ...criteria.map((criterion) => describeVerdict('Criterion', criterion)),
    ...decisions.map((decision) => describeVerdict('Decision', decision)),
    ...(diffstat ? [`Diff: ${counted(diffstat.files, 'file')}, +${diffstat.added} -${diffstat.removed}`] : []),
    ...(approved_by ? findings.map(({ detail }) => `Approved by ${prose(approved_by)}, though ${prose(detail)}`) : []),
  ];
}

export function describeEvidence(evidence: Evidence, { code, prose }: Quoting): string[] {
  const { commands, fixed, failing, flaky = [], still_passing, exempt, unchecked } = evidence;
  const listed = (label: string, names: readonly string[]): string[] => {
    const more = names.length > LISTED_TESTS ? `, and ${names.length - LISTED_TESTS} more` : '';
    return names.length === 0 ? [] : [`${label}: ${names.slice(0, LISTED_TESTS).map(code).join(', ')}${more}`];
  };
  const failingNames = failing.map(({ name }) => name);
  return [
    ...listed('Passed', commands),
    ...listed('Failed before and passes now', fixed),
    ...listed('Failing', failingNames),
    ...(still_passing === undefined ? [] : [`Still passing: ${counted(still_passing, 'test')}`]),
    ...listed('Passed only when run again', flaky),
    ...(exempt ? [`No test has to show the change: ${prose(exempt)}`] : []),
    ...unchecked.map((sentence) => `Not checked: ${prose(sentence)}`),
  ];
}
