import { BrokenPattern } from '../formats/pattern.js';
import type { Project } from '../project/project.js';
import type { FileLog } from '../recall/index.js';
import { byWeight, claimNotices, governing, moreLine, type Notice, noticed, noticeLine } from '../recall/index.js';
import type { HookCall } from './call.js';

const NOTICES_PER_EDIT = 3;

/** A line for each entry on these files that the conversation has not had yet. The rest wait for its next edit. */
export async function noticesFor(
  project: Project,
  log: FileLog,
  paths: readonly string[],
  call: HookCall,
): Promise<string[]> {
  const found = paths.flatMap((path) => entriesOn(project, log, path));
  if (found.length === 0) return [];
  const known = noticed(project, call);
  const fresh = found.sort(byWeight).filter(({ entry }) => !known.has(entry.id) && known.add(entry.id));
  const wanted = fresh.slice(0, NOTICES_PER_EDIT).map(({ entry, path }) => ({ entry: entry.id, path }));
  const claimed = new Set((await claimNotices(project, call, wanted)).map(({ entry }) => entry));
  const lines = fresh.filter(({ entry }) => claimed.has(entry.id)).map(noticeLine);
  return lines.length === 0 ? [] : [...lines, ...moreLine(fresh.slice(NOTICES_PER_EDIT))];
}

function entriesOn(project: Project, log: FileLog, path: string): Notice[] {
  try {
    return governing(log, path, project.clock.now()).map((found) => ({ ...found, path }));
  } catch (error) {
    if (!(error instanceof BrokenPattern)) throw error;
    project.warn({ path, message: `its decisions could not be found: ${error.message}` });
    return [];
  }
}
