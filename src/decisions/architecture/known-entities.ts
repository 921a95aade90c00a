import { TiebreakError } from '../../base/errors.js';
import {
  type Delta,
  type DeltaEntity,
  type DeltaOperation,
  deltaFormat,
} from '../../formats/generated/architecture-delta.js';
import { schemaFaults } from '../../formats/schema.js';
import type { Entry } from '../entry.js';
import { type AliasRecord, foldName, type Records } from './record.js';

export type KnownEntities = ReadonlyMap<string, DeltaEntity>;

/** The entities that records may name: those on file, and those that any option would add. */
export function knownEntities({ entities }: Pick<Records, 'entities'>, entries: readonly Entry[]): KnownEntities {
  const offered = entries
    .flatMap(({ options = [] }) => options)
    .flatMap(({ delta }) => (delta && isDelta(delta) ? delta.operations : []))
    .flatMap(({ entity }) => entity ?? []);
  return new Map([...offered, ...entities].map((entity) => [entity.id, entity]));
}

/** The entity that a person means by an id, a name or an alias. */
export function findEntity(
  known: KnownEntities,
  aliases: readonly Pick<AliasRecord, 'entity_id' | 'name'>[],
  typed: string,
): DeltaEntity {
  const exact = known.get(typed);
  if (exact) return exact;
  const folded = foldName(typed);
  const named = [...known.values()].filter(({ id, name }) => foldName(name) === folded || foldName(id) === folded);
  const aliased = aliases
    .filter(({ name }) => foldName(name) === folded)
    .flatMap(({ entity_id }) => known.get(entity_id) ?? []);
  const [found, ...others] = named.length > 0 ? named : aliased;
  if (!found) {
    throw new TiebreakError(`no entity is called ${JSON.stringify(typed)}`, {
      remedy: 'See `tiebreak architecture list`, or add it with `tiebreak architecture add-entity`.',
    });
  }
  if (others.length === 0) return found;
  const ids = [found, ...others].map(({ id }) => id).join(', ');
  throw new TiebreakError(`${JSON.stringify(typed)} could be any of ${ids}`, { remedy: 'Give the id.' });
}

/** Every way in which a value fails to be a delta; empty when it is one. */
export function deltaFaults(value: unknown): string[] {
  if (!deltaFormat.validate(value)) return schemaFaults(deltaFormat, value);
  return value.operations.flatMap((operation, index) => {
    const needed = payloadKey(operation);
    return operation[needed] === undefined ? [`operations.${index}.${needed} is missing`] : [];
  });
}

export function isDelta(value: unknown): value is Delta {
  return deltaFaults(value).length === 0;
}

function payloadKey({ op }: DeltaOperation): 'id' | 'entity' | 'relationship' {
  if (op.startsWith('remove_')) return 'id';
  return op.endsWith('_entity') ? 'entity' : 'relationship';
}
