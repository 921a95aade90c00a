import { TiebreakError } from '../../base/errors.js';
import type { StepArguments, StepOutcome } from '../steps.js';
import { OPERATION_STEPS } from './catalogue.js';
import type { Step, StepName, StepSetting } from './step.js';

const STEPS: { readonly [Name in StepName]: () => Promise<Step<Name>> } = {
  'next-issue': async () => (await import('./backlog-steps.js')).nextIssue,
  'check-flag': async () => (await import('./backlog-steps.js')).checkFlag,
  'check-readiness': async () => (await import('./backlog-steps.js')).checkReadiness,
  'check-decidable': async () => (await import('./backlog-steps.js')).checkDecidable,
  'set-status': async () => (await import('./backlog-steps.js')).setStatus,
  refine: async () => (await import('./readying-steps.js')).refine,
  wire: async () => (await import('./readying-steps.js')).wire,
  'confidence-check': async () => (await import('./readying-steps.js')).confidenceCheck,
  decide: async () => (await import('./readying-steps.js')).decide,
  gate: async () => (await import('./readying-steps.js')).gate,
  'sum-up': async () => (await import('./readying-steps.js')).sumUp,
  implement: async () => (await import('./implement.js')).implement,
  checks: async () => (await import('./checks.js')).checks,
  verify: async () => (await import('./log-steps.js')).verify,
  audit: async () => (await import('./log-steps.js')).audit,
  compact: async () => (await import('./log-steps.js')).compact,
  'suggest-rules': async () => (await import('./log-steps.js')).suggestRules,
  sync: async () => (await import('./log-steps.js')).sync,
  generate: async () => (await import('./distil-steps.js')).generate,
  extract: async () => (await import('./distil-steps.js')).extract,
  'read-checkpoint': async () => (await import('./checkpoints.js')).readCheckpoint,
  'write-checkpoint': async () => (await import('./checkpoints.js')).writeCheckpoint,
};

/** The run has checked `args` against the catalogue. An empty one, as `${…?}` gives, counts as left out. */
export async function performStep(name: string, args: StepArguments, setting: StepSetting): Promise<StepOutcome> {
  if (!isStepName(name)) throw new TiebreakError(`there is no step ${name}`);
  const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== '' && value !== undefined));
  for (const [key, argument] of Object.entries(OPERATION_STEPS[name].arguments)) {
    if ('required' in argument && !(key in given)) throw new TiebreakError(`the ${key} of step ${name} is empty`);
  }
  const step = await STEPS[name]();
  return step(given as never, setting);
}

function isStepName(name: string): name is StepName {
  return Object.hasOwn(STEPS, name);
}
