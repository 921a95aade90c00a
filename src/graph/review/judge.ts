import { TiebreakError } from '../../base/errors.js';
import type { Records, Statement } from '../../decisions/index.js';
import { derivedId, notUndone, standing, statementKey, statementParts } from '../../decisions/index.js';

/** Who judges, when and why. */
export type Signature = Pick<Statement, 'reviewed_by' | 'reviewed_at' | 'reason'>;

interface Judging {
  /** What the person says, with their verdict as its state. */
  readonly said: Statement;
  /** The record that they looked at, which a correction words differently. */
  readonly about?: Statement;
  readonly signature: Signature;
}

/** The record that gives a person the last word. Where they already have it with that verdict, it is the stored one. */
export function judgement(records: Records, { said, about, signature }: Judging): Statement {
  const peers = peersOf(records, said);
  const key = statementKey(said);
  const rewords = about !== undefined && statementKey(about) !== key;
  const keys = new Set([key, statementKey(about ?? said)]);
  const heads = standing(peers).filter((record) => keys.has(statementKey(record)));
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
  const peers = peersOf(records, target);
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

function peersOf(records: Records, { record_type }: Statement): readonly Statement[] {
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
