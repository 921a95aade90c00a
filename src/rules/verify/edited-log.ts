import type { Log, LogFile, LogFiles, StoredEntry } from '../../decisions/index.js';
import { inFragmentOrder, mergeCopies, parseFragments } from '../../decisions/index.js';
import { editedFlat } from './edited-flat.js';

/**
 * What `parseLog` would give once one file of a sound log is replaced, from parsing only the entries that differ.
 * An agent's edit is never in the cache. Undefined means that the whole log must be parsed.
 */
export async function editedLog(
  before: { files: LogFiles; log: Log },
  file: LogFile,
  tier: StoredEntry['tier'],
): Promise<Log | undefined> {
  if (before.log.faults.length > 0) return undefined;
  const flat = before.log.stored.filter((stored) => stored.tier === 'flat');
  const fragments = before.log.stored.filter((stored) => stored.tier === 'fragment' && stored.path !== file.path);
  const old = before.files.flat?.bytes;
  const edited = tier === 'flat' ? old && (await editedFlat(old, flat, file)) : parseFragments([file]);
  if (!edited) return undefined;
  const stored =
    tier === 'flat'
      ? edited.stored.concat(fragments)
      : flat.concat(fragments.concat(edited.stored).sort(inFragmentOrder));
  const { entries, conflicts } = mergeCopies(stored);
  return { entries, stored, faults: [...edited.faults, ...conflicts] };
}
