import type { Entry } from '../../decisions/index.js';
import { idKey } from '../../issues/index.js';

export interface Conflict {
  readonly kind: 'linked' | 'answers' | 'successors';
  readonly entries: readonly string[];
  readonly message: string;
}

/** Active entries that are linked as conflicting, or that answer one question differently. Wording is never compared. */
export function conflictsAmong(active: readonly Entry[]): Conflict[] {
  return [...linked(active), ...rivalAnswers(active)];
}

function linked(active: readonly Entry[]): Conflict[] {
  const ids = new Set(active.map(({ id }) => id));
  const pairs = active.flatMap(({ id, links }) =>
    (links?.conflicts_with ?? []).filter((other) => other !== id && ids.has(other)).map((other) => [id, other].sort()),
  );
  return Array.from(new Map(pairs.map((pair) => [JSON.stringify(pair), pair])).values(), (entries) => ({
    kind: 'linked',
    entries,
    message: `${entries.join(' and ')} are linked as conflicting, and both are active`,
  }));
}

function rivalAnswers(active: readonly Entry[]): Conflict[] {
  const byQuestion = new Map<string, [Entry, ...Entry[]]>();
  for (const entry of active) {
    if (!entry.issue || !entry.question || !entry.selected) continue;
    const key = `${idKey(entry.issue)} ${entry.question.id} ${entry.question.hash}`;
    if (!byQuestion.get(key)?.push(entry)) byQuestion.set(key, [entry]);
  }
  return [...byQuestion.values()]
    .filter((answers) => answers.some(({ selected }) => selected !== answers[0].selected))
    .map((answers) => {
      const entries = answers.map(({ id }) => id);
      const message = `${entries.join(' and ')} answer one question of ${answers[0].issue} differently`;
      return { kind: 'answers', entries, message };
    });
}
