import { TiebreakError } from '../../base/errors.js';
import { type Fault, type Flaw, locateFlaws, refFaults, refPaths } from '../../decisions/index.js';
import type { LogState } from '../log-state.js';
import type { Snapshot } from '../snapshot.js';
import { type Baseline, compareLogs } from './compare-logs.js';
import { keyFlaws, sealFlaws, structuralFaults } from './entry-flaws.js';

/** Everything wrong with a log, in itself and against each baseline. Commands, hooks and `doctor` all judge by this. */
export async function verifyLog(state: LogState, baselines: readonly Baseline[] = []): Promise<Fault[]> {
  const { log, config } = state;
  const seals = locateFlaws(log, sealFlaws(log), config.decisions.append_only ? 'error' : 'warning');
  const losses = baselines.flatMap((baseline) => compareLogs(baseline, state));
  const keys = locateFlaws(log, keyFlaws(log), 'warning');
  return [
    ...structuralFaults(state),
    ...keys,
    ...oneForEachEntry([...losses, ...seals]),
    ...locateFlaws(log, await refFlaws(state)),
  ];
}

/** One edit can break a seal and differ from several baselines. It is still one fault, at its gravest. */
function oneForEachEntry(faults: readonly Fault[]): Fault[] {
  const kept = new Map<string | undefined, Fault>();
  for (const fault of faults) {
    const subject = fault.entries[0] ?? fault.path;
    const first = kept.get(subject);
    if (!first || (first.level === 'warning' && fault.level === 'error')) kept.set(subject, fault);
  }
  return [...kept.values()];
}

/** References whose file is missing or changed, in the same snapshot as the log. */
async function refFlaws({ log, snapshot }: LogState): Promise<Flaw[]> {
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
