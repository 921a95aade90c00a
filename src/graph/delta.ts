import { TiebreakError, UsageError } from '../base/errors.js';
import { isRecord } from '../base/records.js';
import {
  applyJudgements,
  canonicalJson,
  changeEntry,
  deltaFaults,
  type Entry,
  findEntity,
  findEntry,
  foldName,
  getStatus,
  idFor,
  isDelta,
  knownEntities,
  type Records,
  readLog,
  readSoundArchitecture,
} from '../decisions/index.js';
import type { DeltaOperation } from '../formats/generated/architecture-delta.js';
import type { EntryOption } from '../formats/generated/entry.js';
import { oneLine } from '../formats/text.js';
import { requirePerson } from '../project/person.js';
import type { Project } from '../project/project.js';
import { toPredicate } from './statements.js';

export interface DeltaInput {
  /** An entry's id or its start. */
  readonly decision: string;
  /** An option's label or title. */
  readonly option: string;
  /** Drops the operations that the option has. */
  readonly clear?: boolean;
  /** A whole delta, which takes the place of the option's. */
  readonly delta?: unknown;
  readonly add?: readonly Record<'name' | 'kind', string>[];
  /** Entities, by id, name or alias. */
  readonly remove?: readonly string[];
  readonly link?: readonly Record<'from' | 'kind' | 'to', string>[];
  /** The ids of relationships. */
  readonly unlink?: readonly string[];
  readonly reason?: string;
}

export interface DeltaReport {
  readonly decision: string;
  readonly option: string;
  readonly operations: readonly DeltaOperation[];
  readonly changed: boolean;
}

/** An option whose delta a model got wrong, so that a what-if knows nothing of its effect. */
export interface SetAsideDelta {
  readonly decision: string;
  readonly option: string;
  readonly title: string;
  readonly errors: string[];
}

/** Adds to what an option would change, keeping the old delta in the entry's history. With nothing to do, it only reads. */
export async function editDelta(project: Project, input: DeltaInput): Promise<DeltaReport> {
  const { clear, delta, add = [], remove = [], link = [], unlink = [] } = input;
  if (!clear && delta === undefined && [add, remove, link, unlink].flat().length === 0) {
    return buildReport(findEntry(await readLog(project), input.decision).entry, input, false);
  }
  const by = await requirePerson(project, "change an option's delta");
  const records = await readSoundArchitecture(project);
  const act = { action: 'amend', by, note: input.reason };
  const { entry, change } = await changeEntry(project, input.decision, act, (entry, { entries }) => {
    const option = findOption(entry, input.option);
    const start = clear && delta === undefined ? [] : readOperations(delta === undefined ? option.delta : delta);
    const all = [...start, ...newOperations(input, records, entries, start)];
    const operations = readOperations({
      operations: [...new Map(all.map((one) => [canonicalJson(one), one])).values()],
    });
    const edited = { ...option, delta: { base: 'architecture', operations } };
    return { ...entry, options: entry.options?.map((other) => (other === option ? edited : other)) };
  });
  return buildReport(entry, input, change !== undefined);
}

function newOperations(
  { add = [], remove = [], link = [], unlink = [] }: DeltaInput,
  records: Records,
  entries: readonly Entry[],
  start: readonly DeltaOperation[],
): DeltaOperation[] {
  const known = new Map(knownEntities(records, entries));
  for (const { entity } of start) if (entity) known.set(entity.id, entity);
  const { aliases } = applyJudgements(records);
  const idOf = (typed: string): string => findEntity(known, aliases, typed).id;
  const added = add.map(({ name, kind }): DeltaOperation => {
    const id = [...known.values()].find((entity) => foldName(entity.name) === foldName(name))?.id ?? idFor(name);
    const entity = { id, kind: toPredicate(kind), name: oneLine(name) };
    known.set(id, entity);
    return { op: 'add_entity', entity, expect: { exists: false } };
  });
  const linked = link.map((edge): DeltaOperation => {
    const [from, kind, to] = [idOf(edge.from), toPredicate(edge.kind), idOf(edge.to)];
    const relationship = { id: idFor(`${from} ${kind} ${to}`), from, to, kind };
    return { op: 'add_relationship', relationship, expect: { exists: false } };
  });
  return [
    ...unlink.map((id): DeltaOperation => ({ op: 'remove_relationship', id, expect: { exists: true } })),
    ...remove.map((typed): DeltaOperation => ({ op: 'remove_entity', id: idOf(typed), expect: { exists: true } })),
    ...added,
    ...linked,
  ];
}

function readOperations(delta: unknown): DeltaOperation[] {
  if (delta === undefined) return [];
  if (isDelta(delta)) return delta.operations;
  throw new TiebreakError(`the delta is not valid: ${deltaFaults(delta).slice(0, 5).join('; ')}`, {
    remedy: 'See schemas/architecture-delta.schema.json. To drop a stored one, give --clear.',
  });
}

function findOption({ id, options = [] }: Entry, typed: string): EntryOption {
  const found =
    options.find(({ label }) => label === typed) ??
    options.find(({ label, title }) => [label, title ?? label].map(foldName).includes(foldName(typed)));
  if (found) return found;
  const labels = options.map(({ label }) => label).join(', ');
  throw new UsageError(`${id} has no option ${JSON.stringify(typed)}`, {
    remedy: labels ? `Give one of ${labels}.` : 'Only a decision that lists its options can have deltas.',
  });
}

function buildReport(entry: Entry, input: DeltaInput, changed: boolean): DeltaReport {
  const { label, delta } = findOption(entry, input.option);
  return { decision: entry.id, option: label, operations: readOperations(delta), changed };
}

/** Those of active and proposed entries. Editing or clearing a delta ends its wait. */
export async function listSetAsideDeltas(project: Project): Promise<SetAsideDelta[]> {
  const log = await readLog(project);
  return log.entries.flatMap((entry) =>
    (entry.options ?? []).flatMap(({ label, title, delta }) => {
      const review = delta?.extraction_review;
      if (!isRecord(review) || review.status !== 'required') return [];
      if (!['active', 'proposed'].includes(getStatus(log, entry))) return [];
      const errors = Array.isArray(review.errors) ? review.errors.map(String) : [];
      return { decision: entry.id, option: label, title, errors };
    }),
  );
}
