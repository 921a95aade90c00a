import { type EvidenceRecord, type Records, SAME_ENTITY, type Statement } from '../../decisions/index.js';

/** A claim, alias or same-entity link as a person reads it. For an alias, `object` is the other name. */
export interface ListedClaim {
  readonly id: string;
  readonly type: 'claim' | 'alias' | 'same_entity';
  /** Such as "Order Service publishes to Kafka". */
  readonly text: string;
  readonly subject: string;
  readonly predicate: string;
  readonly object: string;
  readonly state: Statement['epistemic_state'];
  readonly confidence?: number;
  readonly evidence: readonly Pick<EvidenceRecord, 'id' | 'path' | 'heading' | 'quote' | 'state'>[];
  readonly reviewed_by?: string;
  readonly reviewed_at?: string;
  readonly reason?: string;
}

/** `names` gives each entity's name by its id. */
export function describer(
  records: Records,
  names: ReadonlyMap<string, { name: string }>,
): (record: Statement) => ListedClaim {
  const evidence = new Map(records.evidence.map((row) => [row.id, row]));
  const nameOf = (id: string): string => names.get(id)?.name ?? id;
  return (record) => {
    const { id, epistemic_state: state, confidence, reviewed_by, reviewed_at, reason } = record;
    const cited = (record.evidence ?? [])
      .flatMap((key) => evidence.get(key) ?? [])
      .map(({ id, path, heading, quote, state }) => ({ id, path, heading, quote, state }));
    return { id, ...wording(record, nameOf), state, confidence, evidence: cited, reviewed_by, reviewed_at, reason };
  };
}

function wording(
  record: Statement,
  nameOf: (id: string) => string,
): Pick<ListedClaim, 'type' | 'text' | 'subject' | 'predicate' | 'object'> {
  if (record.record_type === 'alias') {
    const { entity_id: subject, name: object } = record;
    return { type: 'alias', text: `${nameOf(subject)} is also called ${object}`, subject, predicate: 'alias', object };
  }
  const { subject, predicate, object } = record;
  if (predicate === SAME_ENTITY) {
    const text = `${nameOf(subject)} (${subject}) is the same as ${nameOf(object)} (${object})`;
    return { type: 'same_entity', text, subject, predicate, object };
  }
  const text = `${nameOf(subject)} ${predicate.replaceAll('_', ' ')} ${nameOf(object)}`;
  return { type: 'claim', text, subject, predicate, object };
}
