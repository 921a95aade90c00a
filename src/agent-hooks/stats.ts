import { readLog, summarizeEntry } from '../decisions/index.js';
import type { Project } from '../project/project.js';
import { readDeliveries } from '../recall/index.js';
import { type FollowUp, follower } from './follow-up.js';

/** Each delivery is counted once by its kind, and once by what followed it. */
export type Counts = Record<'deliveries' | 'context' | 'notices' | 'blocks' | FollowUp, number>;

export interface HookStats extends Counts {
  readonly conversations: number;
  /** The time of the oldest delivery that is kept. */
  readonly since: string | null;
  /** The most contradicted first, then the most delivered. `statement` is null once the log has lost the entry. */
  readonly entries: readonly (Counts & { readonly id: string; readonly statement: string | null })[];
}

const COUNTED_AS = { context: 'context', notice: 'notices', block: 'blocks' } as const;

/** What the hooks have told agents on this machine, and whether the work that followed kept to it. */
export async function hookStats(project: Project): Promise<HookStats> {
  const conversations = readDeliveries(project).filter((lines) => lines.length > 0);
  const deliveries = conversations.flat();
  const since = deliveries.map(({ at }) => at).sort()[0];
  const log = await readLog(project);
  const known = new Map(log.entries.map((entry) => [entry.id, entry]));
  const follow = await follower(project, log, since);
  const total = noCounts();
  const byEntry = new Map<string, Counts>();
  for (const delivery of deliveries) {
    if (delivery.kind === 'reset') continue;
    for (const { entry: id, path } of delivery.items) {
      const own = byEntry.get(id) ?? noCounts();
      byEntry.set(id, own);
      const after = await follow(delivery, known.get(id), path);
      for (const key of ['deliveries', COUNTED_AS[delivery.kind], after] as const) {
        own[key]++;
        total[key]++;
      }
    }
  }
  const entries = [...byEntry].map(([id, counts]) => {
    const entry = known.get(id);
    return { id, statement: entry ? summarizeEntry(entry) : null, ...counts };
  });
  entries.sort((a, b) => b.contradicted - a.contradicted || b.deliveries - a.deliveries || a.id.localeCompare(b.id));
  return { conversations: conversations.length, since: since ?? null, ...total, entries };
}

function noCounts(): Counts {
  const kinds = { deliveries: 0, context: 0, notices: 0, blocks: 0 };
  return { ...kinds, followed: 0, contradicted: 0, excepted: 0, no_change: 0, not_checkable: 0 };
}
