import type { Entry } from '../../decisions/index.js';
import { listUnknownChecks } from '../../decisions/index.js';
import { checkCommand } from './command-check.js';
import { checkCoupling } from './coupling-check.js';
import { checkPatterns } from './pattern-check.js';
import { findEscapes, pathsInScope, readsCode } from './scope.js';
import {
  brokenCheck,
  type Case,
  getLevel,
  notCheckable,
  splitByExceptions,
  toVerdict,
  type Verdict,
} from './verdict.js';

export const NO_CHECK = 'it has no check';
const NEEDS_CHANGE = 'it is about what a change does, and the whole tree is judged';

/**
 * What rules and couplings make of a change: a verdict for each kind of check, so two for a rule with a pattern and a
 * command. It reads no log, so the caller chooses which revision's entries judge.
 */
export async function judge(entries: readonly Entry[], given: Case): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  const sound: Entry[] = [];
  for (const entry of entries) {
    try {
      if (entry.type === 'rule' && entry.check) pathsInScope(entry, given);
      sound.push(entry);
    } catch (error) {
      verdicts.push(brokenCheck(entry, error));
    }
  }
  const texts = await given.changes.read?.([
    ...new Set(sound.filter(hasPattern).flatMap((rule) => pathsInScope(rule, given))),
  ]);
  for (const entry of sound) {
    try {
      if (entry.type === 'coupling' && given.changes.isWholeTree) verdicts.push(notCheckable(entry, NEEDS_CHANGE));
      else if (entry.type === 'coupling') verdicts.push(checkCoupling(entry, given));
      else verdicts.push(...(await checkRule(entry, given)));
      if (hasPattern(entry)) verdicts.push(checkPatterns(entry, given, texts));
    } catch (error) {
      verdicts.push(brokenCheck(entry, error));
    }
  }
  const structural = sound.filter(readsCode);
  if (structural.length === 0) return verdicts;
  const { code } = given.changes;
  if (!code) return [...verdicts, ...structural.map((rule) => notCheckable(rule, 'a plan has no code to read'))];
  const { checkCode } = await import('./code-check.js');
  return [...verdicts, ...(await checkCode(structural, given, code))];
}

/** True for a rule with a check that runs no command. */
export function hasStaticCheck(entry: Entry): boolean {
  return hasPattern(entry) || readsCode(entry) || (entry.type === 'rule' && entry.check?.frozen === true);
}

function hasPattern({ type, check }: Entry): boolean {
  return type === 'rule' && (check?.forbid ?? check?.require) !== undefined;
}

/** All of a rule's checks that read no text. */
async function checkRule(rule: Entry, given: Case): Promise<Verdict[]> {
  const { command, frozen } = rule.check ?? {};
  const verdicts: Verdict[] = [];
  const unknown = listUnknownChecks(rule);
  if (unknown.length > 0) {
    const why = `this version of Tiebreak does not know check.${unknown.join(' or check.')}`;
    verdicts.push(notCheckable(rule, why, [{ level: 'warning', detail: why }]));
  } else if (command === undefined && !hasStaticCheck(rule)) return [notCheckable(rule, NO_CHECK)];
  if (command !== undefined) verdicts.push(await checkCommand(rule, command, given));
  const isAboutChange = frozen || rule.check?.forbid_dependency?.includes('*');
  if (isAboutChange && given.changes.isWholeTree) verdicts.push(notCheckable(rule, NEEDS_CHANGE));
  else if (frozen) verdicts.push(checkFrozen(rule, given));
  else if (hasStaticCheck(rule) && given.changes.files.some(({ from }) => from !== undefined)) {
    const escapes = findEscapes(rule, splitByExceptions(rule, pathsInScope(rule, given), given).bound, given);
    if (escapes.length > 0) verdicts.push(toVerdict(rule, escapes));
  }
  return verdicts;
}

function checkFrozen(rule: Entry, given: Case): Verdict {
  const { bound, lifted } = splitByExceptions(rule, pathsInScope(rule, given), given);
  const isBound = new Set(bound);
  const problems = given.changes.files.flatMap(({ path, from }) => {
    // A file that leaves the frozen paths is named by its old path, which is what an exception would cover.
    const frozen = from !== undefined && (isBound.has(from) || lifted.has(from)) ? from : path;
    const detail = `the path is frozen, but ${frozen === path ? 'it changes' : `it moves to ${path}`}`;
    return isBound.has(frozen) ? { level: getLevel(rule), path: frozen, detail, causes: [frozen] } : [];
  });
  return toVerdict(rule, problems, lifted.values());
}
