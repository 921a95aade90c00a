import type { Hosts } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';
import type { StepCall, StepOutcome } from '../steps.js';
import type { OPERATION_STEPS } from './catalogue.js';

export type StepName = keyof typeof OPERATION_STEPS;
type Declared<Name extends StepName> = (typeof OPERATION_STEPS)[Name];

interface ValueTypes {
  string: string;
  integer: number;
  number: number;
  boolean: boolean;
  list: readonly string[];
}

type ValueOf<Argument> = Argument extends { values: readonly (infer Value)[] }
  ? Value
  : Argument extends { type: infer Type extends keyof ValueTypes }
    ? ValueTypes[Type]
    : never;

type Given<Arguments> = { readonly [Key in keyof Arguments]?: ValueOf<Arguments[Key]> } & {
  readonly [Key in keyof Arguments as Arguments[Key] extends { required: true } ? Key : never]: ValueOf<Arguments[Key]>;
};

/** What one call of a step works with. Its hosts have the state's model, and the meter of the whole run. */
export interface StepSetting extends Hosts, StepCall {
  readonly project: Project;
  /** How often the `implement` steps of this loop have started the agent. */
  readonly attempts: { used: number };
  /** How the hosts were chosen, for an operation that opens its own. */
  readonly choice: { readonly host?: string; readonly legacyFallback?: boolean };
}

/** The catalogue gives a step's arguments and verdicts their types, so that the two cannot drift apart. */
export type Step<Name extends StepName> = (
  args: Given<Declared<Name>['arguments']>,
  setting: StepSetting,
) => Promise<StepOutcome & { readonly verdict: Declared<Name>['verdicts'][number] | 'error' }>;

export function yesIf(condition: boolean): 'yes' | 'no' {
  return condition ? 'yes' : 'no';
}
