import { TiebreakError } from '../base/errors.js';
import { sha256OfParts } from '../base/hash.js';
import { type Cache, noCache } from '../platform/cache.js';
import type { Project } from '../project/project.js';
import type { EarlierFlat, Log, StoredEntry, Tier } from './log.js';
import { type LogFile, type LogFiles, readLogFiles } from './log-files.js';
import { mergeCopies } from './merge-copies.js';

const EMPTY: Tier = { stored: [], faults: [] };
// A run reads the log at every step, and nearly always finds the same bytes.
const lastRead = new WeakMap<Cache, { key: string; log: Log }>();

// A large log is cached in pages: as one JSON text it would need five times its size in memory.
const PAGE_SIZE = 2000;

interface FirstPage extends Tier {
  readonly total: number;
}

/** What the cache knows of the flat file that was parsed last. */
interface LastFlat {
  readonly key: string;
  readonly hashes: readonly string[];
}

/** The log for listings: it warns of each fault and gives what could be read. */
export async function readLog(project: Project): Promise<Log> {
  const log = await parseLog(readLogFiles(project), project.cache);
  for (const fault of log.faults) project.warn(fault);
  return log;
}

/** The log for gates: an entry that cannot be read may be the one that binds, so any fault is an error. */
export async function readSoundLog(project: Project): Promise<Log> {
  return soundLog(project, await parseLog(readLogFiles(project), project.cache));
}

/** Refuses a log with faults, wherever it was read from. */
export function soundLog(project: Project, log: Log): Log {
  const [first, ...others] = log.faults;
  if (first === undefined) return log;
  for (const fault of others) project.warn(fault);
  const { message, remedy = 'Mend the file.', ...place } = first;
  throw new TiebreakError(message, { ...place, remedy: `${remedy} This command needs the whole decisions log.` });
}

/** Reads a log from its bytes alone. Each tier is cached by content, so a new fragment costs no YAML parse. */
export async function parseLog(
  { flat, fragments, faults = [] }: LogFiles,
  cache: Cache = noCache,
  earlier?: EarlierFlat,
): Promise<Log> {
  const flatKey = hashLogFiles(flat ? [flat] : []);
  const fragmentsKey = hashLogFiles(fragments);
  const key = flatKey + fragmentsKey;
  const last = lastRead.get(cache);
  let log = last?.key === key ? last.log : undefined;
  if (!log) {
    const older = flat ? await flatTier(flat, flatKey, cache, earlier) : EMPTY;
    const newer = fragments.length > 0 ? await fragmentTier(fragments, fragmentsKey, cache) : EMPTY;
    const stored = older.stored.concat(newer.stored);
    const { entries, conflicts } = mergeCopies(stored);
    log = { entries, stored, faults: [...older.faults, ...newer.faults, ...conflicts] };
    if (cache !== noCache) lastRead.set(cache, { key, log });
  }
  return { ...log, faults: [...faults, ...log.faults] };
}

/** The same only for the very same names and bytes. */
export function hashLogFiles(files: readonly LogFile[]): string {
  const sizes = files.map(({ path, bytes }) => `${path}\0${bytes.length}\0`).join('');
  return sha256OfParts([`${files.length}\0${sizes}`, ...files.map(({ bytes }) => bytes)]);
}

/** After an edit, by us or by hand, only the items whose text is new are parsed. */
function flatTier(file: LogFile, key: string, cache: Cache, earlier?: EarlierFlat): Promise<Tier> {
  return cachedTier(cache, 'log-flat', key, async () => {
    const { hashItems, parseFlat } = await import('./flat/parse-flat.js');
    const last = earlier ? undefined : cache.read<LastFlat>('log-flat-items', '');
    const stored = earlier?.stored ?? (last && readPages(cache, 'log-flat', last.key)?.stored);
    const hashes = earlier ? hashItems({ ...file, bytes: earlier.bytes }, earlier.stored) : last?.hashes;
    const tier = parseFlat(file, stored && new Map(hashes?.map((hash, index) => [hash, stored[index]?.entry])));
    if (cache !== noCache) {
      cache.write('log-flat-items', '', { key, hashes: hashItems(file, tier.stored) } satisfies LastFlat);
    }
    return tier;
  });
}

function fragmentTier(files: readonly LogFile[], key: string, cache: Cache): Promise<Tier> {
  return cachedTier(cache, 'log-fragments', key, async () => (await import('./fragments.js')).parseFragments(files));
}

/** What `parse` gives, from the cache if it was stored under the same `key`. */
async function cachedTier(cache: Cache, name: string, key: string, parse: () => Promise<Tier>): Promise<Tier> {
  const known = readPages(cache, name, key);
  if (known) return known;
  const { stored, faults } = await parse();
  for (let start = PAGE_SIZE; start < stored.length; start += PAGE_SIZE) {
    cache.write(`${name}-${start}`, key, stored.slice(start, start + PAGE_SIZE));
  }
  cache.write(name, key, { stored: stored.slice(0, PAGE_SIZE), faults, total: stored.length } satisfies FirstPage);
  return { stored, faults };
}

function readPages(cache: Cache, name: string, key: string): Tier | undefined {
  const first = cache.read<FirstPage>(name, key);
  if (!first) return undefined;
  const { stored, faults, total } = first;
  for (let start = PAGE_SIZE; start < total; start += PAGE_SIZE) {
    const page = cache.read<StoredEntry[]>(`${name}-${start}`, key);
    if (!page) return undefined;
    stored.push(...page);
  }
  return { stored, faults };
}
