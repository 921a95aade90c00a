import { sha256 } from '../base/hash.js';
import { canonicalJson } from './compare.js';
import type { Entry } from './entry.js';

// Frozen: seals already written depend on this list. To cover another key, raise `schema_version`.
const SEALED_IN_VERSION_1: readonly (keyof Entry)[] = [
  ...(['id', 'type', 'timestamp', 'category', 'labels', 'rationale', 'rule', 'enforcement', 'scope'] as const),
  ...(['alternatives_rejected', 'issue', 'supersedes', 'outcome', 'rule_ref', 'if_changed', 'then_check'] as const),
  ...(['tier', 'archetype', 'source_session_id', 'source_issue_id', 'schema_version', 'title', 'context'] as const),
  ...(['consequences', 'files', 'status', 'question', 'options', 'selected', 'decided_by', 'confirmed_by'] as const),
  ...(['source', 'evidence', 'confidence', 'links', 'refs', 'check', 'paths', 'expires', 'history'] as const),
];

/**
 * The entry with its version and a seal over its meaning. Layout, key order, the file it is in and other tools' keys
 * do not count, so an entry is unchanged exactly when sealing it again gives the same `integrity`.
 */
export function sealed(entry: Entry): Entry {
  const { integrity: _earlier, ...rest } = entry;
  const versioned: Entry = { ...rest, schema_version: 1 };
  const meaning = Object.fromEntries(SEALED_IN_VERSION_1.map((key) => [key, versioned[key]]));
  return { ...versioned, integrity: `sha256:${sha256(canonicalJson(meaning))}` };
}
