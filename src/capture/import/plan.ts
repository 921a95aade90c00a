import type { Diagnostic } from '../../base/diagnostics.js';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import {
  admitId,
  canonicalJson,
  type Entry,
  findSuccessors,
  followingVersion,
  hasBrokenSeal,
  isLeftToSource,
  oldValues,
  parseTime,
  sealed,
  toEntry,
  withMirroredLinks,
} from '../../decisions/index.js';
import { type ForeignRecord, type ImportFormat, orSkip, type Reading, type Skipped } from './record.js';

export interface ImportPlan {
  /** In the order in which they can be written. */
  readonly added: Entry[];
  /** Each `next` is sealed, and has the change in its history. */
  readonly updated: { readonly before: Entry; readonly next: Entry }[];
  readonly unchanged: string[];
  /** Entries that differ from their source in keys that were changed here. */
  readonly kept: { readonly id: string; readonly keys: string[] }[];
  readonly snapshots: Map<string, string>;
  readonly skipped: Skipped[];
  readonly warnings: Diagnostic[];
}

export interface Origin {
  readonly format: ImportFormat;
  /** The log's folder, where it lies in the project. */
  readonly from?: string;
  /** Put before every id. */
  readonly prefix: string;
}

/** The keys that a source can give. Others, such as an outcome, are never an import's to remove. */
const SOURCE_KEYS = new Set([
  ...['timestamp', 'labels', 'rationale', 'rule', 'scope', 'alternatives_rejected', 'title', 'context'],
  ...['consequences', 'files', 'status', 'options', 'selected', 'decided_by', 'evidence', 'links', 'supersedes'],
  ...['refs', 'imported'],
]);

interface Linked {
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

/** What importing one log would do to these entries. It reads and writes nothing. */
export function planImport(entries: Entry[], reading: Reading, origin: Origin): ImportPlan {
  const [skipped, warnings] = [[...reading.skipped], [...reading.warnings]];
  const plan: ImportPlan = { added: [], updated: [], unchanged: [], kept: [], snapshots: new Map(), skipped, warnings };
  const byId = new Map(entries.map((entry) => [entry.id.toLowerCase(), entry]));
  const inLog = (id: string): Entry | undefined => byId.get(`${origin.prefix}${id}`.toLowerCase());
  const taken = new Set<string>();
  const sound = withoutRivals(reading.records, skipped).filter((record) => {
    const fresh = orSkip(skipped, about(record), () => {
      const entry = toImportedEntry(
        { record, status: record.status, supersedes: new Set(), related: new Set() },
        origin,
      );
      const known = inLog(record.id);
      if (known && !isSameRecord(known, entry)) taken.add(record.id);
      requireRoom(entry, known);
      return entry;
    });
    return fresh !== undefined;
  });
  const followsSource = new Set(
    sound.flatMap(({ id }) => inLog(id) ?? []).filter((entry) => isLeftToSource(entry, 'links', 'import')),
  );
  const linked = linkRecords(sound, {
    skipped,
    warn: (warning) => warnings.push(warning),
    isInLog: (id) => !taken.has(id) && inLog(id)?.id === origin.prefix + id && inLog(id)?.source === origin.format,
    fixedSuccessor: (id) => {
      const older = inLog(id);
      const successor = older && findSuccessors({ entries }, older).find((entry) => !followsSource.has(entry));
      return successor?.id.startsWith(origin.prefix) ? successor.id.slice(origin.prefix.length) : successor?.id;
    },
  });
  for (const node of linked) {
    const [fresh, before] = [toImportedEntry(node, origin), inLog(node.record.id)];
    for (const [path, text] of node.record.snapshots ?? []) plan.snapshots.set(path, text);
    if (!before) {
      plan.added.push(sealed(fresh));
      continue;
    }
    const { next, kept } = followed(before, fresh);
    if (kept.length > 0) plan.kept.push({ id: before.id, keys: kept });
    const version = followingVersion(before, next, 'import');
    if (version) plan.updated.push({ before, next: version });
    else plan.unchanged.push(before.id);
  }
  return plan;
}

function about({ id, place, supersedes }: ForeignRecord): Omit<Skipped, 'message'> {
  return { ...place, id, supersedes };
}

/** Equal copies of a record count once. Of different records with one id, none is picked. */
function withoutRivals(records: readonly ForeignRecord[], skipped: Skipped[]): ForeignRecord[] {
  const byId = new Map<string, ForeignRecord[]>();
  for (const record of records)
    byId.set(record.id.toLowerCase(), [...(byId.get(record.id.toLowerCase()) ?? []), record]);
  const meaning = ({ place: _place, fields, ...rest }: ForeignRecord): string =>
    canonicalJson({ ...rest, ...fields, evidence: undefined });
  return [...byId.values()].flatMap((copies) => {
    if (copies.length === 1 || new Set(copies.map(meaning)).size === 1) return copies.slice(0, 1);
    const message = `${copies.length} different records have this id`;
    skipped.push(...copies.map((copy) => ({ ...about(copy), message, remedy: 'Give each its own.' })));
    return [];
  });
}

function toImportedEntry({ record, status, supersedes, related }: Linked, { format, from, prefix }: Origin): Entry {
  const ids = (targets: Set<string>): string[] | undefined =>
    targets.size > 0 ? [...targets].map((id) => prefix + id) : undefined;
  const data = {
    id: prefix + record.id,
    type: 'decision',
    category: 'architecture',
    scope: 'project',
    ...record.fields,
    status,
    source: format,
    links: supersedes.size + related.size > 0 ? { supersedes: ids(supersedes), relates_to: ids(related) } : undefined,
    imported: { from, ...record.fields.imported },
  };
  // As it will be read back, so that an unchanged record compares equal.
  return withMirroredLinks(toEntry(JSON.parse(JSON.stringify(data))));
}

function requireRoom(entry: Entry, known: Entry | undefined): void {
  admitId({ stored: [] }, entry.id);
  // Half the limit leaves room for indentation and for one earlier version in its history.
  if (Buffer.byteLength(JSON.stringify(entry, null, 2)) > LIMITS.fragmentBytes / 2) {
    throw new TiebreakError('the record is too large for an entry', { remedy: 'Shorten it.' });
  }
  if (!known) return;
  if (!isSameRecord(known, entry)) {
    throw new TiebreakError(`the log already has a different entry with the id ${known.id}`, {
      remedy: 'Import this log with --prefix, to keep its ids apart.',
    });
  }
  if (hasBrokenSeal(known)) {
    throw new TiebreakError('its entry was edited after it was sealed', {
      remedy: `Restore the entry, or keep the edit with \`tiebreak decisions amend ${known.id} --accept-edit\`.`,
    });
  }
}

/** The entry with what its source says now, and the keys in which it keeps a change of its own instead. */
function followed(entry: Entry, fresh: Entry): { next: Entry; kept: string[] } {
  const follows = (key: string): boolean => isLeftToSource(entry, key, 'import');
  // compozy drops a record's rationale, with its index row, when the record is superseded.
  const differing = Object.keys(oldValues(entry, fresh)).filter(
    (key) => SOURCE_KEYS.has(key) && (key !== 'rationale' || fresh.rationale !== ''),
  );
  const values = new Map<string, unknown>(Object.entries(fresh));
  const taken = differing.filter(follows).map((key) => [key, values.get(key)]);
  return { next: toEntry({ ...entry, ...Object.fromEntries(taken) }), kept: differing.filter((key) => !follows(key)) };
}

/** Whether an entry came from this record, and not from another log that uses the same id. */
function isSameRecord(entry: Entry, fresh: Entry): boolean {
  if (entry.source !== fresh.source || entry.id !== fresh.id) return false;
  if (fresh.imported?.from !== undefined && entry.imported?.from === fresh.imported.from) return true;
  const versions = [entry, ...(entry.history ?? []).map(({ old }) => old)];
  return versions.some(({ title, rule }) => rule === fresh.rule || (title !== undefined && title === fresh.title));
}

/**
 * Settles links so that the log stays sound: none dangles, no chain is a ring, nothing has two successors. The result
 * is ordered so that each links only to those before it, and an import that is cut short leaves a valid log.
 */
function linkRecords(records: readonly ForeignRecord[], around: Surroundings): Linked[] {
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
  const findSuccessor = (id: string): string | undefined => successors.get(id) ?? around.fixedSuccessor(id);
  const link = (newer: Linked, older: string): void => {
    const { id, place, status } = newer.record;
    const warn = (message: string): void => around.warn({ ...place, message });
    const rival = findSuccessor(older) ?? id;
    const chain = new Set([id]);
    for (const step of chain) chain.add(findSuccessor(step) ?? step);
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
