import { timestamp } from '../base/clock.js';
import { TiebreakError, UsageError } from '../base/errors.js';
import { argument, field, type Input, required } from '../base/input.js';
import {
  applyJudgements,
  derivedId,
  type KnownEntities,
  knownEntities,
  latestPerStatement,
  notUndone,
  type Records,
  readLog,
  type Statement,
  statementKey,
  statementParts,
  writeRecords,
} from '../decisions/index.js';
import { requirePerson } from '../project/person.js';
import type { Project } from '../project/project.js';
import { describer, type ListedClaim, suggestedLinks } from './claims.js';
import { checkLink, toStatement, type Wording } from './statements.js';

/** Who judges, when and why. */
type Signature = Pick<Statement, 'reviewed_by' | 'reviewed_at' | 'reason'>;

interface Judging {
  /** What the person says, with their verdict as its state. */
  readonly said: Statement;
  /** The record that they looked at, which a correction words differently. */
  readonly about?: Statement;
  readonly signature: Signature;
}

export const UNDO_REVIEW_INPUT = {
  id: argument(field.text("the judgement's id, or its start")),
  reason: field.text('why; it is kept in the record'),
};

/** For the verdict `correct`: the parts that should read otherwise. */
export const CORRECTION = {
  subject: field.text('what it is really about', { takes: 'entity' }),
  predicate: field.text('such as uses or calls'),
  object: field.text('the other entity, or for an alias the name'),
};

export const REVIEW_INPUT = {
  id: argument(field.text('as `architecture claims` gives it, or its start')),
  verdict: required(field.oneOf(['confirm', 'reject', 'correct'], 'what the person says of it')),
  reason: UNDO_REVIEW_INPUT.reason,
};

export interface ReviewInput extends Input<typeof REVIEW_INPUT> {
  readonly correction?: Input<typeof CORRECTION>;
}

/** The record that was added. Its id is what `undoReview` takes. */
export interface ReviewResult extends ListedClaim {
  /** False when the same had been said before. */
  readonly changed: boolean;
}

/** Adds a person's judgement of a claim, alias or same-entity link. The judged record stays as it is. */
export function reviewRecord(
  project: Project,
  { id, verdict, correction = {}, reason }: ReviewInput,
): Promise<ReviewResult> {
  return addSigned(project, `${verdict} a claim`, reason, (records, signature, known) => {
    const about = findStatement(records, id);
    const said: Statement =
      verdict === 'correct'
        ? { ...corrected(records, about, correction, known), evidence: about.evidence }
        : { ...about, epistemic_state: verdict === 'confirm' ? 'confirmed' : 'rejected' };
    checkLink(said, records.entities);
    return judgement(records, { said, about, signature });
  });
}

/** Adds a statement on a person's word alone. */
export function assertClaim(project: Project, input: Wording & { readonly reason?: string }): Promise<ReviewResult> {
  return addSigned(project, 'assert a claim', input.reason, (records, signature, known) => {
    const said = toStatement(input, known, applyJudgements(records).aliases);
    checkLink(said, records.entities);
    return judgement(records, { said, signature });
  });
}

/** Takes a judgement back by adding a record, so that what held before it holds again. */
export function undoReview(project: Project, input: Input<typeof UNDO_REVIEW_INPUT>): Promise<ReviewResult> {
  return addSigned(project, 'undo a review', input.reason, (records, signature) =>
    undoing(records, findStatement(records, input.id), signature),
  );
}

async function addSigned(
  project: Project,
  action: string,
  reason: string | undefined,
  make: (records: Records, signature: Signature, known: KnownEntities) => Statement,
): Promise<ReviewResult> {
  const { name } = await requirePerson(project, action);
  const { entries } = await readLog(project);
  const signature = { reviewed_by: name, reviewed_at: timestamp(project.clock), reason: reason?.trim() || undefined };
  let listed!: ListedClaim;
  const { added } = await writeRecords(project, (records) => {
    const known = knownEntities(records, entries);
    const record = make(records, signature, known);
    listed = describer(records, known)(record);
    return [record];
  });
  return { ...listed, changed: added.length > 0 };
}

function corrected(records: Records, about: Statement, correction: Partial<Wording>, known: KnownEntities): Statement {
  if (Object.values(correction).every((part) => part === undefined)) {
    throw new UsageError('the correction changes nothing', { remedy: 'Give a new subject, predicate or object.' });
  }
  const old = describer(records, known)(about);
  const { subject = old.subject, predicate = old.predicate, object = old.object } = correction;
  const said = toStatement({ subject, predicate, object }, known, applyJudgements(records).aliases);
  if (said.record_type === about.record_type) return said;
  throw new UsageError('a correction cannot turn a claim into an alias, or an alias into a claim', {
    remedy: 'Reject the one and assert the other.',
  });
}

function findStatement(records: Records, typed: string): Statement {
  const all = [...records.claims, ...records.aliases, ...suggestedLinks(records)];
  const exact = all.filter(({ id }) => id === typed);
  const [found, ...others] = exact.length > 0 ? exact : all.filter(({ id }) => typed !== '' && id.startsWith(typed));
  if (found && others.length === 0) return found;
  const cause = found
    ? `${others.length + 1} claims and aliases have an id that starts with`
    : 'no claim or alias has the id';
  throw new TiebreakError(`${cause} ${JSON.stringify(typed)}`, {
    remedy: 'See `tiebreak architecture claims --all`. For an entity, use `reject-entity`.',
  });
}

/** The record that gives a person the last word. Where they already have it with that verdict, it is the stored one. */
export function judgement(records: Records, { said, about, signature }: Judging): Statement {
  const peers = findPeers(records, said);
  const key = statementKey(said);
  const rewords = about !== undefined && statementKey(about) !== key;
  const keys = new Set([key, statementKey(about ?? said)]);
  const heads = latestPerStatement(peers).filter((record) => keys.has(statementKey(record)));
  const [head] = heads;
  const repeated = heads.length === 1 && head?.reviewer && head.epistemic_state === said.epistemic_state;
  if (repeated && statementKey(head) === key) return head;
  const supersedes = notUndone(peers)
    .filter((record) => keys.has(statementKey(record)) && (record.reviewer || rewords))
    .map(({ id }) => id);
  const { origin: _origin, confidence: _confidence, ...statement } = unsigned(said);
  // The count tells a judgement from the same one made, and undone, within the second.
  const id = derivedId('review', key, said.epistemic_state, JSON.stringify(signature), String(peers.length));
  return {
    ...statement,
    id,
    reviewer: 'human',
    ...signature,
    reviews: about?.reviews ?? about?.id,
    supersedes,
    corrects: rewords ? statementParts(about) : undefined,
  };
}

/** The record that takes a judgement back; the stored one if that has been done. */
export function undoing(records: Records, target: Statement, signature: Signature): Statement {
  const peers = findPeers(records, target);
  const done = peers.find(({ undoes }) => undoes === target.id);
  if (done) return done;
  if (target.undoes !== undefined) {
    throw new TiebreakError(`${target.id} is an undo, which cannot be undone`, { remedy: 'Judge the claim again.' });
  }
  if (target.reviewer !== 'human') {
    throw new TiebreakError(`${target.id} is not a person's judgement`, { remedy: 'To be rid of it, reject it.' });
  }
  const later = notUndone(peers).find(({ supersedes }) => supersedes?.includes(target.id));
  if (later) {
    throw new TiebreakError(`${target.id} has been superseded by ${later.id}`, { remedy: 'Undo that one first.' });
  }
  const { id } = target;
  return {
    ...unsigned(target),
    id: derivedId('undo', id, JSON.stringify(signature)),
    ...signature,
    supersedes: [id],
    undoes: id,
  };
}

function findPeers(records: Records, { record_type }: Statement): readonly Statement[] {
  return record_type === 'claim' ? records.claims : records.aliases;
}

function unsigned({
  reviewed_by: _by,
  reviewed_at: _at,
  reason: _reason,
  undoes: _undoes,
  ...rest
}: Statement): Statement {
  return rest;
}
