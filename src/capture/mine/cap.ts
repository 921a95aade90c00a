import type { Entry, Log } from '../../decisions/index.js';
import { getStatus, logPaths } from '../../decisions/index.js';
import type { Project } from '../../project/project.js';
import type { Gated } from '../evidence/gate.js';
import { entryFinder } from '../evidence/merge.js';
import { draftOf, idOf, isMined, nameOf } from './draft.js';

/** The mined proposals that no person has judged yet. */
export function waitingIn(log: Pick<Log, 'entries'>): Entry[] {
  return log.entries.filter((entry) => isMined(entry) && getStatus(log, entry) === 'proposed');
}

/** The cap is on what waits, not on one run: otherwise every rerun would add as many again. */
export function roomIn(log: Log, limit: number): number {
  return Math.max(0, limit - waitingIn(log).filter(({ source }) => source !== 'adr').length);
}

export interface Cap {
  /** How many mined proposals may wait for review. */
  readonly limit: number;
  /** Held back even where there is room. */
  readonly unasked: ReadonlySet<Gated>;
}

interface Admitted {
  readonly drafts: { readonly entry: Entry; readonly path: string }[];
  /** The draft that holds each finding. */
  readonly ids: Map<Gated, string>;
  readonly deferred: number;
}

/** Drafts for new findings, which come best first: every ADR, and as many others as there is room for. */
export function admitNew(project: Project, log: Log, fresh: readonly Gated[], { limit, unasked }: Cap): Admitted {
  const folder = logPaths(project).fragments;
  const taken = new Set(log.stored.map(({ path }) => path));
  const { drafts, ids }: Omit<Admitted, 'deferred'> = { drafts: [], ids: new Map() };
  const heldBack: Gated[] = [];
  let room = roomIn(log, limit);
  for (const finding of fresh) {
    const [id, path] = [idOf(finding), `${folder}/${nameOf(finding)}.json`];
    if (taken.has(path) || taken.has(id.toLowerCase())) continue;
    if (finding.source !== 'adr' && (unasked.has(finding) || room-- <= 0)) {
      heldBack.push(finding);
      continue;
    }
    taken.add(path).add(id.toLowerCase());
    ids.set(finding, id);
    drafts.push({ entry: draftOf(finding, id), path });
  }
  // The next run would match these with the new entries, and it must find nothing left to do.
  const find = entryFinder(drafts.map(({ entry }) => entry));
  for (const finding of drafts.length > 0 ? heldBack : []) {
    const entry = find(finding);
    if (entry) ids.set(finding, entry.id);
  }
  return { drafts, ids, deferred: heldBack.filter((finding) => !ids.has(finding)).length };
}
