import type { Command } from 'commander';
import type { ListInput } from '../../issues/index.js';
import { searchIssues } from '../../issues/index.js';
import { addExamples, projectOf } from '../command.js';
import { addListingOptions, reportListing } from './listing.js';

export function define(command: Command): void {
  addListingOptions(command)
    .argument('[words...]', 'words that must all occur, in any letter case')
    .option('--include-completed', 'the same as --status all')
    .action(async (words: string[], options: ListInput & { includeCompleted?: boolean }) => {
      const status = options.includeCompleted ? ['all'] : options.status;
      const input = { ...options, status, query: words.join(' ') };
      reportListing(command, await searchIssues(await projectOf(command), input));
    });
  addExamples(command, 'tiebreak issues search cache timeout --status all');
}
