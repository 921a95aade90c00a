import type { Command } from 'commander';
import { mermaidOf, whatIf } from '../../graph/index.js';
import { addExamples, projectOf } from '../command.js';
import { note, print, printJson } from '../output.js';
import { skipOptimiser } from '../short-lived.js';
import { addViewOptions, formatOf, parseSelections } from './choices.js';
import { switchesText, whatIfText } from './what-if-text.js';

interface Options {
  readonly scenario?: string;
  readonly compare?: string;
  readonly save?: string;
}

export function define(command: Command): void {
  addViewOptions(command)
    .argument('[DECISION=OPTION...]', "an entry's or an issue's id, and an option's label; with none, lists them")
    .option('--compare <name>', 'compare with a saved scenario, in place of the recorded choices')
    .option('--save <name>', 'keep these choices as a scenario, replacing any of that name')
    .action(async (words: string[], { scenario, compare, save }: Options) => {
      skipOptimiser();
      const [format, selections] = [formatOf(command), parseSelections(words)];
      const result = await whatIf(await projectOf(command), { selections, scenario, compare, save });
      const isListing = words.length === 0 && (scenario ?? compare) === undefined;
      if (format === 'json') return printJson(result);
      if (format === 'mermaid') print(mermaidOf(result));
      else print(isListing ? switchesText(result) : whatIfText(result));
      if (result.saved) note(`Saved ${result.saved}`);
    });
  addExamples(
    command,
    'tiebreak what-if',
    'tiebreak what-if FEAT-012=B',
    'tiebreak what-if messaging=sqs storage=postgres --save managed',
    'tiebreak what-if --scenario managed --compare self-hosted',
  );
}
