import { type Command, Option } from 'commander';
import { UsageError } from '../../base/errors.js';
import type { Selections } from '../../graph/index.js';
import { commonOptions } from '../command.js';

type Format = 'text' | 'json' | 'mermaid';

export function addViewOptions(command: Command): Command {
  return command
    .option('--scenario <name>', 'start from a saved scenario')
    .addOption(new Option('-f, --format <format>', 'how to print it').choices(['text', 'json', 'mermaid']));
}

export function formatOf(command: Command): Format {
  const { json } = commonOptions(command);
  const { format = json ? 'json' : 'text' } = command.opts<{ format?: Format }>();
  if (json && format !== 'json')
    throw new UsageError(`--json and --format ${format} disagree`, { remedy: 'Give one.' });
  return format;
}

export function parseSelections(words: readonly string[]): Selections {
  const selections = new Map<string, string>();
  for (const word of words) {
    const [, decision, option] = /^([^=]+)=(.+)$/s.exec(word) ?? [];
    if (decision === undefined || option === undefined) {
      throw new UsageError(`${JSON.stringify(word)} is not DECISION=OPTION`, {
        remedy: 'Write it like FEAT-012=B. `tiebreak what-if` lists the decisions and their options.',
      });
    }
    if ((selections.get(decision) ?? option) !== option) {
      throw new UsageError(`${decision} is given two options`, { remedy: 'Give one.' });
    }
    selections.set(decision, option);
  }
  return Object.fromEntries(selections);
}
