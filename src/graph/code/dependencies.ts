import { addTo, byId } from '../compile/model.js';
import type { CodeDependency, Place } from './model.js';
import { type Package, toPackage } from './packages.js';
import { findRole, type Group, isWithin } from './parts.js';
import type { Scan } from './scan.js';

export type UsedPackage = Omit<CodeDependency, 'governed_by' | 'violations'>;

const PLACES_SHOWN = 8;

/** The packages that these parts import, or that the product's manifests within `opened` declare. Most used first. */
export function listDependencies(
  { files, declarations }: Scan,
  groups: readonly Group[],
  opened: string,
  mostPlaces = PLACES_SHOWN,
): UsedPackage[] {
  const owners = new Map(groups.flatMap((group) => group.paths.map((path) => [path, group] as const)));
  const packages = new Map<string, Package>();
  const uses = new Map<string, (Place & { readonly group: Group })[]>();
  for (const { path, imports } of files) {
    const group = owners.get(path);
    for (const { package: used, line } of imports) {
      if (!group || !used || uses.get(used.id)?.at(-1)?.path === path) continue;
      packages.set(used.id, used);
      addTo(uses, used.id, { path, line, group });
    }
  }
  const declared = new Map<string, Place[]>();
  for (const { name, ecosystem, isLocal, path, line } of declarations) {
    const one = toPackage(name, ecosystem);
    addTo(declared, one.id, { path, line });
    if (!isLocal && isWithin(path, opened) && findRole(path) === 'code') packages.set(one.id, one);
  }
  const isProduct = ({ group }: { readonly group: Group }): boolean => ['code', 'smaller'].includes(group.role);
  return Array.from(packages.values(), (one) => {
    const all = (uses.get(one.id) ?? []).sort((a, b) => Number(isProduct(b)) - Number(isProduct(a)));
    const counts = new Map<Group, number>();
    for (const { group } of all) counts.set(group, (counts.get(group) ?? 0) + 1);
    const importers = Array.from(counts, ([group, count]) => ({ group, count })).sort(
      (a, b) => Number(isProduct(b)) - Number(isProduct(a)) || b.count - a.count,
    );
    return {
      ...one,
      declared_in: declared.get(one.id) ?? [],
      importers: importers.map(({ group, count }) => ({ part: group.id, files: count })),
      files: all.filter(isProduct).length,
      places: all.slice(0, mostPlaces).map(({ path, line }) => ({ path, line })),
    };
  }).sort((a, b) => b.files - a.files || b.importers.length - a.importers.length || byId(a, b));
}
