import type { Entry } from '../../decisions/index.js';
import type { Gated } from '../evidence/gate.js';
import { entryFinder } from '../evidence/merge.js';
import { idOf, isMined } from './draft.js';

/** For each finding that the log already holds, its entry. No two ADRs get the same one, unless they state its id. */
export function matchEntries(findings: readonly Gated[], entries: readonly Entry[]): Map<Gated, Entry> {
  const byId = new Map(entries.map((entry) => [entry.id.toLowerCase(), entry]));
  const mined = entries.filter(isMined);
  const [findMined, findAny] = [entryFinder(mined), entryFinder(entries)];
  const findRenamed = renamedFinder(findings, mined);
  const matches = new Map<Gated, Entry>();
  const claimed = new Set<Entry>();
  for (const finding of findings) {
    const entry = byId.get(idOf(finding).toLowerCase());
    if (entry) matches.set(finding, entry);
    if (entry && finding.source === 'adr') claimed.add(entry);
  }
  for (const finding of findings) {
    if (matches.has(finding) || finding.id !== undefined) continue;
    // An ADR has a status and links of its own, so an entry that a person wrote cannot stand in for it.
    const isAdr = finding.source === 'adr';
    const entry = isAdr ? (findRenamed(finding) ?? findMined(finding)) : findAny(finding);
    if (!entry || (isAdr && claimed.has(entry))) continue;
    matches.set(finding, entry);
    if (isAdr) claimed.add(entry);
  }
  return matches;
}

/** An ADR whose key changed with its number or title still has the other of its path and its title. */
function renamedFinder(findings: readonly Gated[], mined: readonly Entry[]): (adr: Gated) => Entry | undefined {
  const keys = new Set(findings.filter(({ source }) => source === 'adr').map(({ key }) => key));
  const orphans = new Map<string, Entry>();
  for (const entry of mined) {
    const row = entry.evidence?.find(({ source }) => source === 'adr');
    if (row?.key === undefined || keys.has(row.key)) continue;
    if (row.state !== 'unresolved') orphans.set(`path ${row.path}`, entry);
    orphans.set(`title ${entry.title}`, entry);
  }
  return ({ span, title }) => orphans.get(`title ${title}`) ?? orphans.get(`path ${span.path}`);
}
