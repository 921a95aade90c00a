import type { Entry } from '../../decisions/index.js';
import { BrokenPattern } from '../../formats/pattern.js';
import { checkCommand } from './command-check.js';
import { checkCoupling } from './coupling-check.js';
import { checkPatterns, pathsInScope } from './pattern-check.js';
import { type Case, notCheckable, type Verdict } from './verdict.js';

/**
 * What rules and couplings make of a change: a verdict for each check, so two for a rule with a pattern and a command.
 * It reads no log, so the caller chooses which revision's entries judge.
 */
export async function judge(entries: readonly Entry[], given: Case): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  const sound = new Set<Entry>();
  const wanted = new Set<string>();
  for (const rule of entries.filter(hasPattern)) {
    try {
      for (const path of pathsInScope(rule, given)) wanted.add(path);
      sound.add(rule);
    } catch (error) {
      verdicts.push(broken(rule, error));
    }
  }
  const texts = await given.changes.read?.([...wanted]);
  for (const entry of entries) {
    const command = entry.check?.command;
    try {
      if (entry.type === 'coupling') verdicts.push(checkCoupling(entry, given));
      else if (command !== undefined) verdicts.push(await checkCommand(entry, command, given));
      else if (!hasPattern(entry)) verdicts.push(notCheckable(entry, 'it has no check'));
      if (sound.has(entry)) verdicts.push(checkPatterns(entry, given, texts));
    } catch (error) {
      verdicts.push(broken(entry, error));
    }
  }
  return verdicts;
}

function hasPattern({ type, check }: Entry): boolean {
  return type === 'rule' && (check?.forbid ?? check?.require) !== undefined;
}

function broken(entry: Entry, error: unknown): Verdict {
  if (!(error instanceof BrokenPattern)) throw error;
  return { entry, state: 'broken', problems: [{ level: 'error', detail: `the check is broken: ${error.message}` }] };
}
