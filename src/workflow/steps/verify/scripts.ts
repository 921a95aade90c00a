import { pathsOf } from '../../../rules/index.js';
import type { Candidate } from './candidate.js';
import { partOf, sourcesOf } from './command-sources.js';
import { surplus } from './edits.js';
import type { Trespass } from './protected.js';

export interface ScriptChanges {
  readonly trespasses: Trespass[];
  /** Script files that only gain lines, as when a test is added to one. Their base versions must pass as well. */
  readonly grown: string[];
}

/** What the work does to the scripts behind some commands. A script file that the issue lists is the work's to change. */
export async function scriptChanges(
  { before, after, rows, lists }: Candidate,
  commands: readonly string[],
  { mayGrow }: { mayGrow: boolean },
): Promise<ScriptChanges> {
  const changes: ScriptChanges = { trespasses: [], grown: [] };
  const changed = new Set(pathsOf(rows));
  for (const source of await sourcesOf(before, commands)) {
    const { path, part, text } = source;
    if (!changed.has(path) || (part === undefined && lists(path))) continue;
    const now = await partOf(after, source);
    if (now === text) continue;
    const keepsAll = now !== undefined && surplus(text?.trimEnd().split('\n') ?? [], now.split('\n')).length === 0;
    if (part === undefined && mayGrow && keepsAll) changes.grown.push(path);
    else changes.trespasses.push({ path, what: part ? `its "${part}", which checks the work` : 'it checks the work' });
  }
  return changes;
}
