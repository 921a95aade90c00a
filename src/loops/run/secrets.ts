import type { Journal } from '../../engine/index.js';
import type { Redactor } from '../../hosts/index.js';

/** A copy of plain JSON without the environment's secrets. */
export function withoutSecrets<T>(value: T, { content }: Redactor): T {
  const text = JSON.stringify(value);
  if (content(text) === text) return value;
  return JSON.parse(text, (_key, item: unknown) => (typeof item === 'string' ? content(item) : item));
}

export function redactedJournal(journal: Journal, redactor: Redactor): Journal {
  return { past: journal.past, append: (record) => journal.append(withoutSecrets(record, redactor)) };
}
