import { timestamp } from '../base/clock.js';
import { TiebreakError } from '../base/errors.js';
import {
  allRecords,
  type EntityRecord,
  effective,
  entitiesNamed,
  findEntity,
  isPersons,
  knownEntities,
  type Records,
  recordPath,
  writeRecords,
} from '../decisions/index.js';
import { requirePerson } from '../project/person.js';
import type { Project } from '../project/project.js';
import type { RecordChange } from './edit-records.js';

interface EntityVerdict {
  /** An id, a name or an alias. */
  readonly entity: string;
  readonly verdict: 'reject' | 'restore';
  readonly reason?: string;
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
  const users = allRecords({ ...records, ...effective(records) }).filter(
    (other) => isPersons(other) && entitiesNamed(other).includes(id),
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
