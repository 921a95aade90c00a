import { TiebreakError } from '../../base/errors.js';
import type { Project } from '../../project/project.js';
import type { ServiceOptions } from '../actions/hosts.js';
import { loopServices } from '../actions/services.js';
import type { Loop } from '../loop.js';
import { runLoop, planLoop as startingContext } from '../run/run-loop.js';
import type { LoopEvent, LoopRequest, LoopResult } from '../run/run-types.js';
import { type LoopName, openLoop } from './definitions.js';
import { requireLatestRun } from './runs.js';

const QUEUED_AFTER_MS = 500;

export type RunSettings = ServiceOptions & Omit<LoopRequest, 'input' | 'resume' | 'options'>;

type StartInput = RunSettings & LoopName & Pick<LoopRequest, 'input'>;

export interface Watch {
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: LoopEvent) => void;
  /** The run passed its checks, and waits for another loop's scope. */
  readonly onQueue?: (loop: string) => void;
}

export async function startLoop(project: Project, input: StartInput, watch: Watch = {}): Promise<LoopResult> {
  const loop = openLoop(project, input);
  const options = hostOptions(input);
  return runServed(project, loop, { ...toRequest(input), input: input.input, options }, watch);
}

/** The loop as `startLoop` would run it. Nothing runs, and nothing is written. */
export async function planLoop(project: Project, input: StartInput): Promise<Loop> {
  const loop = openLoop(project, input);
  const services = await loopServices(project, hostOptions(input));
  const context = startingContext(project, loop, { ...toRequest(input), input: input.input }, services);
  return { ...loop, context, max_steps: input.maxSteps ?? loop.max_steps };
}

/** Goes on with a loop's latest run: from the file that it began with, and with its hosts unless others are given. */
export async function resumeLoop(
  project: Project,
  input: RunSettings & { readonly loop: string; readonly instance?: string },
  watch: Watch = {},
): Promise<LoopResult> {
  const run = requireLatestRun(project, input.loop);
  if (input.instance !== undefined && input.instance !== run.instance) {
    throw new TiebreakError(`only a loop's latest run can be resumed, and that is ${run.instance}`);
  }
  if (run.status === 'running') {
    throw new TiebreakError(`${run.loop} is still running, as process ${run.pid}`, {
      remedy: 'Follow it with `tiebreak loop status`, or end it with `tiebreak loop stop`.',
    });
  }
  if (!run.resumable) {
    throw new TiebreakError(`there is nothing to resume: the last run of ${run.loop} is over (${run.status})`, {
      remedy: '`tiebreak loop run` starts another.',
    });
  }
  const builtin = /^builtin:(.*)\.yaml$/.exec(run.path)?.[1];
  const loop = openLoop(project, { loop: builtin ?? run.path, builtin: builtin !== undefined });
  // One host's model means nothing to another.
  const saved = input.host === undefined || input.host === run.options.host ? run.options : {};
  const options = { ...saved, ...hostOptions(input) };
  return runServed(project, loop, { ...toRequest(input), resume: true, options }, watch);
}

async function runServed(project: Project, loop: Loop, request: LoopRequest, watch: Watch): Promise<LoopResult> {
  const services = await loopServices(project, request.options);
  const queued = request.queue ? setTimeout(() => watch.onQueue?.(loop.name), QUEUED_AFTER_MS) : undefined;
  const onEvent = (event: LoopEvent): void => {
    clearTimeout(queued);
    watch.onEvent?.(event);
  };
  try {
    return await runLoop(project, loop, request, services, { signal: watch.signal, onEvent });
  } finally {
    clearTimeout(queued);
  }
}

function toRequest({ context, maxSteps, maxIterations, delay, queue, noLock }: RunSettings): LoopRequest {
  return { context, maxSteps, maxIterations, delay, queue, noLock };
}

function hostOptions({ host, legacyFallback, model, llmModel, noLlm }: RunSettings): Record<string, unknown> {
  const given = Object.entries({ host, legacyFallback, model, llmModel, noLlm });
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}
