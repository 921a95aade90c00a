import { isRecord } from '../../base/records.js';
import type { Base, ChoiceOption } from './model.js';
import type { GraphEntity, GraphRelationship } from './types.js';

/** One operation of a delta, checked, with merged ids replaced by those that stand for them. */
export type Step = {
  readonly verb: 'add' | 'replace' | 'remove';
  readonly id: string;
  readonly expected?: boolean;
} & (
  | { readonly type: 'entity'; readonly value?: GraphEntity }
  | { readonly type: 'relationship'; readonly value?: GraphRelationship }
);

/** An entity and a relationship may have the same id. */
export function keyOf(type: Step['type'], id: string): string {
  return `${type} ${id}`;
}

/** The sound operations of an option. */
export function stepsOf(base: Base, option: ChoiceOption): Step[] {
  return option.operations.map((operation) => readStep(base, operation)).filter((step) => typeof step !== 'string');
}

/** The keys of every element that a step writes or points at. */
export function keysIn(step: Step): string[] {
  const ends = step.type === 'relationship' && step.value ? [step.value.from, step.value.to] : [];
  return [keyOf(step.type, step.id), ...ends.map((id) => keyOf('entity', id))];
}

/** The step, or what is wrong with the operation. */
export function readStep({ standsFor }: Base, operation: unknown): Step | string {
  if (!isRecord(operation)) return 'it is not a map';
  const [verb, type, extra] = String(operation.op).split('_');
  const isVerb = verb === 'add' || verb === 'replace' || verb === 'remove';
  if (!isVerb || (type !== 'entity' && type !== 'relationship') || extra !== undefined) {
    return `its op is ${JSON.stringify(operation.op ?? null)}, not add_, replace_ or remove_ with entity or relationship`;
  }
  const given = operation[type];
  const payload = isRecord(given) ? given : {};
  const named = textOf(payload.id) || textOf(operation.id);
  if (!named) return `it lacks the id of the ${type}`;
  const exists = isRecord(operation.expect) ? operation.expect.exists : operation.expect;
  if (exists !== undefined && exists !== null && typeof exists !== 'boolean') {
    return 'its expect.exists is neither true nor false';
  }
  const id = standsFor[type].get(named) ?? named;
  const common = { verb, id, expected: exists ?? undefined } as const;
  if (verb === 'remove') return { ...common, type };

  const lacking = (type === 'entity' ? ['kind', 'name'] : ['kind', 'from', 'to']).filter(
    (key) => !textOf(payload[key]),
  );
  if (lacking.length > 0) return `its ${type} lacks ${lacking.join(' and ')}`;
  const kind = textOf(payload.kind);
  if (type === 'entity') {
    const description = textOf(payload.description) || undefined;
    return { ...common, type, value: { id, name: textOf(payload.name), kind, description } };
  }
  const end = (value: unknown): string => standsFor.entity.get(textOf(value)) ?? textOf(value);
  return { ...common, type, value: { id, from: end(payload.from), to: end(payload.to), kind } };
}

function textOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}
