import { timestamp } from '../base/clock.js';
import { TiebreakError, UsageError } from '../base/errors.js';
import { argument, field, type Input, required } from '../base/input.js';
import {
  type ArchitectureRecord,
  allRecords,
  applyJudgements,
  type EntityRecord,
  entitiesNamed,
  findEntity,
  foldName,
  idFor,
  isMadeByPerson,
  knownEntities,
  type Records,
  readArchitecture,
  readLog,
  readSoundArchitecture,
  recordPath,
  writeRecords,
} from '../decisions/index.js';
import { oneLine } from '../formats/text.js';
import { requirePerson } from '../project/person.js';
import type { Project } from '../project/project.js';
import { toPredicate } from './statements.js';

export interface RecordChange {
  readonly record: ArchitectureRecord;
  readonly path: string;
  readonly result: 'added' | 'updated' | 'unchanged' | 'removed';
}

export const ADD_ENTITY_INPUT = {
  name: argument(field.text('what people call it')),
  kind: required(field.text('such as service, datastore or queue', { takes: 'kind' })),
  id: field.text('by default, made from the name', { takes: 'id' }),
  description: field.text('what it is for'),
  replace: field.boolean('take the place of the entity that has this id or name'),
};
export type EntityInput = Input<typeof ADD_ENTITY_INPUT>;

export type RecordList = Pick<Records, 'entities' | 'relationships' | 'scenarios'>;

interface EntityVerdict {
  /** An id, a name or an alias. */
  readonly entity: string;
  readonly verdict: 'reject' | 'restore';
  readonly reason?: string;
}

/** The entities, relationships and scenarios on file, with no decision applied. */
export async function listRecords(project: Project): Promise<RecordList> {
  const { entities, relationships, scenarios } = await readArchitecture(project);
  return { entities, relationships, scenarios };
}

export async function addEntity(project: Project, input: EntityInput): Promise<RecordChange> {
  await requirePerson(project, 'add an entity');
  const [name, kind] = [oneLine(input.name), toPredicate(input.kind)];
  if (name === '' || kind === '') throw new UsageError('an entity needs a name and a kind');
  return store(project, input.replace, ({ entities }) => {
    const id = input.id ?? entities.find((entity) => foldName(entity.name) === foldName(name))?.id ?? idFor(name);
    return { schema_version: 1, record_type: 'entity', id, kind, name, description: input.description };
  });
}

/** Each end is an entity's id, name or alias. */
export async function addRelationship(
  project: Project,
  input: Record<'from' | 'kind' | 'to', string>,
): Promise<RecordChange> {
  await requirePerson(project, 'add a relationship');
  const { entries } = await readLog(project);
  const kind = toPredicate(input.kind);
  return store(project, false, (records) => {
    const [known, { aliases }] = [knownEntities(records, entries), applyJudgements(records)];
    const [from, to] = [findEntity(known, aliases, input.from).id, findEntity(known, aliases, input.to).id];
    const same = records.relationships.find((edge) => edge.from === from && edge.kind === kind && edge.to === to);
    return (
      same ?? { schema_version: 1, record_type: 'relationship', id: idFor(`${from} ${kind} ${to}`), from, to, kind }
    );
  });
}

async function store(
  project: Project,
  replace: boolean | undefined,
  make: (records: Records) => ArchitectureRecord,
): Promise<RecordChange> {
  const report = await writeRecords(project, (records) => [make(records)], { mayReplace: () => replace === true });
  for (const result of ['added', 'updated', 'unchanged'] as const) {
    for (const record of report[result]) return { record, path: recordPath(record), result };
  }
  throw new TiebreakError(`${report.kept[0]?.id} exists, and reads otherwise`, {
    remedy: 'Remove it first. An entity also takes --replace, or another --id.',
  });
}

/** Deletes an entity that nothing names, a relationship or a scenario. */
export async function removeRecord(project: Project, { id }: { readonly id: string }): Promise<RecordChange> {
  await requirePerson(project, 'remove a record');
  const stored = await readSoundArchitecture(project);
  const [record, twin] = [...stored.entities, ...stored.relationships, ...stored.scenarios].filter(
    (one) => one.id === id,
  );
  if (!record) {
    throw new TiebreakError(`no entity, relationship or scenario has the id ${JSON.stringify(id)}`, {
      remedy: 'See `tiebreak architecture list`. A claim or alias is rejected, not removed.',
    });
  }
  const path = recordPath(record, stored.renamed);
  if (twin) {
    throw new TiebreakError(`${recordPath(twin, stored.renamed)} has the same id`, {
      path,
      remedy: 'Delete the file that you mean.',
    });
  }
  const refuseIfNamed = (records: Records): [] => {
    const users = allRecords({ ...records, ...applyJudgements(records) }).filter((other) =>
      entitiesNamed(other).includes(id),
    );
    if (record.record_type !== 'entity' || users.length === 0) return [];
    throw new TiebreakError(`${id} is named by ${users.map((user) => user.id).join(', ')}`, {
      remedy:
        'Remove those relationships, and reject those claims and aliases, first. For an inferred entity, use `reject-entity`.',
    });
  };
  await writeRecords(project, refuseIfNamed, { remove: [record], mayReplace: () => true });
  return { record, path, result: 'removed' };
}

/** Rejects an inferred entity, or takes that back. Its record stays, so that mining does not infer it again. */
export async function judgeEntity(project: Project, input: EntityVerdict): Promise<RecordChange> {
  const { name } = await requirePerson(project, `${input.verdict} an entity`);
  const signature = {
    reviewed_by: name,
    reviewed_at: timestamp(project.clock),
    reason: input.reason?.trim() || undefined,
  };
  let record!: EntityRecord;
  const judge = (records: Records): EntityRecord[] => {
    const { id } = findEntity(knownEntities(records, []), records.aliases, input.entity);
    return records.entities
      .filter((entity) => entity.id === id)
      .map((entity) => {
        record = input.verdict === 'reject' ? rejected(records, entity, signature) : restored(entity);
        return record;
      });
  };
  const { updated } = await writeRecords(project, judge, { mayReplace: () => true });
  return { record, path: recordPath(record), result: updated.length > 0 ? 'updated' : 'unchanged' };
}

function rejected(records: Records, entity: EntityRecord, signature: Partial<EntityRecord>): EntityRecord {
  const { id, epistemic_state } = entity;
  if (epistemic_state === 'rejected') return entity;
  if (epistemic_state !== 'inferred') {
    throw new TiebreakError(`${id} was not inferred`, { remedy: 'Delete it with `tiebreak architecture remove`.' });
  }
  const users = allRecords({ ...records, ...applyJudgements(records) }).filter(
    (other) => isMadeByPerson(other) && entitiesNamed(other).includes(id),
  );
  if (users.length === 0) return { ...entity, epistemic_state: 'rejected', ...signature };
  throw new TiebreakError(
    `${id} is named by ${users.map((user) => user.id).join(', ')}, which a person stands behind`,
    {
      remedy: 'Remove those relationships, and reject those claims and aliases, first.',
    },
  );
}

function restored(entity: EntityRecord): EntityRecord {
  if (entity.epistemic_state !== 'rejected') return entity;
  const { reviewed_by: _by, reviewed_at: _at, reason: _reason, ...rest } = entity;
  return { ...rest, epistemic_state: entity.evidence?.length ? 'inferred' : undefined };
}
