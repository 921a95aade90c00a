import { TiebreakError } from '../../base/errors.js';
import { shortHash } from '../../base/hash.js';
import { isRecord, ownValue } from '../../base/records.js';
import type { Project } from '../../project/project.js';
import type { Loop } from '../loop.js';
import type { LoopRequest } from './run-types.js';
import { isMissing, typedValue } from './values.js';

type Values = Readonly<Record<string, unknown>>;

const hashes = new WeakMap<Loop, string>();

/** Changes with anything in the loop but the place of its file. */
export function loopHash(loop: Loop): string {
  const hash = hashes.get(loop) ?? shortHash(JSON.stringify({ ...loop, path: undefined }));
  hashes.set(loop, hash);
  return hash;
}

/** What a request sets in the context: its input, then `--context`. */
export function givenContext(loop: Loop, { input, context }: LoopRequest): Values {
  if (input === undefined) return { ...context };
  const isKey = (key: string): boolean =>
    Object.hasOwn(loop.context, key) || Object.hasOwn(loop.parameters, key) || loop.required_inputs.includes(key);
  const matching = Object.entries(jsonObject(input)).filter(([key]) => isKey(key));
  return { ...(matching.length > 0 ? Object.fromEntries(matching) : { [loop.input_key]: input }), ...context };
}

interface Sources {
  readonly runDir: string;
  readonly maxSteps: number;
  /** A parent's values, which yield to the loop's own defaults. */
  readonly passed?: Values;
  readonly given: Values;
}

/** The context that a loop starts with. Throws when an input is missing or has the wrong type. */
export function startingContext(project: Project, loop: Loop, { runDir, maxSteps, passed, given }: Sources): Values {
  const gate = project.config.commands.confidence_gate;
  const defaults = Object.entries(loop.parameters).filter(([, parameter]) => parameter.default !== undefined);
  const context = typedContext(loop, {
    readiness_threshold: gate.readiness_threshold,
    outcome_threshold: gate.outcome_threshold,
    ...passed,
    max_steps: maxSteps,
    run_dir: runDir,
    ...Object.fromEntries(defaults.map(([name, parameter]) => [name, parameter.default])),
    ...loop.context,
    ...given,
  });
  const required = Object.keys(loop.parameters).filter((name) => loop.parameters[name]?.required);
  const [missing] = [...loop.required_inputs, ...required].filter((name) => isMissing(ownValue(context, name)));
  if (missing === undefined) return context;
  const asInput = missing === loop.input_key ? ' as the input, or' : '';
  throw new TiebreakError(`loop ${loop.name} needs a value for ${missing}`, {
    remedy: `Give it${asInput} with --context ${missing}=VALUE; a sub-loop gets it from \`with\`.`,
  });
}

export function typedContext(loop: Loop, context: Values): Values {
  return Object.fromEntries(
    Object.entries(context).map(([name, value]) => {
      const parameter = ownValue(loop.parameters, name);
      if (!parameter || isMissing(value)) return [name, value];
      return [name, typedValue(`the parameter ${name} of loop ${loop.name}`, value, parameter)];
    }),
  );
}

function jsonObject(text: string): Values {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}
