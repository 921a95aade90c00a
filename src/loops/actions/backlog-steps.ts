import {
  nextIssue as bestIssue,
  setStatus as changeStatus,
  idKey,
  loadBacklog,
  checkFlag as readFlag,
  checkReadiness as readReadiness,
} from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { buildQueue, selectScope, validate } from '../../workflow/index.js';
import { type Step, yesIf } from './step.js';

export const nextIssue: Step<'next-issue'> = async ({ only = [], skip = [] }, { project }) => {
  const id = only.length > 0 ? await firstInQueue(project, only, skip) : await bestOpenIssue(project, skip);
  const taken = [...skip, ...(id ? [id] : [])].join(',');
  return { verdict: yesIf(id !== undefined), output: id ?? '', data: { taken } };
};

/** As in a run, an issue that is in progress or blocked is taken only by name: somebody may be at work on it. */
export async function bestOpenIssue(
  project: Project,
  skip: readonly string[],
  type?: string,
): Promise<string | undefined> {
  const { issues } = await loadBacklog(project);
  const others = issues.filter((issue) => issue.status !== 'open' || issue.type !== (type ?? issue.type));
  return (await bestIssue(project, { skip: [...skip, ...others.map(({ id }) => id)] }))?.id;
}

/** Issues that cannot be worked on come last, so that the loop still gets to say why. */
async function firstInQueue(
  project: Project,
  ids: readonly string[],
  skip: readonly string[],
): Promise<string | undefined> {
  const { issues, refused } = buildQueue(await loadBacklog(project), selectScope(project, ids));
  const skipped = new Set(skip.map(idKey));
  const isLeft = (id: string): boolean => !skipped.has(idKey(id)) && !skipped.has(idKey(id).replace(/^.*-/, ''));
  return [...issues, ...refused].map(({ id }) => id).find(isLeft);
}

export const checkFlag: Step<'check-flag'> = async ({ id, flag = 'decision_needed' }, { project }) => {
  const result = await readFlag(project, { id, field: flag });
  return { verdict: yesIf(result.set), output: `${result.id}: ${flag} is ${result.set ? 'set' : 'not set'}` };
};

export const checkReadiness: Step<'check-readiness'> = async (args, { project }) => {
  const { id, ready, confidence_score: confidence, outcome_confidence: outcome } = await readReadiness(project, args);
  const output = `${id}: readiness ${confidence ?? 'none'}, outcome ${outcome ?? 'none'}`;
  return { verdict: yesIf(ready), output, data: { id, confidence, outcome } };
};

export const checkDecidable: Step<'check-decidable'> = async (args, { project }) => {
  const { id, status, reason } = await validate(project, { id: args.id });
  return { verdict: yesIf(status === 'OPTIONS_FOUND'), output: `${status}: ${id}: ${reason}` };
};

export const setStatus: Step<'set-status'> = async (args, { project }) => {
  // A loop is no person, and is refused what an agent would be.
  const change = await changeStatus({ ...project, env: { ...project.env, LL_STEP: 'loop' } }, args);
  return { verdict: 'yes', output: `${change.id}: ${change.old_status} → ${change.new_status}` };
};
