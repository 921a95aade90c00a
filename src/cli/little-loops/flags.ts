import { type Command, Option } from 'commander';
import { UsageError } from '../../base/errors.js';
import { commaList, wholeNumber } from '../command.js';

/** Settings that the flags of `ll-auto` and `ll-parallel` change for one run. */
export interface Overrides {
  readonly idleTimeout?: number;
  readonly timeout?: number;
  readonly worktreeBase?: string;
  /** Lifts the score thresholds. An open decision still holds its issue. */
  readonly forceImplement?: boolean;
}

export interface SharedFlags extends Overrides {
  readonly dryRun?: boolean;
  readonly maxIssues?: number;
  readonly only?: string[];
  readonly skip?: string[];
  readonly type?: string[];
  readonly priority?: string[];
  readonly label?: string[];
  readonly category?: string;
  readonly quiet?: boolean;
  readonly verbose?: boolean;
}

/** The flags that `ll-auto` and `ll-parallel` share. */
export function addSharedFlags(program: Command): Command {
  const ownContext = 'The agent CLI manages its own context.';
  refuseFlags(program, { '--handoff-threshold [percent]': ownContext, '--context-limit [tokens]': ownContext });
  acceptFlags(program, '--skip-learning-gate');
  return program
    .option('-n, --dry-run', 'forecast the results; write nothing and start no agent')
    .option('-r, --resume', 'go on with an unfinished run, as the same command always does')
    .option('-m, --max-issues <count>', 'take up at most this many issues; 0 is all', wholeNumber(0))
    .option('-o, --only <ids>', 'only these issues', filledList('--only'))
    .option('-s, --skip <ids>', 'not these issues', commaList)
    .option('-T, --type <types>', 'only these types, such as BUG,FEAT', filledList('--type'))
    .option('-p, --priority <priorities>', 'only these priorities, such as P0,P1', filledList('--priority'))
    .option('--label <labels>', 'only issues with one of these labels', filledList('--label'))
    .option('--idle-timeout <seconds>', 'end an agent that prints nothing for this long; 0 is off', wholeNumber(0))
    .option('-q, --quiet', 'show no progress')
    .option('-v, --verbose', 'also show what each agent is doing');
}

/** Flags that ask for what Tiebreak does anyway. */
export function acceptFlags(program: Command, ...flags: string[]): void {
  for (const flag of flags) program.addOption(new Option(flag).hideHelp());
}

/** Flags of little-loops that Tiebreak lacks, each with what to do instead. */
export function refuseFlags(program: Command, remedies: Readonly<Record<string, string>>): void {
  for (const [flags, remedy] of Object.entries(remedies)) {
    const option = new Option(flags).hideHelp();
    program.addOption(option).on(`option:${option.name()}`, () => {
      throw new UsageError(`Tiebreak does not support ${option.long}`, { remedy });
    });
  }
}

/** A script's `--only "$ID"` with the variable unset must not run the whole backlog. */
function filledList(flag: string): (value: string, earlier?: readonly string[]) => string[] {
  return (value, earlier) => {
    if (commaList(value).length > 0) return commaList(value, earlier);
    throw new UsageError(`${flag} was given an empty list`, { remedy: 'Name at least one, or leave the flag out.' });
  };
}
