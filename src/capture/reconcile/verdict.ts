import type { Reconciliation } from '../../formats/generated/entry.js';
import { keywordCoverage } from '../../formats/words/terms.js';
import type { Citation, Plan, Reading, Subject } from './subject.js';

type Verdict = Pick<Reconciliation, 'state' | 'reason' | 'citations' | 'deviations' | 'relevance'>;

/** Whatever a host says, nothing is proven without a line of the diff, or against an open review or a failed check. */
export function verdictOf(plan: Plan, subject: Subject, reading: Reading): Verdict {
  const doubt = doubtOf(plan, subject, reading);
  const { checks } = subject;
  const checked: Citation[] = checks?.passed ? [{ kind: 'check', path: checks.path, quote: checks.text }] : [];
  return {
    state: doubt === undefined ? 'proven' : 'candidate',
    reason: doubt ?? (reading.deviations.length > 0 ? 'implemented, with differences' : 'implemented as designed'),
    citations: [...reading.citations, ...(doubt === undefined ? checked : [])],
    deviations: reading.deviations.map((difference) => `[DEVIATION] ${difference}`),
    relevance: reading.relevance,
  };
}

function doubtOf(plan: Plan, { diff, checks, reviews }: Subject, reading: Reading): string | undefined {
  if ('unusable' in diff) return `unverified against code: ${diff.unusable}`;
  if (!reading.implemented) return reading.reason || 'the diff does not carry it out';
  if (!reading.citations.some(({ kind }) => kind === 'diff')) return 'no citation was found in the diff';
  if (checks?.passed === false) return `the work is not verified: ${checks.text}`;
  const objection = reviews.find(({ open, text }) => open && keywordCoverage(plan.title, text) >= 0.5);
  return objection && `a review of it is still open: ${objection.path}`;
}

/** Why a decision holds only for its own issue. Undefined when it passes all three parts of the gate. */
export function whyLocal({ cross_feature, non_obvious, durable }: Reconciliation['relevance']): string | undefined {
  const failures = [
    !cross_feature && 'nothing shows that it holds across features',
    !non_obvious && 'the code already tells it',
    !durable && 'it will not last',
  ];
  return failures.filter(Boolean).join('; ') || undefined;
}
