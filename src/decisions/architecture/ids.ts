import { sha256 } from '../../base/hash.js';
import { SAME_ENTITY, type Statement } from './record.js';

/** A name without its case and spacing. Going through upper case makes ß and ss equal. */
export function foldName(name: string): string {
  return name.normalize('NFC').toUpperCase().toLowerCase().trim().replace(/\s+/g, ' ');
}

/** An id that depends only on the parts, so that two branches write the same file. */
export function derivedId(prefix: string, ...parts: readonly string[]): string {
  return `${prefix}-${sha256(parts.join('\n')).slice(0, 16)}`;
}

/** Equal for two records that say the same thing. A same-entity link has no direction. */
export function statementKey(record: Statement): string {
  return JSON.stringify(statementParts(record));
}

export function statementParts(record: Statement): string[] {
  if (record.record_type === 'alias') return [record.entity_id, foldName(record.name)];
  const { subject, predicate, object } = record;
  const swap = predicate === SAME_ENTITY && object < subject;
  return swap ? [object, predicate, subject] : [subject, predicate, object];
}

/** An id that people can type. Where that would drop part of the name, as of C++, a hash keeps it apart. */
export function idFor(name: string): string {
  const folded = foldName(name);
  const slug = folded
    .replace(/[^a-z\d]+/g, '-')
    .slice(0, 80)
    .replace(/^-|-$/g, '');
  return slug !== '' && /^[\w .-]{1,80}$/.test(folded) ? slug : derivedId(slug || 'id', folded);
}
