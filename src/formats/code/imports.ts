import type { Rule, SgNode } from '@ast-grep/napi';
import { type Language, lineNumber, type Source } from './syntax.js';

export interface Import {
  /** As the language writes it: `./db.js`, `..db.models`, `net/http`, `java.util.List`, `crate::db::Pool`. */
  readonly module: string;
  /** What Python's `from` takes out of the module. Each may be a module itself. */
  readonly members?: readonly string[];
  /** Counted from 1. */
  readonly line: number;
}

/** A file's static, dynamic and type imports. After a syntax error, there may be more than those found. */
export function readImports({ language, root }: Source): Import[] {
  const { rule, read } = READERS[language];
  const local = language === 'rust' ? listUsedNames(root) : undefined;
  return root.findAll({ rule: { any: [...rule] } }).flatMap((node) => {
    const kind = String(node.kind());
    return read(node, kind, node.text())
      .filter(({ module }) => kind === 'use_declaration' || !local?.has(module.split('::')[0] ?? ''))
      .map((found) => ({ ...found, line: lineNumber(node) }));
  });
}

const MAYBE_IMPORT =
  /\b(?:from|import|require)(?=(?:[\s(?.]|\/\*(?:[^*]|\*(?!\/))*\*\/|\/\/.*\r?\n)*(['"`])(.{0,1000}?)(?:\1|$))/gm;

/** Without a parser: all of a script's imports, and what only looks like one in a comment or a string. No lines. */
export function guessScriptImports(text: string): Import[] {
  return Array.from(text.matchAll(MAYBE_IMPORT), ([, , written = '']) => ({ module: knownPart(written), line: 1 }));
}

/** Of `redis/${part}`, the folder is still known. */
function knownPart(specifier: string): string {
  return specifier.includes('${') ? specifier.replace(/\/?[^/]*\$\{.*/s, '') : specifier;
}

interface Reader {
  readonly rule: readonly Rule[];
  read(node: SgNode, kind: string, text: string): Omit<Import, 'line'>[];
}

const SCRIPT_ARGUMENT: Rule = {
  kind: 'arguments',
  inside: { kind: 'call_expression', has: { field: 'function', regex: '^(import|require|module\\.require)$' } },
};

const SCRIPT: Reader = {
  rule: [
    { kind: 'string', inside: { any: [{ kind: 'import_statement' }, { kind: 'export_statement' }], field: 'source' } },
    { any: [{ kind: 'string' }, { kind: 'template_string' }], inside: SCRIPT_ARGUMENT },
  ],
  read(_node, _kind, text) {
    const module = knownPart(text.slice(1, -1));
    return module === '' ? [] : [{ module }];
  },
};

const TYPESCRIPT: Reader = {
  ...SCRIPT,
  rule: [...SCRIPT.rule, { kind: 'string', inside: { kind: 'import_require_clause' } }],
};

const PYTHON: Reader = {
  rule: [
    { kind: 'import_statement' },
    { kind: 'import_from_statement' },
    { kind: 'call', has: { field: 'function', regex: '^((importlib\\.)?import_module|__import__)$' } },
  ],
  read(node, kind, text) {
    if (kind === 'call') {
      const module = /\(\s*(?:name\s*=\s*)?[rfu]?["']([\w.]*\w)(?:["']|\.\{)/.exec(text)?.[1];
      return module ? [{ module }] : [];
    }
    const names = node.fieldChildren('name').map((name) => withoutSpaces(name.field('name') ?? name));
    if (kind === 'import_statement') return names.map((module) => ({ module }));
    return [{ module: withoutSpaces(node.field('module_name')), members: names }];
  },
};

const GO: Reader = {
  rule: [{ kind: 'import_spec' }],
  read: (node) => [{ module: withoutSpaces(node.field('path')).slice(1, -1) }],
};

// Java and Rust need no import: a full name in the code does as well.
const JAVA_NAMES: Rule = {
  any: [{ kind: 'scoped_type_identifier' }, { kind: 'scoped_identifier' }, { kind: 'field_access' }],
};

const JAVA: Reader = {
  rule: [
    { kind: 'import_declaration' },
    {
      ...JAVA_NAMES,
      regex: '^([a-z][a-z0-9_]*\\.){2,}[A-Z]\\w*$',
      not: { inside: { any: [{ kind: 'import_declaration' }, { kind: 'package_declaration' }], stopBy: 'end' } },
    },
  ],
  read(node, kind, text) {
    if (kind !== 'import_declaration') return text.startsWith('this.') ? [] : [{ module: text }];
    return [{ module: withoutSpaces(node.children().find((child) => /identifier$/.test(String(child.kind())))) }];
  },
};

const RUST_PATH: Rule = { any: [{ kind: 'scoped_identifier' }, { kind: 'scoped_type_identifier' }] };

const RUST: Reader = {
  rule: [
    { kind: 'use_declaration' },
    { kind: 'extern_crate_declaration' },
    {
      ...RUST_PATH,
      regex: '^(::)?[a-z_]\\w*(::\\w+)+$',
      not: { any: [{ inside: RUST_PATH }, { inside: { kind: 'use_declaration', stopBy: 'end' } }] },
    },
    // The arguments of macros and attributes are bare tokens.
    { kind: 'token_tree', regex: '::', not: { inside: { kind: 'token_tree' } } },
  ],
  read(node, kind, text) {
    const paths =
      kind === 'use_declaration'
        ? expandUse(node.field('argument'))
        : kind === 'extern_crate_declaration'
          ? [withoutSpaces(node.field('name'))]
          : (text.replace(RUST_TEXT, '').match(/(?<!\w|[\w>]::)[a-z_]\w*(?:::\w+)+/g) ?? []);
    return paths.map((path) => ({ module: fromFileModule(path.replace(/^::/, ''), node) }));
  },
};

const RUST_TEXT = /r(#+)"[\s\S]*?"\1|'\\?"'|"(?:\\[\s\S]|[^"\\])*"|\/\/.*|\/\*[\s\S]*?\*\//g;

/** `a::{b, c::{self, d as e}}` is `a::b`, `a::c` and `a::c::d`. */
function expandUse(node: SgNode | null): string[] {
  if (!node?.isNamed()) return [];
  const kind = String(node.kind());
  if (kind.endsWith('comment')) return [];
  if (kind === 'use_list') return node.children().flatMap(expandUse);
  if (kind === 'use_as_clause') return expandUse(node.field('path'));
  if (kind !== 'scoped_use_list') return [withoutSpaces(node).replace(/(::)?\*$/, '') || 'self'];
  const prefix = withoutSpaces(node.field('path'));
  return expandUse(node.field('list')).map((path) => (path === 'self' ? prefix : `${prefix}::${path}`));
}

/** After `use std::time`, `time::Duration` is no import of the crate `time`. */
function listUsedNames(root: SgNode): Set<string> {
  const uses = root.findAll({ rule: { kind: 'use_declaration' } });
  const used = uses.flatMap((node) => expandUse(node.field('argument'))).map((path) => path.split('::'));
  return new Set(used.flatMap((parts) => (parts[0] === parts.at(-1) ? [] : parts.slice(-1))));
}

/** Within `mod tests { }`, `super` is the file itself. */
function fromFileModule(path: string, node: SgNode): string {
  if (!path.startsWith('super')) return path;
  const depth = node.ancestors().filter((outer) => outer.kind() === 'mod_item').length;
  const outside = path.replace(new RegExp(`^(super(::|$)){0,${depth}}`), '');
  return /^super\b/.test(outside) || depth === 0 ? outside : `self::${outside}`.replace(/::$/, '');
}

function withoutSpaces(node: SgNode | null | undefined): string {
  return node?.text().replace(/[\s\\]/g, '') ?? '';
}

const READERS: Record<Language, Reader> = {
  TypeScript: TYPESCRIPT,
  Tsx: TYPESCRIPT,
  JavaScript: SCRIPT,
  python: PYTHON,
  go: GO,
  java: JAVA,
  rust: RUST,
};
