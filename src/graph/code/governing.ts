import { activeEntries, type Entry, type Log, summarizeEntry } from '../../decisions/index.js';
import { BrokenPattern } from '../../formats/pattern.js';
import { oneLine } from '../../formats/text.js';
import type { Project } from '../../project/project.js';
import { claimMatcher, listClaims } from '../../recall/index.js';
import { addTo } from '../compile/model.js';
import { createMentionFinder } from './mentions.js';
import type { GoverningEntry, Violation } from './model.js';
import type { Package } from './packages.js';
import type { Group } from './parts.js';

/** The active entries that name a part's files or a package, and the rules that hold everywhere. Required ones first. */
export function findGoverning(
  project: Project,
  log: Log,
  groups: readonly Group[],
  packages: readonly Package[],
  violations: readonly Violation[],
): { entries: GoverningEntry[]; governedBy: Map<string, string[]> } {
  const owners = new Map(groups.flatMap(({ id, paths }) => paths.map((path) => [path, id] as const)));
  const [findClaimed, findMentions] = [claimMatcher([...owners.keys()]), createMentionFinder(packages)];
  const rank = ({ type, enforcement }: Entry): number => Number(type === 'rule') + Number(enforcement === 'required');
  const active = activeEntries(log).filter(({ type }) => type !== 'exception');
  const governedBy = new Map<string, string[]>();
  const reach = new Map<string, number>();
  const entries = active
    .sort((a, b) => rank(b) - rank(a))
    .flatMap((entry) => {
      const { id, type, enforcement, check } = entry;
      const statement = oneLine(entry.title || summarizeEntry(entry));
      const claims = listClaims(entry);
      const broken = violations.filter(({ rule }) => rule === id);
      const governed = new Set(findMentions(`${statement}\n${entry.rule ?? ''}`).keys());
      for (const { target } of broken) if (packages.some((one) => one.id === target)) governed.add(target ?? '');
      try {
        for (const path of claims.flatMap(findClaimed)) governed.add(owners.get(path) ?? '');
      } catch (error) {
        if (!(error instanceof BrokenPattern)) throw error;
        project.warn({ message: `the map cannot show what ${id} governs: ${error.message}` });
      }
      const everywhere =
        type === 'rule' && (check ? !check.paths?.length : claims.every(({ via }) => via === 'evidence'));
      if (governed.size + broken.length === 0 && !everywhere) return [];
      reach.set(id, governed.size);
      for (const one of governed) addTo(governedBy, one, id);
      return {
        id,
        type,
        statement,
        required: enforcement === 'required',
        everywhere,
        forbids: check?.forbid_import ?? [],
      };
    });
  // What is particular to a part tells more than what it shares with many.
  const isWide = (id: string): number => Number((reach.get(id) ?? 0) > groups.length / 2);
  for (const ids of governedBy.values()) ids.sort((a, b) => isWide(a) - isWide(b));
  return { entries, governedBy };
}
