import { TiebreakError } from '../../base/errors.js';
import type { Entry } from '../../decisions/index.js';
import {
  type Architecture,
  type ArchitectureRecord,
  checkedRecord,
  danglingReferences,
  deltaFaults,
  knownEntities,
  recordPath,
  writeRecords,
} from '../../decisions/index.js';
import type { Project } from '../../project/project.js';
import { type ForeignLog, orSkip, type Reading, type Skipped } from './record.js';
import { type ForeignElement, readSwitchplinthArchitecture } from './switchplinth.js';

export type RecordCounts = Record<'added' | 'updated' | 'unchanged' | 'kept', number>;

interface ImportOptions {
  readonly prefix: string;
  readonly dryRun: boolean;
  /** The log with the imported decisions in it. Their options define entities too. */
  readonly entries: readonly Entry[];
}

/** Brings in a Switchplinth log's entities, relationships, aliases, claims, evidence and scenarios. */
export async function importArchitecture(
  project: Project,
  log: ForeignLog,
  { prefix, dryRun, entries }: ImportOptions,
): Promise<{ counts: RecordCounts; skipped: Skipped[] }> {
  const skipped: Skipped[] = [];
  const origin = prefix === '' ? 'switchplinth' : `switchplinth:${prefix}`;
  const elements = readSwitchplinthArchitecture(log, prefix, skipped);
  const { added, updated, unchanged, kept } = await writeRecords(
    project,
    (stored) => soundRecords(elements, { stored, entries, origin }, skipped),
    { dryRun, mayReplace: (stored) => stored.origin === origin && !('reviewer' in stored || 'reviewed_by' in stored) },
  );
  for (const record of kept.filter(({ record_type }) => record_type !== 'evidence')) {
    project.warn({
      path: recordPath(record),
      message: `${log.name(log.folder)} has another ${record.id}; this one is kept`,
      remedy: 'To take that one, remove this file and import again.',
    });
  }
  const counts = { added: added.length, updated: updated.length, unchanged: unchanged.length, kept: kept.length };
  return { counts, skipped };
}

/** Leaves out what `verify` would refuse. Elements come in an order in which each follows what it refers to. */
function soundRecords(
  elements: readonly ForeignElement[],
  { stored, entries, origin }: { stored: Architecture; entries: readonly Entry[]; origin: string },
  skipped: Skipped[],
): ArchitectureRecord[] {
  const entities = new Set(knownEntities(stored, entries).keys());
  const evidence = new Set(stored.evidence.map(({ id }) => id));
  const taken = new Set<string>();
  return elements.flatMap(({ type, id, path, fields }) => {
    const check = (): ArchitectureRecord => {
      const value = JSON.parse(JSON.stringify({ schema_version: 1, record_type: type, id, ...fields, origin }));
      const record = checkedRecord(type, value, path ?? id);
      const [dangling] = danglingReferences(record, entities, evidence);
      // Leaving out a judgement, or an undo, would revive what it overrules.
      if (dangling && !('reviewer' in record)) throw new TiebreakError(dangling);
      const file = recordPath(record).toLowerCase();
      if (taken.has(file)) throw new TiebreakError(`another ${type} has the same id`);
      taken.add(file);
      if (type === 'entity') entities.add(id);
      if (type === 'evidence') evidence.add(id);
      return record;
    };
    return orSkip(skipped, { id, path }, check) ?? [];
  });
}

/** The reading without the decisions whose deltas the graph could not apply. */
export function withSoundDeltas({ records, skipped, warnings }: Reading): Reading {
  const left = [...skipped];
  const sound = records.filter(({ id, place, fields }) =>
    orSkip(left, { id, ...place }, () => {
      for (const { label, delta } of fields.options ?? []) {
        const [fault] = delta ? deltaFaults(delta) : [];
        if (fault) throw new TiebreakError(`in the delta of option ${label}, ${fault}`);
      }
      return true;
    }),
  );
  return { records: sound, skipped: left, warnings };
}
