import type { Command } from 'commander';
import { type ListInput, listIssues } from '../../issues/index.js';
import { addExamples, projectOf } from '../command.js';
import { skipOptimiser } from '../short-lived.js';
import { addListingOptions, reportListing } from './listing.js';

export function define(command: Command): void {
  addListingOptions(command).action(async (options: ListInput) => {
    skipOptimiser();
    reportListing(command, await listIssues(await projectOf(command), options));
  });
  addExamples(command, 'tiebreak issues list --decision-needed', 'tiebreak issues list -T BUG -p P0,P1 -S all --json');
}
