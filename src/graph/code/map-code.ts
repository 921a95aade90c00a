import { posix } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { readLog } from '../../decisions/index.js';
import { detectLanguage } from '../../formats/code/syntax.js';
import type { Project } from '../../project/project.js';
import { addTo, byId } from '../compile/model.js';
import { listDependencies } from './dependencies.js';
import { findGoverning } from './governing.js';
import { findLayers } from './layers.js';
import { listNames, toKey } from './mentions.js';
import type { CodeDependency, CodeMap, Part, PartImport, Place, Violation } from './model.js';
import { toPackage } from './packages.js';
import { chooseParts, type Group, isWithin, nameParts } from './parts.js';
import { type ResolvedImport, type Scan, scanCode } from './scan.js';
import { findViolations, type Hit } from './violations.js';

const PLACES_SHOWN = 5;
const LANGUAGE_NAMES = { Tsx: 'TypeScript', python: 'Python', go: 'Go', java: 'Java', rust: 'Rust' };

/** The folders, imports and dependencies of the working tree, with what governs them. It writes only caches. */
export async function mapCode(project: Project, { path = '' }: { path?: string } = {}): Promise<CodeMap> {
  const scan = await scanCode(project);
  const opened = findOpened(scan, path);
  if (opened === undefined) {
    throw new UsageError(`no source file is in ${JSON.stringify(path)}`, {
      remedy: "Give a folder or a file, counted from the project's root.",
    });
  }
  return buildMap(project, scan, opened);
}

/** The map of a folder or a file; or else the whole map, and the dependency of that name. */
export async function findInCode(
  project: Project,
  typed: string,
): Promise<{ code: CodeMap; dependency?: CodeDependency } | undefined> {
  const scan = await scanCode(project);
  const opened = findOpened(scan, typed);
  const code = await buildMap(project, scan, opened ?? '');
  if (opened !== undefined) return { code };
  const named =
    code.dependencies.find(({ id, name }) => id === typed || name === typed) ??
    code.dependencies.find((one) => listNames(one).includes(toKey(typed)));
  const everyUse = listDependencies(scan, groupFiles(scan, ''), '', Infinity).find(({ id }) => id === named?.id);
  return named && { code, dependency: { ...named, ...everyUse } };
}

/** A typed path in the form that parts have. Undefined when it holds no source. */
function findOpened({ files }: Scan, typed: string): string | undefined {
  const opened = posix.normalize(typed.trim().replaceAll('\\', '/')).replace(/\/$/, '').replace(/^\.$/, '');
  return opened === '' || files.some(({ path }) => isWithin(path, opened)) ? opened : undefined;
}

async function buildMap(project: Project, scan: Scan, opened: string): Promise<CodeMap> {
  const log = await readLog(project);
  const groups = groupFiles(scan, opened);
  const inside = groups.filter(({ role }) => role !== 'outside');
  const owners = new Map(groups.flatMap((group) => group.paths.map((path) => [path, group] as const)));
  const hits = (await findViolations(project, log, scan.paths)).filter(({ path }) => isWithin(path, opened));
  const violations = placeViolations(hits, scan, owners);
  const links = linkParts(scan, owners, violations);
  const layered = groups.filter(({ role }) => role === 'code');
  const { layers, kinds } = findLayers(
    layered.map(({ id }) => id),
    links,
  );
  const dependencies = listDependencies(scan, inside, opened);
  const { entries, governedBy } = findGoverning(project, log, inside, dependencies, violations);
  const lines = new Map(scan.files.map((file) => [file.path, file.lines]));
  const { base, names } = nameParts(layered);
  const linked = new Set(links.flatMap(({ from, to }) => [from, to]));
  const parts = groups
    .filter(({ id, role }) => role !== 'outside' || linked.has(id))
    .map(
      ({ paths, ...group }): Part => ({
        ...group,
        name: names.get(group.id) ?? group.id,
        files: paths.length,
        lines: paths.reduce((sum, path) => sum + (lines.get(path) ?? 0), 0),
        layer: layers.get(group.id) ?? null,
        governed_by: governedBy.get(group.id) ?? [],
        violations: violations.filter(({ part }) => part === group.id).length,
      }),
    )
    .sort((a, b) => (b.layer ?? -1) - (a.layer ?? -1) || byId(a, b));
  return {
    path: opened,
    base,
    languages: countLanguages(inside),
    parts,
    imports: links.map((link) => ({ ...link, kind: kinds.get(link) ?? 'aside' })),
    dependencies: dependencies.map((dependency) => ({
      ...dependency,
      governed_by: governedBy.get(dependency.id) ?? [],
      violations: violations.filter(({ target }) => target === dependency.id).length,
    })),
    entries,
    violations,
    unread: scan.unread.filter(({ path }) => isWithin(path, opened)),
  };
}

/** Beyond an opened folder, files keep the parts that the whole map gives them. */
function groupFiles({ files, paths }: Scan, opened: string): Group[] {
  const sources = files.map(({ path }) => path);
  const whole = chooseParts(sources, '', paths);
  if (opened === '') return whole;
  const inside = chooseParts(
    sources.filter((path) => isWithin(path, opened)),
    opened,
    paths,
  );
  const outside = whole
    .filter(({ kind, role }) => kind !== 'group' || role === 'smaller')
    .map(({ id, kind, paths: held }): Group => {
      const isTaken = inside.some((part) => part.id === id);
      const left = held.filter((path) => !isWithin(path, opened));
      return { id: isTaken ? `${id} outside` : id, kind, role: 'outside', paths: left };
    });
  return [...inside, ...outside.filter((group) => group.paths.length > 0)];
}

type Owners = ReadonlyMap<string, Group>;
type Link = Omit<PartImport, 'kind'>;

/** An import of a file that is not there, such as a generated one, or of a style sheet, belongs to no part. */
function listTargets({ files }: ResolvedImport, owners: Owners): Group[] {
  return [...new Set(files.flatMap((path) => owners.get(path) ?? []))];
}

function linkParts({ files }: Scan, owners: Owners, violations: readonly Violation[]): Link[] {
  const places = new Map<string, Place[]>();
  for (const { path, imports } of files) {
    const from = owners.get(path);
    if (!from) continue;
    const seen = new Set([from]);
    for (const found of imports) {
      for (const to of listTargets(found, owners)) {
        if (seen.has(to) || (from.role === 'outside' && to.role === 'outside')) continue;
        seen.add(to);
        addTo(places, `${from.id}\0${to.id}`, { path, line: found.line });
      }
    }
  }
  return Array.from(places, ([key, all]) => {
    const [from = '', to = ''] = key.split('\0');
    const broken = violations.filter(({ part, target }) => part === from && target === to);
    return { from, to, files: all.length, violations: broken.length, places: all.slice(0, PLACES_SHOWN) };
  }).sort((a, b) => b.files - a.files);
}

function placeViolations(hits: readonly Hit[], { files, declarations }: Scan, owners: Owners): Violation[] {
  const imports = new Map(files.map((file) => [file.path, file.imports]));
  return hits.map((hit) => {
    const { path, line, detail } = hit;
    const words = detail.split(' ');
    const found = imports.get(path)?.find((one) => one.line === line && words.includes(one.module));
    const declared = declarations.find((one) => one.path === path && one.line === line && words.includes(one.name));
    const target = declared
      ? toPackage(declared.name, declared.ecosystem)
      : found && (found.package ?? listTargets(found, owners)[0]);
    // Nothing is being added here, as it is in an audit.
    const plain = declared ? `it declares ${declared.name}` : detail.replace(/^an added line matches \/.*?\/\w*: /, '');
    return { ...hit, detail: plain, part: owners.get(path)?.id ?? null, target: target?.id ?? null };
  });
}

function countLanguages(groups: readonly Group[]): Record<string, number> {
  const names: Partial<Record<string, string>> = LANGUAGE_NAMES;
  const counts = new Map<string, number>();
  for (const language of groups.flatMap(({ paths }) => paths.flatMap((path) => detectLanguage(path) ?? []))) {
    const name = names[language] ?? language;
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return Object.fromEntries([...counts].sort(([, a], [, b]) => b - a));
}
