import { sha256OfParts } from '../../base/hash.js';
import { readLogFiles } from '../../decisions/index.js';
import type { Project } from '../../project/project.js';

/** The result of the last run, if neither its inputs nor the log have changed since. It spares loading any parser. */
export function resultIfUnchanged<T>(project: Project, inputs: string): T | undefined {
  const known = project.cache.read<{ log: string; result: T }>('mine-result', inputs);
  return known && known.log === logHash(project) ? known.result : undefined;
}

/** The caller holds the log lock, so that the log is the one that `result` speaks of. */
export function keepResult(project: Project, inputs: string, result: unknown): void {
  project.cache.write('mine-result', inputs, { log: logHash(project), result });
}

function logHash(project: Project): string {
  const { flat, fragments, faults } = readLogFiles(project);
  const files = flat ? [flat, ...fragments] : fragments;
  return sha256OfParts([JSON.stringify(faults), ...files.flatMap(({ path, bytes }) => [path, bytes])]);
}
