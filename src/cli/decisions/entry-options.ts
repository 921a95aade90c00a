import { type Command, InvalidArgumentError, Option } from 'commander';
import { ENFORCEMENTS } from '../../decisions/index.js';
import { commaList } from '../command.js';

/** The fields that `add` sets and `amend` changes. */
export function addFieldOptions(command: Command): Command {
  command
    .option('--category <text>', 'free text, such as architecture or testing')
    .option('--rationale <text>', 'why')
    .option('--issue <id>', 'the issue that it belongs to')
    .option('--label <a,b>', 'labels', commaList)
    .option('--supersedes <ids>', 'the entries that it replaces', commaList)
    .option('--title <text>', 'a short name')
    .option('--context <text>', 'what led to it')
    .option('--consequences <text>', 'what follows from it')
    .option('--files <globs>', 'the files that it governs', commaList)
    .option('--ref <file#heading>', 'attach a snapshot of Markdown, local or owner/repo:path; repeatable', repeated)
    .option('--source-session <id>', 'the agent session that it came from')
    .option('--source-issue-id <id>', 'the issue that it came from')
    .optionsGroup('By type:')
    .option('--rule <text>', 'rule, decision: what is demanded or chosen')
    .addOption(new Option('--enforcement <level>', 'rule, coupling: advisory by default').choices(ENFORCEMENTS));
  return addCheckOptions(command, 'rule: ')
    .option('--paths <globs>', 'rule: where its check applies; exception: where it holds', commaList)
    .option('--scope <text>', 'decision: issue (the default) or project')
    .option('--alternatives-rejected <text>', 'decision, exception: what was not chosen')
    .option('--rule-ref <id>', 'exception: the entry that it lifts')
    .option('--expires <date>', 'exception: until when it holds')
    .option('--if-changed <glob>', 'coupling: the files that set it off', once)
    .option('--then-check <a,b>', 'coupling: what must change with them', commaList)
    .addOption(new Option('--tier <tier>', 'coupling: soft by default').choices(['hard', 'soft', 'fyi']))
    .option('--archetype <name>', 'coupling: the kind of change that it is for');
}

export function addCheckOptions(command: Command, prefix = ''): Command {
  return command
    .option('--forbid <pattern>', `${prefix}a regular expression that no added line may match`, once)
    .option('--require <pattern>', `${prefix}a regular expression that each changed file must match`, once)
    .option('--check-command <command>', `${prefix}a shell command that must succeed`, once);
}

function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** Commander would keep only the last value, and the entry would guard less than was asked. */
function once(value: string, earlier: string | undefined): string {
  if (earlier === undefined) return value;
  throw new InvalidArgumentError('Give this flag once: join patterns into one, or add an entry for each.');
}
