import { type Delta, type DeltaOperation, deltaFormat } from '../../formats/generated/architecture-delta.js';
import { schemaFaults } from '../../formats/schema.js';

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
