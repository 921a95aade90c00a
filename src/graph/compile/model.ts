// What the compiler works on: plain data, with no files behind it.
import type { Conflict, GraphEntity, GraphRelationship } from './types.js';

/** The architecture before any decision applies. */
export interface Base {
  readonly entities: readonly GraphEntity[];
  readonly relationships: readonly GraphRelationship[];
  /** For each entity or relationship that was merged into another, the id that stands for it. */
  readonly standsFor: Readonly<Record<'entity' | 'relationship', ReadonlyMap<string, string>>>;
  readonly capabilities: readonly Capability[];
  readonly conflicts: readonly Conflict[];
}

export interface Capability {
  readonly entity: string;
  readonly stance: 'requires' | 'provides' | 'lacks';
  readonly name: string;
}

export interface ChoiceOption {
  readonly label: string;
  readonly title: string;
  /** As the log holds them: any of them may be malformed. */
  readonly operations: readonly unknown[];
}

/** A log entry or a waiting question. */
export interface Choice {
  readonly id: string;
  readonly title: string;
  readonly status: string;
  readonly issue?: string;
  readonly question?: string;
  /** The option that applies when nobody asks "what if". */
  readonly recorded: string | null;
  /** The option that it names, even if it no longer binds. */
  readonly named: string | null;
  /** The entries that choosing here retires. */
  readonly replaces: readonly string[];
  readonly options: readonly ChoiceOption[];
  /** The file names in a waiting question, or else in its issue. */
  readonly paths?: readonly string[];
}

/** Option labels by decision id. */
export type Picks = ReadonlyMap<string, string>;

/** By code unit, so that the order does not depend on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function byId(a: { readonly id: string }, b: { readonly id: string }): number {
  return compareText(a.id, b.id);
}

export function addTo<T>(lists: Map<string, T[]>, key: string, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
