// What the compiler works on: plain data, with no files behind it.
import { field, type Input } from '../../base/input.js';
import type { DependencyChange } from '../code/model.js';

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
  /** All that a waiting question says of it. */
  readonly text?: string;
  /** Why no host may choose it. */
  readonly vetoes?: readonly string[];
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
  /** What an accepted decision says, where it marks none of its options. */
  readonly accepted?: string;
  /** The entries that choosing here retires. */
  readonly replaces: readonly string[];
  readonly options: readonly ChoiceOption[];
  /** The file names in a waiting question, or else in its issue. */
  readonly paths?: readonly string[];
}

/** Option labels by decision id. */
export type Picks = ReadonlyMap<string, string>;

export interface GraphEntity {
  readonly id: string;
  readonly name: string;
  readonly kind: string;
  readonly description?: string;
  /** The `epistemic_state` of its record. Absent when only an option brings it. */
  readonly state?: string;
  /** The ids of the entities that a person has confirmed to be this one. */
  readonly merged?: readonly string[];
  /** The decision whose selected option added or replaced it. */
  readonly decision?: string;
}

export interface GraphRelationship {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  readonly kind: string;
  readonly state?: string;
  readonly decision?: string;
}

export type Element =
  ({ readonly type: 'entity' } & GraphEntity) | ({ readonly type: 'relationship' } & GraphRelationship);

/** An element as it is afterwards, with what it was. */
export type ChangedElement = Element & { readonly before: Element };

/** Option labels by decision id. */
export type Selections = Readonly<Record<string, string>>;

/** A decision that a what-if can switch. */
export interface Switch {
  /** An entry's id, or `FEAT-001:q1` for a waiting question. */
  readonly id: string;
  readonly title: string;
  /** The entry's effective status, or `waiting`. */
  readonly status: string;
  readonly issue?: string;
  /** The label that the log selects. */
  readonly recorded: string | null;
  /** The label selected in this result. */
  readonly selected: string | null;
  /** What an accepted decision says, where it marks none of its options. */
  readonly accepted?: string;
  readonly options: readonly {
    readonly label: string;
    readonly title: string;
    /** How many steps its delta has. */
    readonly operations: number;
    /** Why no host may choose it, such as a required rule that it breaks. */
    readonly vetoes?: readonly string[];
  }[];
}

/** An operation or a selection that was skipped. */
export interface Conflict {
  readonly kind:
    | 'written_twice'
    | 'expectation_failed'
    | 'already_present'
    | 'absent'
    | 'bad_operation'
    | 'unknown_decision'
    | 'unknown_option'
    | 'identity';
  readonly decision?: string;
  readonly option?: string;
  readonly element?: string;
  readonly message: string;
}

export interface InvalidAssumption {
  readonly kind: 'missing_endpoint' | 'option_needs_removed' | 'unmet_capability';
  readonly decision?: string;
  readonly option?: string;
  readonly element: string;
  readonly message: string;
}

/** An entity that depends on something removed or changed. */
export interface Impact {
  readonly id: string;
  readonly name: string;
  /** The id of the removed or changed element. */
  readonly cause: string;
  readonly depth: number;
  /** Entity ids, from this entity to the cause. */
  readonly path: readonly string[];
  /** `rewired`: it lost a relationship and gained one of a like kind. `dangling`: it gained none. */
  readonly state: 'rewired' | 'dangling' | 'affected';
}

export interface Graph {
  readonly entities: readonly GraphEntity[];
  readonly relationships: readonly GraphRelationship[];
  readonly conflicts: readonly Conflict[];
  readonly invalid_assumptions: readonly InvalidAssumption[];
}

export interface GraphResult extends Graph {
  readonly decisions: readonly Switch[];
  readonly selections: Selections;
  /** The names of the saved scenarios. */
  readonly scenarios: readonly string[];
  readonly receipt: string;
}

/** A decision that the two sides of a what-if answer differently, and what rests on it. */
export interface Switched {
  readonly decision: string;
  readonly title: string;
  readonly from: string | null;
  readonly to: string | null;
  /** What the decision says, where it is accepted and marks none of its options. */
  readonly accepted?: string;
  readonly files: readonly string[];
  readonly issues: readonly { readonly id: string; readonly title: string; readonly status: string }[];
  /** The active rules, and other entries, that rest on it. */
  readonly rules: readonly { readonly id: string; readonly type: string; readonly statement: string }[];
}

/** The graph under other choices. What was removed is in `removed` only, not in `entities` or `relationships`. */
export interface WhatIfResult extends GraphResult {
  readonly switched: readonly Switched[];
  readonly added: readonly Element[];
  readonly removed: readonly Element[];
  readonly changed: readonly ChangedElement[];
  readonly impact: readonly Impact[];
  readonly dependencies: readonly DependencyChange[];
  /** Those of `conflicts` and `invalid_assumptions` that the other side lacks, and those that only it has. */
  readonly appeared: Pick<Graph, 'conflicts' | 'invalid_assumptions'>;
  readonly vanished: Pick<Graph, 'conflicts' | 'invalid_assumptions'>;
  /** The decisions, not themselves switched, whose options name something that differs. */
  readonly affected_decisions: readonly string[];
  /** The scenario on the other side; null for the recorded choices. */
  readonly compared_with: string | null;
  /** The file that `save` wrote. */
  readonly saved?: string;
}

export const GRAPH_INPUT = {
  selections: field.pairs('option labels by the id of a decision or of an issue that waits, such as {"FEAT-012": "B"}'),
  scenario: field.text('start from this saved scenario', { takes: 'name' }),
};
export type GraphInput = Input<typeof GRAPH_INPUT>;

export const WHAT_IF_INPUT = {
  ...GRAPH_INPUT,
  compare: field.text('compare with a saved scenario, in place of the recorded choices', { takes: 'name' }),
  save: field.text('keep these choices as a scenario, replacing any of that name', { takes: 'name' }),
};
export type WhatIfInput = Input<typeof WHAT_IF_INPUT>;

export interface EntityResult {
  readonly entity: GraphEntity;
  /** False when only an option that is not selected would bring it, or a selected one removes it. */
  readonly present: boolean;
  readonly aliases: readonly string[];
  readonly outgoing: readonly (GraphRelationship & { readonly name: string })[];
  readonly incoming: readonly (GraphRelationship & { readonly name: string })[];
  readonly claims: readonly {
    readonly id: string;
    readonly subject: string;
    readonly predicate: string;
    readonly object: string;
    readonly state: string;
  }[];
  readonly evidence: readonly { readonly id: string; readonly path: string; readonly quote: string }[];
  /** The options that name it. */
  readonly decisions: readonly {
    readonly id: string;
    readonly title: string;
    readonly option: string;
    readonly selected: boolean;
  }[];
  /** What would be affected if it went. */
  readonly dependants: readonly Impact[];
  readonly receipt: string;
}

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
