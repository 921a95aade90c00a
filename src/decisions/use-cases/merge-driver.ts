import { posix } from 'node:path';
import type { Diagnostic } from '../../base/diagnostics.js';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { decodeText, encodeText } from '../../formats/utf8.js';
import { writeAtomically } from '../../platform/atomic-write.js';
import { readBytes } from '../../platform/files.js';
import { tryGit } from '../../platform/git/run.js';
import { isFragmentName } from '../log-files.js';
import { markConflict } from '../merge/markers.js';
import { CLASH_REMEDY, type Clash, describeClash, mergeFragment, type Sides } from '../merge/merge-entries.js';
import { mergeFlat } from '../merge/merge-flat.js';

/** The three temporary files that git gives a merge driver, and the path that the result will have. */
interface MergeInput extends Required<Sides<string>> {
  readonly path: string;
}

interface MergeReport {
  readonly clean: boolean;
  readonly messages: readonly Diagnostic[];
}

type Merged = MergeReport & { readonly bytes: Buffer };

/** Merges one file of the log by entry id, into `ours`. It opens no project: the config may be in the same merge. */
export async function mergeLogFile(input: MergeInput): Promise<MergeReport> {
  const sides = { base: read(input.base), ours: read(input.ours), theirs: read(input.theirs) };
  const { bytes, ...report } = await byId(input, sides).catch((error: unknown) => {
    if (!(error instanceof TiebreakError)) throw error;
    return byLines(input, sides, error.diagnostic);
  });
  writeAtomically(input.ours, bytes);
  return report;
}

async function byId(input: MergeInput, sides: Required<Sides<Buffer>>): Promise<Merged> {
  const { path } = input;
  const decode = (bytes: Buffer): string => decodeText(bytes, path);
  const clashed = (clash: Clash): Diagnostic => ({ path, message: describeClash(clash), remedy: CLASH_REMEDY });
  if (posix.dirname(path).endsWith('.d') && isFragmentName(posix.basename(path))) {
    const merged = mergeFragment(path, sides);
    if (merged.kind === 'merged') return { bytes: merged.bytes, clean: true, messages: [] };
    const message = `git took ${merged.ours.id} and ${merged.theirs.id} for one renamed file`;
    const strangers = { path, message, remedy: 'Run `tiebreak decisions compact`, which keeps both.' };
    return {
      bytes: encodeText(markConflict(decode(sides.ours), decode(sides.theirs)), sides.ours),
      clean: false,
      messages: [merged.kind === 'clash' ? clashed(merged) : strangers],
    };
  }
  const draft = await gitMerge(input, '--ours');
  const { text, clashes, restored } = mergeFlat(
    path,
    { base: decode(sides.base), ours: decode(sides.ours), theirs: decode(sides.theirs) },
    draft && decode(draft.bytes),
  );
  const kept = restored.map((id) => ({ path, message: `one side had removed ${id}; it stays` }));
  const bytes = encodeText(text, sides.ours);
  return { bytes, clean: clashes.length === 0, messages: [...kept, ...clashes.map(clashed)] };
}

/** What git would have done without the driver. */
async function byLines(input: MergeInput, sides: Sides<Buffer>, why: Diagnostic): Promise<Merged> {
  const merged = (await gitMerge(input)) ?? { bytes: sides.ours, clean: false };
  return { ...merged, messages: [{ ...why, message: `not merged by entry id: ${why.message}` }] };
}

/** Undefined for what git takes to be binary, such as UTF-16. */
async function gitMerge(
  { base, ours, theirs }: MergeInput,
  ...flags: string[]
): Promise<Omit<Merged, 'messages'> | undefined> {
  const labels = ['ours', 'base', 'theirs'].flatMap((label) => ['-L', label]);
  const args = ['merge-file', '--stdout', ...flags, ...labels, '--', ours, base, theirs];
  const { exitCode, stdout } = await tryGit(args, { cwd: process.cwd() });
  // Up to 127, the exit code counts the conflicts.
  return exitCode > 127 ? undefined : { bytes: stdout, clean: exitCode === 0 };
}

function read(path: string): Buffer {
  const bytes = readBytes(path, { maxBytes: LIMITS.flatLogBytes });
  if (!bytes) throw new TiebreakError('no such file', { path, remedy: 'This command is for git to run in a merge.' });
  return bytes;
}
