import type { Entry } from './entry.js';

export const LINK_KINDS = ['supersedes', 'refines', 'relates_to', 'conflicts_with'] as const;
export type LinkKind = (typeof LINK_KINDS)[number];

export interface Link {
  readonly kind: LinkKind | 'rule_ref';
  /** The id of the entry that it points at. */
  readonly target: string;
}

/** The ids that an entry replaces, from both its `supersedes` key and its links. */
export function supersededIds({ supersedes, links }: Entry): readonly string[] {
  const linked = links?.supersedes ?? [];
  return supersedes && !linked.includes(supersedes) ? [supersedes, ...linked] : linked;
}

export function getTargets(entry: Entry, kind: LinkKind): readonly string[] {
  return kind === 'supersedes' ? supersededIds(entry) : (entry.links?.[kind] ?? []);
}

/** The entry with exactly these links of one kind. `supersedes` mirrors the first, since little-loops reads only that. */
export function withTargets(entry: Entry, kind: LinkKind, ids: readonly string[]): Entry {
  const targets = [...new Set(ids)];
  if (JSON.stringify(targets) === JSON.stringify(getTargets(entry, kind))) return entry;
  const links = { ...entry.links, [kind]: targets };
  if (targets.length === 0) Reflect.deleteProperty(links, kind);
  const mirror = kind === 'supersedes' && { supersedes: targets[0] };
  return { ...entry, ...mirror, links: Object.keys(links).length > 0 ? links : undefined };
}

/** Every reference from an entry to another. */
export function listLinks(entry: Entry): Link[] {
  const of = (kind: Link['kind'], targets: readonly string[] = []): Link[] =>
    targets.map((target) => ({ kind, target }));
  return [
    ...of('supersedes', supersededIds(entry)),
    ...of('refines', entry.links?.refines),
    ...of('relates_to', entry.links?.relates_to),
    ...of('conflicts_with', entry.links?.conflicts_with),
    ...of('rule_ref', entry.rule_ref ? [entry.rule_ref] : []),
  ];
}
