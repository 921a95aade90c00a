import { isTypable } from '../../decisions/index.js';
import { entryFormat } from '../../formats/generated/entry.js';
import type { Candidate } from '../candidate.js';
import { type Gated, gate } from '../evidence/gate.js';
import { mergeDuplicates } from '../evidence/merge.js';

/** The candidates that pass the gate, one for each decision, best first. */
export function findingsOf(candidates: readonly Candidate[]): { findings: Gated[]; dropped: number } {
  // A sentence of an ADR is neither another decision nor a second source for that one.
  const records = new Set(candidates.flatMap(({ source, span }) => (source === 'adr' && span.path) || []));
  const distinct = candidates.filter(({ source, span }) => source === 'adr' || !records.has(span.path ?? ''));
  const gated = withOwnKeys(distinct.map(storable)).flatMap((candidate) => gate(candidate) ?? []);
  const adrs = new Map(gated.filter(({ source }) => source === 'adr').map((adr) => [adr.key, adr]));
  const findings = mergeDuplicates(gated).map((merged) => {
    // An ADR may bind at once, so unreviewed text adds evidence to it and nothing else.
    const adr = merged.source === 'adr' ? adrs.get(merged.key) : undefined;
    return adr ? { ...adr, evidence: merged.evidence, confidence: merged.confidence } : merged;
  });
  return { findings: findings.sort(bestFirst), dropped: distinct.length - gated.length };
}

/** A date or an id that the log would refuse is left out, so that one odd record does not stop all others. */
function storable(candidate: Candidate): Candidate {
  const { id, timestamp } = candidate;
  return {
    ...candidate,
    id: id && isTypable(id) ? id : undefined,
    timestamp: timestamp && entryFormat.validate({ id: 'any', timestamp }) ? timestamp : undefined,
  };
}

/** Two ADRs always make two entries, so of those with one key, the later ones are told apart by their paths. */
function withOwnKeys(candidates: readonly Candidate[]): Candidate[] {
  const taken = new Set<string>();
  const originalsFirst = candidates.toSorted((a, b) => Number(a.id !== undefined) - Number(b.id !== undefined));
  return originalsFirst.map((candidate) => {
    if (candidate.source !== 'adr') return candidate;
    let { key } = candidate;
    while (taken.has(key)) key += `@${candidate.span.path}`;
    taken.add(key);
    return { ...candidate, key };
  });
}

function bestFirst(a: Gated, b: Gated): number {
  const order = (one = '', other = ''): number => Number(one > other) - Number(one < other);
  return (
    b.confidence - a.confidence ||
    (b.repeats ?? 1) - (a.repeats ?? 1) ||
    order(b.timestamp, a.timestamp) ||
    order(a.source + a.key, b.source + b.key)
  );
}
