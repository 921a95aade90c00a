import type { Entry } from '../../decisions/index.js';
import { type ArchitectureRecord, allRecords, isDelta, isMadeByPerson, type Records } from '../../decisions/index.js';
import { passageHash, splitPassages } from '../../formats/passages.js';
import { standingCatalog } from './catalog.js';
import { MINED, type Placed, toRecords } from './to-records.js';

export interface Found {
  /** What a model has read in this run, and the documents that it was shown. */
  readonly model?: {
    readonly origin: string;
    readonly findings: readonly Placed[];
    readonly paths: ReadonlySet<string>;
  };
  /** The text of a document that still speaks for the architecture. */
  textOf(path: string): string | undefined;
}

export interface RecordsPlan {
  readonly wanted: ArchitectureRecord[];
  readonly withdrawn: ArchitectureRecord[];
  /** The records once both are applied. */
  readonly after: Records;
}

/** Only what mining inferred is ever changed or withdrawn. */
export function isMinedRecord(record: ArchitectureRecord): boolean {
  return !isMadeByPerson(record) && 'origin' in record && record.origin?.split(':')[0] === MINED;
}

export function planRecords(stored: Records, entries: readonly Entry[], found: Found): RecordsPlan {
  const all = allRecords(stored);
  const others = all.filter((record) => !isMinedRecord(record));
  const planned = new Map(others.map((record) => [recordKey(record), record]));
  const add = (records: readonly ArchitectureRecord[]): void => {
    for (const record of records) if (!planned.has(recordKey(record))) planned.set(recordKey(record), record);
  };
  const isCurrent = currentTest(stored, found);
  const isReread = (id: string): boolean => found.model?.paths.has(isCurrent(id) ?? '') ?? false;
  // A reading cannot be made again for free, so it stands while its passages do.
  add(
    all.filter(
      (record) =>
        isMinedRecord(record) && 'evidence' in record && record.evidence?.some((id) => isCurrent(id) && !isReread(id)),
    ),
  );
  if (found.model) {
    const { findings, origin } = found.model;
    add(toRecords(findings, { origin, stored, catalog: standingCatalog(sorted(planned.values()), entries) }));
  }

  // What anything that stays refers to stays too. A map's iterator also visits what is added meanwhile.
  const spare = all.filter((record) => !planned.has(recordKey(record)));
  const spareById = new Map(spare.map((record) => [record.id, record]));
  const keep = (id: string): void => {
    const record = spareById.get(id);
    if (record?.record_type === 'evidence') add([{ ...record, state: isCurrent(id) ? undefined : 'unresolved' }]);
    else if (record) add([record]);
  };
  for (const id of entries.flatMap(namedByDeltas)) keep(id);
  for (const record of planned.values()) for (const id of namedBy(record)) keep(id);

  return {
    wanted: [...planned.values()].filter(isMinedRecord),
    withdrawn: spare.filter((record) => !planned.has(recordKey(record))),
    after: sorted(planned.values()),
  };
}

/** Gives the path of a piece of evidence whose passage is still there. */
function currentTest({ evidence }: Records, { textOf }: Found): (id: string) => string | undefined {
  const byId = new Map(evidence.map((record) => [record.id, record]));
  const hashes = new Map<string, Set<string>>();
  return (id) => {
    const { path, hash = '' } = byId.get(id) ?? {};
    if (path === undefined) return undefined;
    if (!hashes.has(path))
      hashes.set(path, new Set(splitPassages(textOf(path) ?? '', 1).map(({ text }) => passageHash(text))));
    return hashes.get(path)?.has(hash) ? path : undefined;
  };
}

function namedBy(record: ArchitectureRecord): string[] {
  if (record.record_type === 'evidence' || record.record_type === 'scenario') return [];
  const { evidence = [] } = record;
  if (record.record_type === 'entity') return evidence;
  if (record.record_type === 'relationship') return [...evidence, record.from, record.to];
  const ends = record.record_type === 'alias' ? [record.entity_id] : [record.subject, record.object];
  return [...evidence, ...ends, ...(record.supersedes ?? []), record.reviews ?? ''];
}

function namedByDeltas({ options = [] }: Entry): string[] {
  return options
    .flatMap(({ delta }) => (delta && isDelta(delta) ? delta.operations : []))
    .flatMap(({ id, relationship }) => (relationship ? [relationship.from, relationship.to] : (id ?? [])));
}

function recordKey({ record_type, id }: ArchitectureRecord): string {
  return `${record_type}/${id}`;
}

function sorted(records: Iterable<ArchitectureRecord>): Records {
  const all = [...records].sort((a, b) => (a.id < b.id ? -1 : 1));
  return {
    entities: all.filter((record) => record.record_type === 'entity'),
    relationships: all.filter((record) => record.record_type === 'relationship'),
    aliases: all.filter((record) => record.record_type === 'alias'),
    claims: all.filter((record) => record.record_type === 'claim'),
    evidence: all.filter((record) => record.record_type === 'evidence'),
    scenarios: all.filter((record) => record.record_type === 'scenario'),
  };
}
