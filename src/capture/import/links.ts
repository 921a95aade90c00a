import type { Diagnostic } from '../../base/diagnostics.js';
import { parseTime } from '../../decisions/index.js';
import type { ForeignRecord, Skipped } from './record.js';

export interface Linked {
  readonly record: ForeignRecord;
  status: ForeignRecord['status'];
  readonly supersedes: Set<string>;
  readonly related: Set<string>;
}

interface Surroundings {
  /** Whether an earlier import brought this id. */
  isInLog(id: string): boolean;
  /** The entry that replaces this id in the log, where the import has no say in that link. */
  fixedSuccessor(id: string): string | undefined;
  readonly skipped: readonly Skipped[];
  warn(warning: Diagnostic): void;
}

/**
 * Settles links so that the log stays sound: none dangles, no chain is a ring, nothing has two successors. The result
 * is ordered so that each links only to those before it, and an import that is cut short leaves a valid log.
 */
export function linkRecords(records: readonly ForeignRecord[], around: Surroundings): Linked[] {
  const time = ({ fields }: ForeignRecord): number => parseTime(fields.timestamp ?? '') || 0;
  const nodes = new Map<string, Linked>(
    records
      .toSorted((one, other) => time(one) - time(other) || (one.id < other.id ? -1 : 1))
      .map((record) => [record.id, { record, status: record.status, supersedes: new Set(), related: new Set() }]),
  );
  const successors = linkSuccessors(nodes, around);
  const ordered = olderFirst(nodes, successors);
  const before = new Set<string>();
  for (const node of ordered) {
    const { id, place, related = [] } = node.record;
    for (const other of related) node.related.add(other);
    for (const other of node.related) {
      if (before.has(other) || (!nodes.has(other) && around.isInLog(other))) continue;
      node.related.delete(other);
      // The link has no direction, so the later of the two can hold it.
      if (other !== id) nodes.get(other)?.related.add(id);
      if (!nodes.has(other)) around.warn({ ...place, message: leftOut(id, other) });
    }
    before.add(id);
  }
  holdBackReplaced(nodes, successors, around);
  return ordered;
}

function leftOut(id: string, other: string): string {
  return `${id} links to ${other}, which is not among the imported records, so the link is left out`;
}

/** Gives each id's successor. */
function linkSuccessors(nodes: ReadonlyMap<string, Linked>, around: Surroundings): Map<string, string> {
  const successors = new Map<string, string>();
  const successorOf = (id: string): string | undefined => successors.get(id) ?? around.fixedSuccessor(id);
  const link = (newer: Linked, older: string): void => {
    const { id, place, status } = newer.record;
    const warn = (message: string): void => around.warn({ ...place, message });
    const rival = successorOf(older) ?? id;
    const chain = new Set([id]);
    for (const step of chain) chain.add(successorOf(step) ?? step);
    if (!nodes.has(older) && !around.isInLog(older)) warn(leftOut(id, older));
    else if (chain.has(older)) warn(`${id} supersedes ${older}, which would close a cycle, so the link is left out`);
    else if (rival !== id) {
      warn(`${id} supersedes ${older}, as ${rival} already does, so it is linked as related`);
      newer.related.add(older);
    } else {
      successors.set(older, id);
      newer.supersedes.add(older);
      // The log derives this status from a link that is in force.
      const replaced = nodes.get(older);
      if (replaced?.status === 'superseded' && (status === 'active' || status === 'superseded')) {
        replaced.status = 'active';
      }
    }
  };
  // Those in force come first, so that a proposal cannot take the place of a real successor.
  const inForce = ({ status }: Linked): number => Number(status === 'active' || status === 'superseded');
  for (const node of [...nodes.values()].sort((one, other) => inForce(other) - inForce(one))) {
    for (const older of node.record.supersedes ?? []) link(node, older);
  }
  for (const { id, place, supersededBy } of [...nodes.values()].map(({ record }) => record)) {
    if (supersededBy === undefined || successors.get(id) === supersededBy) continue;
    const newer = nodes.get(supersededBy);
    if (newer) link(newer, id);
    else if (!around.isInLog(supersededBy)) around.warn({ ...place, message: leftOut(id, supersededBy) });
  }
  return successors;
}

function olderFirst(nodes: ReadonlyMap<string, Linked>, successors: ReadonlyMap<string, string>): Linked[] {
  const ordered = new Set<Linked>();
  const met = new Set<Linked>();
  const isReady = (node: Linked): boolean =>
    met.has(node) && [...node.supersedes].every((id) => [nodes.get(id)].every((older) => !older || ordered.has(older)));
  for (const start of nodes.values()) {
    met.add(start);
    let node: Linked | undefined = start;
    for (; node && !ordered.has(node) && isReady(node); node = nodes.get(successors.get(node.record.id) ?? '')) {
      ordered.add(node);
    }
  }
  return [...ordered];
}

/** A decision must not come back into force because the record that replaced it is damaged. */
function holdBackReplaced(
  nodes: ReadonlyMap<string, Linked>,
  successors: ReadonlyMap<string, string>,
  around: Surroundings,
): void {
  for (const { id = 'a skipped record', supersedes = [] } of around.skipped) {
    for (const node of supersedes.flatMap((older) => nodes.get(older) ?? [])) {
      const { id: older, place } = node.record;
      if (node.status !== 'active' || successors.has(older) || around.fixedSuccessor(older)) continue;
      node.status = 'proposed';
      around.warn({ ...place, message: `${older} is held as proposed, since ${id} claims to supersede it` });
    }
  }
}
