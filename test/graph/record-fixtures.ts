import { recordPath } from '../../src/decisions/architecture/record.js';
import { passageHash } from '../../src/formats/passages.js';

const record = (record_type, id, fields) => ({ schema_version: 1, record_type, id, ...fields });
const INFERRED = { epistemic_state: 'inferred', evidence: ['seen'] };
export const QUOTE = 'The shop uses the ledger for every sale.';

export const entity = (id, more = {}) => record('entity', id, { kind: 'service', name: id, ...more });
export const edge = (id, from, to) => record('relationship', id, { from, to, kind: 'calls' });
export const alias = (id, entity_id, name) => record('alias', id, { entity_id, name, ...INFERRED });
export const claim = (id, subject, predicate, object, more = {}) =>
  record('claim', id, { subject, predicate, object, ...INFERRED, ...more });
export const evidence = (more = {}) =>
  record('evidence', 'seen', { path: 'notes.md', hash: passageHash(QUOTE), quote: QUOTE, ...more });
export const scenario = (id, selections) => record('scenario', id, { selections });

/** A file tree for `sandbox`. */
export const filesOf = (...records) => Object.fromEntries(records.map((one) => [recordPath(one), one]));

export const SHOP = filesOf(
  entity('shop', { name: 'Shop' }),
  entity('ledger', { name: 'Ledger' }),
  evidence(),
  claim('c1', 'shop', 'uses', 'ledger'),
);
