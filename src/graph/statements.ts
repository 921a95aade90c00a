import { TiebreakError, UsageError } from '../base/errors.js';
import {
  type AliasRecord,
  EDGE_PREDICATES,
  findEntity,
  type KnownEntities,
  SAME_ENTITY,
  type Statement,
} from '../decisions/index.js';
import { oneLine } from '../formats/text.js';

/** A statement as a person types it. With the predicate `alias`, the object is another name of the subject. */
export interface Wording {
  readonly subject: string;
  readonly predicate: string;
  readonly object: string;
}

/** "Publishes to" and `publishes-to` are both `publishes_to`. */
export const toPredicate = (typed: string): string => oneLine(typed).toLowerCase().replace(/[ -]/g, '_');

/** The asserted statement, with names turned into ids. It has no id of its own yet. */
export function toStatement(wording: Wording, known: KnownEntities, aliases: readonly AliasRecord[]): Statement {
  const predicate = toPredicate(wording.predicate);
  const text = oneLine(wording.object);
  if (predicate === '' || text === '') throw new UsageError('the predicate and the object must not be empty');
  const subject = findEntity(known, aliases, wording.subject);
  const epistemic_state = 'asserted';
  if (predicate === 'alias') {
    return { schema_version: 1, record_type: 'alias', id: '', entity_id: subject.id, name: text, epistemic_state };
  }
  const linksEntities = predicate === SAME_ENTITY || EDGE_PREDICATES.has(predicate);
  const object = linksEntities ? findEntity(known, aliases, text).id : text;
  return { schema_version: 1, record_type: 'claim', id: '', subject: subject.id, predicate, object, epistemic_state };
}

/** Refuses a same-entity link that could merge nothing. */
export function checkLink(record: Statement, entities: readonly { id: string; kind: string }[]): void {
  if (record.record_type !== 'claim' || record.predicate !== SAME_ENTITY || record.epistemic_state === 'rejected')
    return;
  const [one, other] = [record.subject, record.object].map((id) => entities.find((entity) => entity.id === id));
  const remedy = 'Link two entities of one kind that each have a record.';
  if (!one || !other) throw new TiebreakError(`${one ? record.object : record.subject} has no record`, { remedy });
  if (one === other) throw new TiebreakError(`both sides are ${one.id}`, { remedy });
  if (one.kind !== other.kind) {
    throw new TiebreakError(`${one.id} is of the kind ${one.kind}, and ${other.id} of the kind ${other.kind}`, {
      remedy,
    });
  }
}
