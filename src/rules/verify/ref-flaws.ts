import { TiebreakError } from '../../base/errors.js';
import type { Flaw } from '../../decisions/index.js';
import { refFaults, refPaths } from '../../decisions/index.js';
import type { LogState } from '../log-state.js';
import type { Snapshot } from '../snapshot.js';

/** References whose file is missing or changed, in the same snapshot as the log. */
export async function refFlaws({ log, snapshot }: LogState): Promise<Flaw[]> {
  const citing = log.entries.filter(({ refs }) => refs !== undefined);
  if (citing.length === 0) return [];
  const files = await readable(snapshot, [...new Set(citing.flatMap(refPaths))]);
  return citing.flatMap((entry) =>
    refFaults(entry, (path) => files.get(path)).map((fault): Flaw => ({ ...fault, entry, kind: 'ref' })),
  );
}

/** A file that cannot be read, such as a folder in its place, counts as missing and hides no other fault. */
async function readable(snapshot: Snapshot, paths: readonly string[]): Promise<Map<string, Buffer>> {
  if (snapshot.kind !== 'disk') return snapshot.read(paths);
  const files = new Map<string, Buffer>();
  for (const path of paths) {
    try {
      for (const bytes of (await snapshot.read([path])).values()) files.set(path, bytes);
    } catch (error) {
      if (!(error instanceof TiebreakError)) throw error;
    }
  }
  return files;
}
