import { somePaths } from '../../base/wording.js';
import type { Entry } from '../../decisions/index.js';
import { coupledPaths } from '../../decisions/index.js';
import { listPaths } from './changes.js';
import { type Case, getLevel, notCheckable, splitByExceptions, toVerdict, type Verdict } from './verdict.js';

/** A problem for each target that is left untouched although a file under `if_changed` changes. */
export function checkCoupling(coupling: Entry, given: Case): Verdict {
  const glob = coupling.if_changed?.trim();
  const targets = listTargets(coupling);
  if (!glob || targets.length === 0) return notCheckable(coupling, 'it lacks if_changed or then_check');
  const triggers = findTriggers(coupling, given);
  const untouched = triggers.length === 0 ? [] : targets.filter((target) => !given.changes.touches(target));
  if (untouched.length === 0) return toVerdict(coupling, []);
  const { bound, lifted } = splitByExceptions(coupling, triggers, given);
  const gap = given.changes.read ? 'changed, but not' : 'will change, but the plan does not name';
  const problems = (bound.length === 0 ? [] : untouched).map((target) => ({
    level: getLevel(coupling),
    detail: `${somePaths(bound)} ${gap} ${target}`,
    path: bound[0],
    target,
    causes: bound,
  }));
  return toVerdict(coupling, problems, lifted.values());
}

export function listTargets({ then_check = [] }: Entry): string[] {
  return [...new Set(then_check.map((target) => target.trim()))].filter((target) => target !== '');
}

/** The changed paths that set a coupling off. */
export function findTriggers({ if_changed = '' }: Entry, { changes, reach }: Case): string[] {
  return coupledPaths(
    if_changed,
    listPaths(changes.files).filter((path) => reach(path, [if_changed])),
  );
}
