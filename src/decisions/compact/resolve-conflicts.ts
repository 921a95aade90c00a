import { TiebreakError } from '../../base/errors.js';
import { decodeText, encodeText } from '../../formats/utf8.js';
import { tryGit } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import type { LogFile, LogFiles } from '../log-files.js';
import { splitConflict } from '../merge/markers.js';
import { CLASH_REMEDY, type Clash, describeClash } from '../merge/merge-entries.js';
import { mergeFlat } from '../merge/merge-flat.js';
import { mergeFragment } from '../merge/merge-fragment.js';

const STAGES = { base: 1, ours: 2, theirs: 3 } as const;

/** The log's files with git's conflict markers resolved by entry id, in memory. One fragment can become two. */
export async function resolveConflicts(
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
