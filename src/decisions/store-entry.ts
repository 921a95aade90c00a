import { decodeText, encodeText } from '../formats/utf8.js';
import type { Project } from '../project/project.js';
import { sameData } from './compare.js';
import type { Entry } from './entry.js';
import { fragmentBytes, parseFragments } from './fragments.js';
import type { Log, StoredEntry } from './log.js';
import type { LogFile } from './log-files.js';
import { parseLog, readSoundLog } from './read-log.js';
import { toEntry } from './to-entry.js';
import { changedMeanwhile, readLogFile, replaceLogFile } from './write-log.js';

interface Rewrite {
  readonly file: LogFile;
  readonly earlier: Buffer;
}

/**
 * Writes a changed entry over every copy of it that `log` knows. A crash between two copies leaves an earlier and a
 * later version, which read as one entry. The caller holds the log lock, and read `log` while holding it.
 */
export async function storeEntry(project: Project, log: Log, changed: Entry): Promise<void> {
  // As it will be read: JSON has no undefined, NaN or class.
  const entry = toEntry(JSON.parse(JSON.stringify(changed)));
  const copies = log.stored.filter((copy) => copy.entry.id === entry.id);
  if (copies.length === 0) throw new Error(`${entry.id} is not in the log`);
  const rewrites = copies.filter(({ tier }) => tier === 'fragment').map((copy) => inFragment(project, copy, entry));
  const [first, ...others] = copies.filter(({ tier }) => tier === 'flat');
  if (first) rewrites.push(await inFlatFile(project, [first, ...others], entry));
  for (const { file, earlier } of rewrites) {
    if (!replaceLogFile(project, file, earlier)) throw changedMeanwhile(file.path);
  }
}

/** Stores one of several different entries, and gives the log with which to store the next. */
export async function storeOneOfMany(project: Project, log: Log, changed: Entry): Promise<Log> {
  await storeEntry(project, log, changed);
  // Only an edit of the flat file moves other entries.
  const isFlat = log.stored.some(({ tier, entry }) => tier === 'flat' && entry.id === changed.id);
  return isFlat ? readSoundLog(project) : log;
}

function inFragment(project: Project, { path, entry: known }: StoredEntry, entry: Entry): Rewrite {
  const earlier = readLogFile(project, path);
  const read = (bytes: Buffer): Entry | undefined => parseFragments([{ path, bytes }]).stored[0]?.entry;
  if (!earlier || !sameData(read(earlier), known)) throw changedMeanwhile(path);
  const bytes = fragmentBytes(entry, earlier);
  if (!sameData(read(bytes), entry)) throw new Error(`${path} would not read back as it was written`);
  return { file: { path, bytes }, earlier };
}

async function inFlatFile(project: Project, known: [StoredEntry, ...StoredEntry[]], entry: Entry): Promise<Rewrite> {
  const { replaceFlatEntries } = await import('./flat/edit-flat.js');
  const { confirmReadBack } = await import('./flat/edit-flat.js');
  const [{ path }] = known;
  const earlier = readLogFile(project, path);
  if (!earlier) throw changedMeanwhile(path);
  const { stored, faults } = await parseLog({ flat: { path, bytes: earlier }, fragments: [] }, project.cache);
  const copies = stored.filter((copy) => copy.entry.id === entry.id);
  if (!sameData(copies, known)) throw changedMeanwhile(path);
  const text = decodeText(earlier, path);
  const replacements = copies.map((copy) => ({ copy, entry }));
  const file = { path, bytes: encodeText(replaceFlatEntries(text, replacements), earlier) };
  const entries = stored.map((copy) => (copies.includes(copy) ? entry : copy.entry));
  await confirmReadBack(
    file,
    { entries, unreadable: faults.length, earlier: { bytes: earlier, stored } },
    project.cache,
  );
  return { file, earlier };
}
