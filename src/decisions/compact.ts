import { TiebreakError } from '../base/errors.js';
import { decodeText, encodeText } from '../formats/utf8.js';
import { fileError } from '../platform/files.js';
import { fs } from '../platform/fs.js';
import { tryGit } from '../platform/git/run.js';
import { pathToChange } from '../project/links.js';
import type { Project } from '../project/project.js';
import { confirmReadBack, rewriteFlat } from './flat/edit-flat.js';
import { longIntegers } from './fragments.js';
import type { StoredEntry } from './log.js';
import { type LogFile, type LogFiles, logPaths, readLogFiles } from './log-files.js';
import { splitConflict } from './merge/markers.js';
import { CLASH_REMEDY, type Clash, describeClash, mergeFragment } from './merge/merge-entries.js';
import { mergeFlat } from './merge/merge-flat.js';
import { parseLog, soundLog } from './read-log.js';
import { fileMatches, removeLeftovers, replaceLogFile } from './write-log.js';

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

const STAGES = { base: 1, ours: 2, theirs: 3 } as const;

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

/**
 * Carries out a plan, and gives the fragments that had to stay. The flat file is on disk before the first fragment
 * goes, so a crash leaves only copies, which read as one entry. If a program that takes no lock has changed a file
 * since the plan was made, it gives undefined and changes nothing. The caller holds the log lock.
 */
export function applyCompaction(project: Project, plan: CompactionPlan): KeptFragment[] | undefined {
  const { flat, earlier, fragments } = plan;
  removeLeftovers(project);
  if (!fragments.every(({ path, bytes }) => fileMatches(project, path, bytes))) return undefined;
  const isStored = flat
    ? replaceLogFile(project, flat, earlier)
    : fileMatches(project, logPaths(project).flat, earlier);
  if (!isStored) return undefined;
  const kept: KeptFragment[] = [];
  for (const { path, bytes } of fragments) {
    if (fileMatches(project, path, bytes)) remove(project, path);
    else if (!fileMatches(project, path, undefined))
      kept.push({ path, reason: 'another program changed it meanwhile' });
  }
  return kept;
}

function remove(project: Project, path: string): void {
  try {
    fs.rmSync(pathToChange(project, path), { force: true });
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}

/** The log's files with git's conflict markers resolved by entry id, in memory. One fragment can become two. */
async function resolveConflicts(
  project: Project,
  files: LogFiles,
  suspects: ReadonlySet<string | undefined>,
): Promise<{ files: LogFiles; resolved: string[] }> {
  const resolved: string[] = [];
  const flat = files.flat && suspects.has(files.flat.path) ? await resolveFlat(project, files.flat) : undefined;
  if (flat) resolved.push(flat.path);
  const fragments: LogFile[] = [];
  for (const file of files.fragments) {
    const versions = suspects.has(file.path) ? await resolveFragment(project, file) : undefined;
    if (versions) resolved.push(file.path);
    fragments.push(...(versions?.map((bytes) => ({ path: file.path, bytes })) ?? [file]));
  }
  return { files: { ...files, flat: flat ?? files.flat, fragments }, resolved };
}

// The sides come from the file and not from the index, since a person may have resolved some of it already.
async function resolveFlat(project: Project, { path, bytes }: LogFile): Promise<LogFile | undefined> {
  const text = decodeText(bytes, path);
  const sides = splitConflict(text, path);
  if (!sides) return undefined;
  const base = await staged(project, path, 'base');
  const merged = mergeFlat(path, { ...sides, base: base && decodeText(base, path) });
  const [first, ...others] = merged.clashes;
  for (const clash of others) project.warn(clashError(path, clash).diagnostic);
  if (first) throw clashError(path, first);
  for (const id of merged.restored) project.warn({ path, message: `one side had removed ${id}; it stays` });
  return { path, bytes: encodeText(merged.text, bytes) };
}

async function resolveFragment(project: Project, { path, bytes }: LogFile): Promise<Buffer[] | undefined> {
  const sides = splitConflict(decodeText(bytes, path), path);
  if (!sides) return undefined;
  // Git may have taken two entries for one renamed file and mixed their lines, so the index goes before the markers.
  const ours = (await staged(project, path, 'ours')) ?? Buffer.from(sides.ours);
  const theirs = (await staged(project, path, 'theirs')) ?? Buffer.from(sides.theirs);
  const merged = mergeFragment(path, { base: await staged(project, path, 'base'), ours, theirs });
  if (merged.kind === 'clash') throw clashError(path, merged);
  return merged.kind === 'merged' ? [merged.bytes] : [ours, theirs];
}

/** A version of a file that git's index holds as unmerged. */
async function staged(project: Project, path: string, side: keyof typeof STAGES): Promise<Buffer | undefined> {
  if (!project.git) return undefined;
  const { exitCode, stdout } = await tryGit(['cat-file', 'blob', `:${STAGES[side]}:./${path}`], { cwd: project.root });
  return exitCode === 0 ? stdout : undefined;
}

function clashError(path: string, clash: Clash): TiebreakError {
  return new TiebreakError(describeClash(clash), { path, remedy: CLASH_REMEDY });
}
