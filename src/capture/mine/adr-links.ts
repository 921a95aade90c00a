import type { Log } from '../../decisions/index.js';
import { LINK_KINDS, supersededIds } from '../../decisions/index.js';
import type { Project } from '../../project/project.js';
import type { Gated } from '../evidence/gate.js';
import type { WantedLink } from './link-drafts.js';

/** The links that ADRs state, between the ids of their entries. Either end of a supersession may state it. */
export function adrLinks(project: Project, ids: ReadonlyMap<Gated, string>, { entries }: Log): WantedLink[] {
  // By key, so that the result does not depend on which of them the log already had.
  const adrs = [...ids].filter(([{ source }]) => source === 'adr').sort(([a], [b]) => (a.key < b.key ? -1 : 1));
  const byKey = new Map(adrs.map(([{ key }, id]) => [key, id]));
  const idsOf = (keys: readonly string[] = []): string[] => keys.flatMap((key) => byKey.get(key) ?? []);
  const stated = adrs.flatMap(([adr, id]): WantedLink[] => [
    ...idsOf(adr.superseded_by).map((from) => ({ from, kind: 'supersedes' as const, to: id })),
    ...LINK_KINDS.flatMap((kind) =>
      idsOf(kind === 'supersedes' ? adr.supersedes : adr.links?.[kind]).map((to) => ({ from: id, kind, to })),
    ),
  ]);
  const rules = new Set(entries.filter(({ type }) => type !== 'decision').map(({ id }) => id));
  return stated.map((link) => {
    const { from, kind, to } = link;
    if (kind !== 'supersedes' || !rules.has(to)) return link;
    if (entries.some((entry) => entry.id === from && supersededIds(entry).includes(to))) return link;
    project.warn({
      message: `the ADR of ${from} supersedes ${to}, which is a rule, and only a person lifts a rule`,
      remedy: `If it no longer holds, run \`tiebreak decisions deprecate ${to}\`.`,
    });
    return { ...link, kind: 'relates_to' };
  });
}
