import { posix } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { baseName, withoutExtension } from '../file-kinds.js';
import type { Import } from './imports.js';
import { tableAt } from './manifests.js';
import { createScriptResolver } from './resolve-script.js';
import { detectLanguage } from './syntax.js';
import { type CodeTree, listFolders, once, readNamed } from './tree.js';

/**
 * The project's own files that an import means; none for a package from outside. A relative import of a file that is
 * not there, such as a generated one, still gives its path.
 */
export type Resolver = (importer: string, found: Import) => Promise<string[]>;

/** Settings, such as tsconfig.json and go.mod, are read once, when an import first needs them. */
export function createResolver(tree: CodeTree): Resolver {
  const script = createScriptResolver(tree);
  const resolvers = {
    ...{ TypeScript: script, Tsx: script, JavaScript: script },
    python: createPythonResolver(tree),
    go: createGoResolver(tree),
    java: createJavaResolver(tree),
    rust: createRustResolver(tree),
  };
  return async (importer, found) => {
    const language = detectLanguage(importer);
    return language ? [...new Set(await resolvers[language](importer, found))] : [];
  };
}

function createPythonResolver({ paths }: CodeTree): Resolver {
  const folders = once(() => groupByFolder(paths, /\.pyi?$/));
  const projects = once(() =>
    [...paths]
      .filter((path) => /(^|\/)(pyproject\.toml|setup\.(py|cfg))$/.test(path))
      .map((path) => posix.dirname(path)),
  );
  const findModule = (stem: string): string | undefined =>
    [`${stem}.py`, `${stem}/__init__.py`, `${stem}.pyi`]
      .map((path) => posix.normalize(path))
      .find((path) => paths.has(path)) ?? (folders().has(stem) ? stem : undefined);
  return async (importer, { module, members = [] }) => {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0;
    const name = module.slice(dots).replaceAll('.', '/');
    // A folder with `__init__.py` is a package, and so is not on the search path.
    const roots =
      dots > 0
        ? [posix.join(importer, '../'.repeat(dots))]
        : [...listFolders(importer).filter((folder) => !paths.has(`${folder}/__init__.py`)), ...projects()].flatMap(
            (folder) => [folder, posix.join(folder, 'src')],
          );
    for (const root of roots) {
      const stem = posix.join(root, name).replace(/\/$/, '');
      const own = findModule(stem);
      const found = (
        members.length > 0 ? members.map((member) => findModule(posix.join(stem, member)) ?? own) : [own]
      ).filter((path) => path !== undefined);
      // A bare folder that only shares a package's name, such as tests/redis, does not hide that package.
      if (found.some((path) => dots > 0 || paths.has(path))) return found;
      if (dots > 0) return [stem];
    }
    return [];
  };
}

function createGoResolver(tree: CodeTree): Resolver {
  const packages = once(() => groupByFolder(tree.paths, /(?<!_test)\.go$/));
  const modules = once(async () =>
    [...(await readNamed(tree, 'go.mod'))]
      .map(([path, text]) => ({ folder: posix.dirname(path), name: /^\s*module\s+"?([^\s"]+)/m.exec(text)?.[1] ?? '' }))
      .sort((one, other) => other.name.length - one.name.length),
  );
  return async (_importer, { module }) => {
    const own = (await modules()).find(({ name }) => `${module}/`.startsWith(`${name}/`));
    if (!own) return [];
    const folder = posix.join(own.folder, `.${module.slice(own.name.length)}`);
    return packages().get(folder) ?? [folder];
  };
}

/** A class lies where its package's name says, under some source folder. */
function createJavaResolver({ paths }: CodeTree): Resolver {
  const byEnding = once(() => {
    const index = new Map<string, string[]>();
    for (const path of [...paths].filter((one) => /\.(java|kt)$/.test(one))) {
      const parts = withoutExtension(path).split('/');
      for (let start = 0; start < parts.length - 1; start++) {
        append(index, parts.slice(start).join('.'), path);
        append(index, `${parts.slice(start, -1).join('.')}.*`, path);
      }
    }
    return index;
  });
  return async (_importer, { module }) => {
    // What follows the class is a member or a nested class.
    const outer = /^.*?\.[A-Z]\w*/.exec(module)?.[0];
    return byEnding().get(outer ?? `${module}.*`) ?? [];
  };
}

function createRustResolver(tree: CodeTree): Resolver {
  const { paths } = tree;
  const crates = once(async () => {
    const { parseToml } = await import('../toml.js');
    const found = new Map<string, string>();
    for (const [path, text] of await readNamed(tree, 'Cargo.toml')) {
      try {
        const manifest = parseToml(text, path);
        const { name = tableAt(manifest, 'package').name, path: root = 'src/lib.rs' } = tableAt(manifest, 'lib');
        found.set(String(name).replaceAll('-', '_'), posix.join(path, '..', String(root)));
      } catch (error) {
        // Cargo builds no crate from a broken manifest either.
        if (!(error instanceof TiebreakError)) throw error;
      }
    }
    return found;
  });
  const firstFile = (...candidates: string[]): string | undefined =>
    candidates.map((path) => posix.normalize(path)).find((path) => paths.has(path));
  const childFolder = (file: string): string =>
    /^(mod|lib|main)\.rs$/.test(baseName(file)) ? posix.dirname(file) : withoutExtension(file);
  const moduleAt = (folder: string): string | undefined => firstFile(`${folder}.rs`, `${folder}/mod.rs`);
  const rootAt = (folder: string): string | undefined => firstFile(`${folder}/lib.rs`, `${folder}/main.rs`);
  return async (importer, { module }) => {
    const [first = '', ...rest] = module.split('::');
    const step = (file: string, name: string): string | undefined => {
      if (name !== 'super') return moduleAt(posix.join(childFolder(file), name));
      const folder = posix.dirname(childFolder(file));
      return moduleAt(folder) ?? rootAt(folder);
    };
    let file: string | undefined;
    // A test or an example may be a crate of its own.
    if (first === 'crate') file = listFolders(importer).map(rootAt).find(Boolean) ?? importer;
    else file = first === 'self' ? importer : (step(importer, first) ?? (await crates()).get(first));
    if (file === undefined || !paths.has(file)) return [];
    for (const name of rest) {
      const inner = step(file, name);
      if (!inner) break;
      file = inner;
    }
    return [file];
  };
}

function groupByFolder(paths: Iterable<string>, name: RegExp): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) if (name.test(path)) append(groups, posix.dirname(path), path);
  return groups;
}

function append(groups: Map<string, string[]>, key: string, path: string): void {
  if (!groups.get(key)?.push(path)) groups.set(key, [path]);
}
