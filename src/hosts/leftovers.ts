import { basename, join } from 'node:path';
import { TiebreakError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { type ProcessRecord, processRecordFormat } from '../formats/generated/process-record.js';
import { listNames, readBytes } from '../platform/files.js';
import { fs } from '../platform/fs.js';
import { bootId, isAlive, isOnThisMachine } from '../platform/process-identity.js';
import { processRecordsIn } from '../platform/process-record.js';
import { endAbandonedTree } from '../platform/process-tree.js';
import type { Project } from '../project/project.js';
import { SCRATCH_PREFIX } from '../project/sandbox/run-sandboxed.js';
import { parseEvent } from './agents/events.js';

/**
 * Ends each process tree that a killed runner left in this repository, and gives their number. Those of a live runner
 * are left alone. Throws if one cannot be ended, since its step would then run twice at once.
 */
export async function endLeftovers(project: Project): Promise<number> {
  const folder = processRecordsIn(project.git, project.state);
  if (!folder) return 0;
  const names = listNames(folder).filter((name) => name.endsWith('.json'));
  const ended = await Promise.all(names.map((name) => endLeftover(project, join(folder, name))));
  return ended.filter(Boolean).length;
}

async function endLeftover(project: Project, path: string): Promise<boolean> {
  const record = readRecord(project, path);
  if (!record || !isOnThisMachine(record.owner)) return false;
  const isThisBoot = record.boot === bootId();
  if (isThisBoot && isAlive(record.owner)) return false;

  const { found, survivors } = isThisBoot ? await endAbandonedTree(record) : { found: false, survivors: [] };
  if (survivors.length > 0) {
    throw new TiebreakError(`a killed run left processes that cannot be ended: ${survivors.join(', ')}`, {
      remedy: 'End them, then run again.',
    });
  }
  const { scratch } = record;
  if (scratch && basename(scratch).startsWith(SCRATCH_PREFIX)) fs.rmSync(scratch, { recursive: true, force: true });
  fs.rmSync(path, { force: true });
  return found;
}

function readRecord(project: Project, path: string): ProcessRecord | undefined {
  const bytes = readBytes(path, { maxBytes: LIMITS.configBytes });
  if (!bytes) return undefined;
  const record = parseEvent(bytes.toString());
  if (processRecordFormat.validate(record)) return record;
  // Only a power cut leaves a record that is no JSON, and nothing survives that.
  if (record === undefined) fs.rmSync(path, { force: true });
  else
    project.warn({
      path,
      message: 'this note of a running process cannot be read',
      remedy: 'Delete it if no run is going on.',
    });
  return undefined;
}
