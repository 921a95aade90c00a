import type { Entry } from '../../decisions/index.js';
import { getTargets, LINK_KINDS, type LinkKind, listLinks, supersededIds, withTargets } from '../../decisions/index.js';

export interface WantedLink {
  readonly from: string;
  readonly kind: LinkKind;
  readonly to: string;
}

/**
 * Gives entries the links that their sources state, as far as a log can hold them: no cycle, and one successor each.
 * A second successor is kept as related. `fixed` are the entries whose links stay as they are.
 */
export function withLinks(entries: readonly Entry[], wanted: readonly WantedLink[], fixed: readonly Entry[]): Entry[] {
  const linked = new Map(entries.map((entry) => [entry.id, entry]));
  const targets = new Map(fixed.map((entry) => [entry.id, listLinks(entry).map(({ target }) => target)]));
  const replaced = new Set(fixed.filter(({ status }) => status !== 'dismissed').flatMap(supersededIds));
  // A successor that is in force gets the place before one that is only proposed.
  const order = ({ from, kind }: WantedLink): number =>
    LINK_KINDS.indexOf(kind) * 2 + Number(!['active', 'superseded'].includes(linked.get(from)?.status ?? 'active'));
  for (const { from, kind: stated, to } of wanted.toSorted((a, b) => order(a) - order(b))) {
    const entry = linked.get(from);
    if (!entry || targets.get(from)?.includes(to) || reachedFrom(to, targets).has(from)) continue;
    const kind = stated === 'supersedes' && replaced.has(to) ? 'relates_to' : stated;
    if (kind === 'supersedes') replaced.add(to);
    targets.set(from, [...(targets.get(from) ?? []), to]);
    linked.set(from, withTargets(entry, kind, [...getTargets(entry, kind), to]));
  }
  return [...linked.values()];
}

function reachedFrom(start: string, targets: ReadonlyMap<string, readonly string[]>): Set<string> {
  const reached = new Set([start]);
  for (const id of reached) for (const next of targets.get(id) ?? []) reached.add(next);
  return reached;
}

/** Each entry comes after those that it links to, so that no link dangles wherever the writing stops. */
export function targetsFirst<T extends { readonly entry: Entry }>(writes: readonly T[]): T[] {
  const waiting = new Map(writes.map((write) => [write.entry.id, write]));
  const ordered: T[] = [];
  for (const first of writes) {
    const chain = waiting.delete(first.entry.id) ? [first] : [];
    for (let last = chain.at(-1); last; last = chain.at(-1)) {
      const next = listLinks(last.entry).flatMap(({ target }) => waiting.get(target) ?? [])[0];
      if (next) {
        waiting.delete(next.entry.id);
        chain.push(next);
      } else ordered.push(...chain.splice(-1));
    }
  }
  return ordered;
}
