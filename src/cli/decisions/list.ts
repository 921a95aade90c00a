import { type Command, InvalidArgumentError, Option } from 'commander';
import { ENFORCEMENTS, ENTRY_TYPES, STATUSES, type Status } from '../../decisions/index.js';
import { type EntryFilters, listEntries } from '../../recall/index.js';
import { addExamples, commaList, commonOptions, projectOf } from '../command.js';
import { print, printJsonList } from '../output.js';
import { formatListing } from './entry-text.js';

interface Flags extends EntryFilters {
  /** Commander's reading of `--no-outcome`. */
  readonly outcome: boolean;
  readonly format: 'text' | 'json';
}

export function define(command: Command): void {
  command
    .addOption(new Option('--type <type>', 'of this type').choices(ENTRY_TYPES))
    .option('--category <text>', 'in this category')
    .option('--label <label>', 'with this label')
    .option('--no-outcome', 'decisions with no outcome recorded')
    .option('--scope <text>', 'decisions with this scope')
    .option('--before <time>', 'made before this date or time')
    .option('--active-only', 'those that bind')
    .option('--stale-only', 'active entries of which half the files or more have changed since')
    .addOption(new Option('--enforcement <level>', 'rules and couplings at this level').choices(ENFORCEMENTS))
    .option('--archetype <name>', 'couplings for this kind of change')
    .option('--status <a,b>', `with one of these statuses: ${STATUSES.join(', ')}`, statusList)
    .option('--source <name>', "from this source, or decided by: person, host, or a host's name")
    .option('--issue <id>', 'for or from this issue')
    .option('--text <words>', 'with all of these words in their text')
    .addOption(new Option('-f, --format <format>', 'how to print').choices(['text', 'json']).default('text'))
    .action(async ({ outcome, format, ...filters }: Flags) => {
      const entries = await listEntries(await projectOf(command), { ...filters, noOutcome: !outcome });
      if (format === 'json' || commonOptions(command).json) await printJsonList(entries);
      else print(entries.map(formatListing).join('\n') || '(no entries)');
    });
  addExamples(
    command,
    'tiebreak decisions list --type rule --enforcement required --active-only',
    "tiebreak decisions list --text 'retry queue' --format json",
  );
}

function statusList(value: string, earlier: readonly Status[] = []): Status[] {
  return commaList(value.toLowerCase(), earlier).map((name) => {
    const status = STATUSES.find((known) => known === name);
    if (status) return status;
    throw new InvalidArgumentError(`Allowed choices are ${STATUSES.join(', ')}.`);
  });
}
