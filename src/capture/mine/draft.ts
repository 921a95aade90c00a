import type { Entry } from '../../decisions/index.js';
import { derivedName, toEntry } from '../../decisions/index.js';
import { type Candidate, SOURCE_RANKS } from '../candidate.js';
import type { Gated } from '../evidence/gate.js';

type Named = Pick<Candidate, 'source' | 'key' | 'id'>;

export function nameOf({ source, key }: Named): string {
  return derivedName(`mine:${source}:${key}`);
}

export function idOf(candidate: Named): string {
  return candidate.id ?? nameOf(candidate);
}

/** The entry as its source states it, without links. Mining makes decisions only, never a rule or a check. */
export function draftOf(found: Gated, id: string): Entry {
  return toEntry({
    id,
    type: 'decision',
    timestamp: found.timestamp,
    labels: found.labels,
    rationale: found.rationale,
    rule: found.decision,
    scope: 'project',
    alternatives_rejected: found.alternatives || undefined,
    title: found.title || undefined,
    context: found.context || undefined,
    consequences: found.consequences || undefined,
    files: found.files.length > 0 ? found.files : undefined,
    status: (found.source === 'adr' && found.status) || 'proposed',
    options: found.options?.length ? found.options : undefined,
    selected: found.selected,
    source: found.source,
    evidence: found.evidence,
    confidence: found.confidence,
  });
}

export function isMined({ source = '', evidence = [] }: Entry): boolean {
  return Object.hasOwn(SOURCE_RANKS, source) && evidence.some(({ key }) => key !== undefined);
}
