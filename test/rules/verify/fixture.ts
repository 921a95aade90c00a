import { sealed } from '../../../src/decisions/seal.js';
import { toEntry } from '../../../src/decisions/to-entry.js';
import { verify } from '../../../src/rules/verify/verify.js';

export const FLAT = '.ll/decisions.yaml';
export const CONFIG = '.ll/ll-config.json';
export const APPEND_ONLY = { [CONFIG]: { decisions: { append_only: true } } };
export const TWO_RULES = '- id: R-1\n  rule: Use tabs\n- id: R-2\n  rule: Use UTC\n';

export const fragment = (name) => `.ll/decisions.d/${name}.json`;
export const sealedRule = (id, more = {}) => sealed(toEntry({ id, rule: 'Use tabs', ...more }));

/** The entry after a change that its history records. */
export function amended(entry, changes) {
  const old = Object.fromEntries(Object.keys(changes).map((key) => [key, entry[key] ?? null]));
  const row = { at: '2026-03-04T05:06:07Z', by: { kind: 'person' }, action: 'amend', old };
  return sealed({ ...entry, ...changes, history: [...(entry.history ?? []), row] });
}

/** Each fault as `level kind path`. */
export async function verdict(box, input = {}, options = {}) {
  const { errors, warnings } = await verify(await box.open({ defaultConfig: true, ...options }), input);
  return [...errors, ...warnings].map(({ level, kind, path }) => `${level} ${kind} ${path}`);
}
