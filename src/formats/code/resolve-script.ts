// How JavaScript and TypeScript find a module: by path, tsconfig.json, package.json's `imports`, or a workspace.
import { posix } from 'node:path';
import { isRecord } from '../../base/records.js';
import type { Import } from './imports.js';
import { tableAt } from './manifests.js';
import { type CodeTree, listFolders, once, readNamed } from './tree.js';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.cts', '.mjs', '.cjs', '.d.ts', '.json', '.vue', '.svelte'];
const CONFIG_DEPTH = 8;

interface Package {
  readonly folder: string;
  readonly manifest: Record<string, unknown>;
}

interface Aliases {
  readonly baseUrl?: string;
  readonly paths?: Record<string, unknown>;
  /** Of the config that gives `paths`. */
  readonly folder?: string;
}

export function createScriptResolver(tree: CodeTree): (importer: string, found: Import) => Promise<string[]> {
  const findFile = (stem: string): string | undefined => {
    // TypeScript imports a source file by the name of its output.
    const source = stem.replace(/\.([cm]?)js(x?)$/, '.$1ts$2');
    const named = [source, stem, `${source}x`, stem.replace(/\.js$/, '.d.ts')].find((path) => tree.paths.has(path));
    if (named) return named;
    const starts = [stem, posix.join(stem, 'index')];
    return starts.flatMap((start) => EXTENSIONS.map((end) => start + end)).find((path) => tree.paths.has(path));
  };
  const packages = once(async (): Promise<Package[]> => {
    const texts = [...(await readNamed(tree, 'package.json'))];
    return texts.map(([path, text]) => ({ folder: posix.dirname(path), manifest: parseManifest(text) }));
  });
  const aliasesFor = createAliasReader(tree, packages);

  const resolveBare = async (importer: string, module: string): Promise<string | undefined> => {
    const aliased = (await aliasesFor(importer)).flatMap(({ baseUrl, paths = {}, folder = '.' }) => [
      ...applyMap(paths, module).map((target) => posix.join(baseUrl ?? folder, target)),
      ...(baseUrl === undefined ? [] : [posix.join(baseUrl, module)]),
    ]);
    const file = aliased.map(findFile).find(Boolean);
    if (file) return file;
    const all = await packages();
    if (module.startsWith('#')) {
      const own = listFolders(importer).flatMap((folder) => all.filter((one) => one.folder === folder))[0];
      return own && findInPackage(own, applyMap(tableAt(own.manifest, 'imports'), module));
    }
    const member = all.find(({ manifest }) => `${module}/`.startsWith(`${manifest.name}/`));
    if (!member) return undefined;
    const { name, exports, source, types, module: esm, main } = member.manifest;
    const subpath = `.${module.slice(String(name).length)}`;
    const isMap = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith('.'));
    const entries = [
      ...applyMap(isMap ? exports : { '.': exports }, subpath),
      ...(subpath === '.' ? listStrings([source, esm, main, types]) : []),
    ];
    return findInPackage(member, [...entries, subpath, `src/${subpath}`]) ?? posix.join(member.folder, subpath);
  };

  /** A manifest names build output, which git does not hold, so the source of that name is tried too. */
  const findInPackage = ({ folder }: Package, targets: readonly string[]): string | undefined =>
    targets
      .flatMap((target) => [target, target.replace(/^(\.\/)?(dist|lib|build|out)\/(.*?)(\.d)?(\.\w+)?$/, 'src/$3')])
      .map((target) => findFile(posix.join(folder, target)))
      .find(Boolean);

  const known = new Map<string, string[]>();
  return async (importer, found) => {
    const module = found.module.replace(/\?.*/, '');
    const folder = posix.dirname(importer);
    const key = `${folder}\0${module}`;
    let files = known.get(key);
    if (!files) {
      const stem = /^\.\.?(\/|$)/.test(module) ? posix.join(folder, module).replace(/\/$/, '') : undefined;
      const file = stem
        ? (findFile(stem) ?? stem)
        : module.startsWith('node:')
          ? undefined
          : await resolveBare(importer, module);
      files = file === undefined ? [] : [file];
      known.set(key, files);
    }
    return files;
  };
}

/** The aliases of the nearest tsconfig.json, and of those that it refers to, which may be the ones that hold the file. */
function createAliasReader(
  tree: CodeTree,
  packages: () => Promise<Package[]>,
): (importer: string) => Promise<Aliases[]> {
  const findConfig = (stem: string): string | undefined =>
    [stem, `${stem}.json`, posix.join(stem, 'tsconfig.json')].find((path) => tree.paths.has(path));
  const findParent = async (folder: string, name: string): Promise<string | undefined> => {
    if (name.startsWith('.')) return findConfig(posix.join(folder, name));
    const member = (await packages()).find(({ manifest }) => `${name}/`.startsWith(`${manifest.name}/`));
    return member && findConfig(posix.join(member.folder, name.slice(String(member.manifest.name).length)));
  };
  const readConfig = async (path: string, depth = 0): Promise<Aliases & { references: string[] }> => {
    const { parseJsonc } = await import('../jsonc.js');
    const text = (await tree.read([path])).get(path) ?? '';
    const config = tableAt(parseJsonc(text, path, { comments: true, trailingCommas: true }));
    const folder = posix.dirname(path);
    let inherited: Aliases = {};
    for (const name of depth < CONFIG_DEPTH ? listStrings(config.extends) : []) {
      const parent = await findParent(folder, name);
      if (parent) inherited = { ...inherited, ...(await readConfig(parent, depth + 1)) };
    }
    const { baseUrl, paths } = tableAt(config, 'compilerOptions');
    return {
      ...inherited,
      ...(typeof baseUrl === 'string' && { baseUrl: posix.join(folder, baseUrl) }),
      ...(isRecord(paths) && { paths, folder }),
      references: listStrings(config.references).flatMap((other) => findConfig(posix.join(folder, other)) ?? []),
    };
  };
  const read = new Map<string, Promise<Aliases[]>>();
  return async (importer) => {
    const path = listFolders(importer)
      .flatMap((folder) => [posix.join(folder, 'tsconfig.json'), posix.join(folder, 'jsconfig.json')])
      .find((one) => tree.paths.has(one));
    if (!path) return [];
    const aliases =
      read.get(path) ??
      readConfig(path).then(async (own) => [own, ...(await Promise.all(own.references.map((one) => readConfig(one))))]);
    read.set(path, aliases);
    return aliases;
  };
}

/** The targets of a name in `paths`, `exports` or `imports`. An exact key wins, and then the longest prefix. */
function applyMap(map: Record<string, unknown>, name: string): string[] {
  if (Object.hasOwn(map, name)) return listStrings(map[name]);
  const [best] = Object.keys(map)
    .map((key) => key.split('*'))
    .filter(([start = '', end]) => end !== undefined && name.startsWith(start) && name.endsWith(end))
    .sort(([one = ''], [other = '']) => other.length - one.length);
  if (!best) return [];
  const [start = '', end = ''] = best;
  const middle = name.slice(start.length, name.length - end.length);
  return listStrings(map[best.join('*')]).map((target) => target.replaceAll('*', () => middle));
}

function listStrings(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(listStrings) : [];
}

/** A broken package.json, such as a test's fixture, is no workspace that anything could import. */
function parseManifest(text: string): Record<string, unknown> {
  try {
    return tableAt(JSON.parse(text));
  } catch {
    return {};
  }
}
