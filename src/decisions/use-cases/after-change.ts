import { TiebreakError } from '../../base/errors.js';
import type { Project } from '../../project/project.js';
import { type Changed, hashEntry } from '../change-entry.js';
import type { Entry, Status } from '../entry.js';
import { isRequiredRule } from '../entry.js';
import type { Log } from '../log.js';
import { readLog } from '../read-log.js';
import { activeEntries, getStatus } from '../status.js';
import { type ListedEntry, toListedEntry } from './listed-entry.js';

/** What a write did beyond its own entry. */
export interface Effects {
  /** Other entries whose effective status it changed. */
  readonly also_changed: { readonly id: string; readonly from: Status; readonly to: Status }[];
  /** The file whose required rules it brought up to date, if any. */
  readonly synced: string | null;
}

/** The entry as it now stands. */
export interface ChangeReport extends ListedEntry, Effects {
  /** False when it already was as asked, and nothing was written. */
  readonly changed: boolean;
  /** Of this version, for the `seen` of a later write. */
  readonly hash: string;
}

/** Every operation that changes an entry ends here. */
export async function afterChange(project: Project, { before, after, entry, change }: Changed): Promise<ChangeReport> {
  const effects = change ? await findEffects(project, before, after, entry) : { also_changed: [], synced: null };
  return { ...toListedEntry(after, entry), changed: change !== undefined, hash: hashEntry(entry), ...effects };
}

/** Two writes under one lock as one change, to the second's entry. */
export function inSequence(first: Changed, second: Changed): Changed {
  return { ...second, before: first.before, change: second.change ?? first.change };
}

/** Every operation that adds an entry ends here. */
export async function afterAdding(project: Project, entry: Entry): Promise<Effects> {
  if (!entry.supersedes && !isRequiredRule(entry)) return { also_changed: [], synced: null };
  const after = await readLog(project);
  return findEffects(project, { ...after, entries: after.entries.filter(({ id }) => id !== entry.id) }, after, entry);
}

/** For work that writes to the log on its own. A new answer supersedes the earlier one, which may be a rule by now. */
export async function keepingRulesSynced<T>(project: Project, work: () => Promise<T>): Promise<T> {
  const required = async (): Promise<string> => {
    const log = await readLog({ ...project, warn: () => undefined });
    return JSON.stringify(activeEntries(log).filter(isRequiredRule));
  };
  const before = await required();
  const result = await work();
  if ((await required()) !== before) await sync(project);
  return result;
}

async function findEffects(project: Project, before: Log, after: Log, entry: Entry): Promise<Effects> {
  const others = before.entries.filter(
    (other) => other.id !== entry.id && getStatus(before, other) !== getStatus(after, other),
  );
  const touched = [entry, ...before.entries.filter(({ id }) => id === entry.id), ...others];
  return {
    also_changed: others.map((other) => ({
      id: other.id,
      from: getStatus(before, other),
      to: getStatus(after, other),
    })),
    synced: touched.some(isRequiredRule) ? await sync(project) : null,
  };
}

/** The write to the log stands whatever happens here, so a failure is a warning. */
async function sync(project: Project): Promise<string | null> {
  try {
    const { syncRules } = await import('../sync/sync.js');
    const { changed, path } = await syncRules(project, {});
    return changed ? path : null;
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    const { message, ...place } = error.diagnostic;
    project.warn({
      ...place,
      message: `the log is written, but the required rules were not synced: ${message}`,
      remedy: `${place.remedy ?? 'Mend that.'} Then run \`tiebreak decisions sync\`.`,
    });
    return null;
  }
}
