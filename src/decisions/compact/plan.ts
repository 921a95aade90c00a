import { decodeText, encodeText } from '../../formats/utf8.js';
import type { Project } from '../../project/project.js';
import { confirmReadBack } from '../flat/read-back.js';
import { rewriteFlat } from '../flat/rewrite-flat.js';
import { longIntegers } from '../fragment-bytes.js';
import type { StoredEntry } from '../log.js';
import { type LogFile, logPaths, readLogFiles } from '../log-files.js';
import { parseLog } from '../parse-log.js';
import { soundLog } from '../read-log.js';
import { resolveConflicts } from './resolve-conflicts.js';

export interface KeptFragment {
  readonly path: string;
  readonly reason: string;
}

export interface CompactionPlan {
  /** The flat file as it should be. Undefined when it needs no change. */
  readonly flat: LogFile | undefined;
  /** The flat file's bytes that the plan was made from. */
  readonly earlier: Buffer | undefined;
  /** The fragments to delete, with the bytes that were folded. */
  readonly fragments: readonly LogFile[];
  /** The entries in those fragments. */
  readonly folded: readonly StoredEntry[];
  readonly kept: readonly KeptFragment[];
  /** The files whose conflict markers go. */
  readonly resolved: readonly string[];
  /** How many entries the flat file will hold. */
  readonly entries: number;
}

/** Works out a compaction, and proves that the new flat file reads as the log does now. It changes no file of the log. */
export async function planCompaction(project: Project): Promise<CompactionPlan> {
  const onDisk = readLogFiles(project);
  const asFound = await parseLog(onDisk, project.cache);
  const { files, resolved } = await resolveConflicts(project, onDisk, new Set(asFound.faults.map(({ path }) => path)));
  const log = soundLog(project, resolved.length > 0 ? await parseLog(files, project.cache) : asFound);

  const staying = new Set(files.fragments.filter(holdsInexactNumber).map(({ path }) => path));
  const folded = log.stored.filter(({ tier, path }) => tier === 'fragment' && !staying.has(path));
  const moving = new Set(log.stored.filter(({ path }) => !staying.has(path)).map(({ entry }) => entry.id));
  const { flat: path } = logPaths(project);
  const original = files.flat?.bytes ?? Buffer.of();
  const text = decodeText(original, path);
  const stored = log.stored.filter(({ tier }) => tier === 'flat');
  const rewritten = rewriteFlat(
    { path, text, stored },
    log.entries.filter(({ id }) => moving.has(id)),
  );
  const isChanged = rewritten.text !== text || resolved.includes(path);
  const flat = isChanged ? { path, bytes: encodeText(rewritten.text, original) } : undefined;
  if (flat)
    await confirmReadBack(
      flat,
      { entries: rewritten.entries, earlier: files.flat && { ...files.flat, stored } },
      project.cache,
    );
  return {
    flat,
    earlier: onDisk.flat?.bytes,
    fragments: onDisk.fragments.filter((file) => !staying.has(file.path)),
    folded,
    kept: [...staying].map((kept) => ({ path: kept, reason: 'it holds a number too long to copy exactly' })),
    resolved: resolved.filter((file) => !staying.has(file)),
    entries: rewritten.entries.length,
  };
}

function holdsInexactNumber({ path, bytes }: LogFile): boolean {
  return longIntegers(decodeText(bytes, path)).length > 0;
}
