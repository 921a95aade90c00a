// Puts parts in layers by their imports, and picks the few imports that a drawing needs.
import type { PartImport } from './model.js';

type Link = Pick<PartImport, 'from' | 'to' | 'files' | 'violations'>;

export interface Layers {
  /** 0 for a part that imports none of the others. */
  readonly layers: ReadonlyMap<string, number>;
  readonly kinds: ReadonlyMap<Link, PartImport['kind']>;
}

/** Each cycle is cut at its weakest import: one that a rule forbids, or else the one that the fewest files make. */
export function findLayers(ids: readonly string[], links: readonly Link[]): Layers {
  const below = new Map(ids.map((id) => [id, new Set<string>()]));
  const reaches = (from: string, to: string): boolean => below.get(from)?.has(to) ?? false;
  const kinds = new Map<Link, PartImport['kind']>();
  const downward: Link[] = [];
  const ordered = links
    .filter(({ from, to }) => below.has(from) && below.has(to))
    .sort((a, b) => Math.sign(a.violations) - Math.sign(b.violations) || b.files - a.files);
  for (const link of ordered) {
    const { from, to } = link;
    if (reaches(to, from)) {
      kinds.set(link, 'cycle');
      continue;
    }
    downward.push(link);
    const gained = [to, ...(below.get(to) ?? [])];
    for (const [id, reached] of below) if (id === from || reached.has(from)) for (const one of gained) reached.add(one);
  }
  const layers = new Map<string, number>();
  // A part reaches more than any part below it does, so those come first.
  for (const [id] of [...below].sort(([, a], [, b]) => a.size - b.size)) {
    const own = downward.filter(({ from }) => from === id);
    layers.set(id, Math.max(-1, ...own.map(({ to }) => layers.get(to) ?? 0)) + 1);
    for (const link of own) kinds.set(link, own.some(({ to }) => reaches(to, link.to)) ? 'implied' : 'direct');
  }
  return { layers, kinds };
}
