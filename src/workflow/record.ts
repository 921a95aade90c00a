// What was shown of a piece of work, for the commit's Resolution, the report, `run --json` and `review`.
import { counted } from '../base/wording.js';
import { codeSpan, inlineText } from '../formats/markdown-text.js';
import {
  type Attempt,
  type Criterion,
  type Diffstat,
  type Evidence,
  type Finding,
  listFindings,
  NO_EVIDENCE,
} from '../workspace/index.js';

const LISTED_TESTS = 10;

export interface WorkRecord {
  /** The git tree that was judged. */
  readonly tree: string | null;
  readonly evidence: Evidence;
  readonly diffstat: Diffstat | null;
  /** Null where no model reviewed it. */
  readonly reviewed_by: string | null;
  readonly criteria: readonly Criterion[];
  readonly findings: readonly Omit<Finding, 'repair'>[];
  readonly approved_by: string | null;
  /** The agent's own words, which prove nothing. */
  readonly agent_message: string;
}

export function recordAttempt(attempt: Attempt): WorkRecord {
  const { proof, diffstat, review, approval, message } = attempt;
  return {
    tree: proof?.tree ?? null,
    evidence: proof?.evidence ?? NO_EVIDENCE,
    diffstat: diffstat ?? null,
    reviewed_by: review?.by ?? null,
    criteria: review?.criteria ?? [],
    findings: listFindings(attempt).map(({ repair, ...finding }) => finding),
    approved_by: approval && approval.tree === proof?.tree ? (approval.by ?? 'a person') : null,
    agent_message: message,
  };
}

/** How names and prose from outside are written: as they are for the terminal, or so that they stay text in Markdown. */
interface Quoting {
  code(text: string): string;
  prose(text: string): string;
}

export const MARKDOWN: Quoting = { code: codeSpan, prose: inlineText };

/** One statement a line. It holds what the runner saw and the reviewer judged, and nothing that the agent said. */
export function describeRecord(record: WorkRecord, { code, prose }: Quoting): string[] {
  const { evidence, diffstat, reviewed_by, criteria, findings, approved_by } = record;
  const { commands, fixed, failing, flaky = [], still_passing, exempt, unchecked } = evidence;
  const listed = (label: string, names: readonly string[]): string[] => {
    const more = names.length > LISTED_TESTS ? `, and ${names.length - LISTED_TESTS} more` : '';
    return names.length === 0 ? [] : [`${label}: ${names.slice(0, LISTED_TESTS).map(code).join(', ')}${more}`];
  };
  const describeCriterion = ({ text, verdict, place, reason }: Criterion): string =>
    `Criterion ${verdict}: ${prose(text)}${place ? ` (${code(place)})` : ''}${verdict === 'met' ? '' : ` — ${prose(reason)}`}`;
  return [
    ...listed('Passed', commands),
    ...listed('Failed before and pass now', fixed),
    ...listed(
      'Failing',
      failing.map(({ name }) => name),
    ),
    ...(still_passing === undefined ? [] : [`Still passing: ${counted(still_passing, 'test')}`]),
    ...listed('Passed only when run again', flaky),
    ...(exempt ? [`No test has to show the change: ${prose(exempt)}`] : []),
    ...(diffstat ? [`Diff: ${counted(diffstat.files, 'file')}, +${diffstat.added} -${diffstat.removed}`] : []),
    ...(reviewed_by ? [`Reviewed by the model ${prose(reviewed_by)}`] : []),
    ...criteria.map(describeCriterion),
    ...unchecked.map((sentence) => `Not checked: ${prose(sentence)}`),
    ...(reviewed_by ? [] : ['Not checked: no model reviewed it against the issue']),
    ...(approved_by
      ? findings.map(({ detail }) => `Approved by ${prose(approved_by)}, despite: ${prose(detail)}`)
      : []),
  ];
}
