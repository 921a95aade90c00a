// The map of the code, as plain data.
import type { Ecosystem } from '../../formats/code/manifests.js';

export interface Place {
  readonly path: string;
  readonly line: number;
}

/** What a file is for. Only `code` is split into folders and put in layers. */
export type Role = 'code' | 'tests' | 'examples' | 'tooling';

export interface Part {
  /** A path; `FOLDER/*` for the files directly in a folder; `(tests)` and the like for a group. */
  readonly id: string;
  /** Short, and unique on this map. */
  readonly name: string;
  readonly kind: 'folder' | 'files' | 'file' | 'group';
  /** `outside` lies beyond the opened folder. `smaller` gathers what a map has no room for. */
  readonly role: Role | 'outside' | 'smaller';
  readonly files: number;
  readonly lines: number;
  /** A part imports only from lower layers, but for the imports that close a cycle. Null unless its role is `code`. */
  readonly layer: number | null;
  /** The ids of the entries that name any of its files. */
  readonly governed_by: readonly string[];
  readonly violations: number;
  /** The paths that `smaller` stands for. */
  readonly members?: readonly string[];
}

export interface PartImport {
  readonly from: string;
  readonly to: string;
  /** How many files of `from` import `to`. */
  readonly files: number;
  /** `implied`: a chain of other imports leads there too. `cycle`: it points upwards. `aside`: an end has no layer. */
  readonly kind: 'direct' | 'implied' | 'cycle' | 'aside';
  readonly violations: number;
  /** The first few. */
  readonly places: readonly Place[];
}

export interface CodeDependency {
  /** `ECOSYSTEM:NAME`. */
  readonly id: string;
  readonly name: string;
  readonly ecosystem: Ecosystem | 'vendored';
  readonly declared_in: readonly Place[];
  /** The product's parts first, and of those the one with the most files. */
  readonly importers: readonly { readonly part: string; readonly files: number }[];
  /** How many files import it, leaving out tests, examples and tooling. */
  readonly files: number;
  /** The first few. */
  readonly places: readonly Place[];
  readonly governed_by: readonly string[];
  readonly violations: number;
}

export interface GoverningEntry {
  readonly id: string;
  readonly type: string;
  readonly statement: string;
  readonly required: boolean;
  /** It is a rule that names no path. */
  readonly everywhere: boolean;
  /** What a layer rule forbids importing. */
  readonly forbids: readonly string[];
}

export interface Violation {
  readonly rule: string;
  readonly path: string;
  readonly line: number | null;
  readonly detail: string;
  /** Null for a file that is not source code, such as a manifest. */
  readonly part: string | null;
  /** The part or dependency that it must not import or declare. */
  readonly target: string | null;
}

export interface Unread {
  readonly path: string;
  readonly reason: string;
}

export interface CodeMap {
  /** The opened folder or file; empty for the whole project. */
  readonly path: string;
  /** The folder that the names of the parts start from. */
  readonly base: string;
  /** How many files were read in each language. */
  readonly languages: Readonly<Record<string, number>>;
  /** The top layer first. */
  readonly parts: readonly Part[];
  readonly imports: readonly PartImport[];
  readonly dependencies: readonly CodeDependency[];
  readonly entries: readonly GoverningEntry[];
  readonly violations: readonly Violation[];
  readonly unread: readonly Unread[];
}

/** A package that a what-if gives up or takes up. */
export interface DependencyChange {
  readonly decision: string;
  /** `reused`: the option takes up one that the project already has. */
  readonly change: 'dropped' | 'added' | 'reused';
  /** Null for one that is added. */
  readonly id: string | null;
  readonly name: string;
  readonly declared_in: readonly Place[];
  readonly importers: CodeDependency['importers'];
}
