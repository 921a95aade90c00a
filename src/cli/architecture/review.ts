import type { Command } from 'commander';
import { oneLine } from '../../formats/text.js';
import {
  assertClaim,
  listClaims,
  listClaimsToReview,
  type ReviewResult,
  reviewRecord,
  undoReview,
} from '../../graph/index.js';
import { addExamples, projectOf, report } from '../command.js';
import { formatClaim } from './claim-text.js';

type Flags = Partial<Record<'reason' | 'subject' | 'predicate' | 'object', string>>;

export const DEFINITIONS = {
  claims(command: Command): void {
    command.option('--all', 'also those that have been judged').action(async ({ all }: { all?: boolean }) => {
      const claims = await (all ? listClaims : listClaimsToReview)(await projectOf(command));
      report(
        command,
        { claims },
        () => claims.map(formatClaim).join('\n') || (all ? 'No claims yet.' : 'No claim waits for review.'),
      );
    });
    addExamples(command, 'tiebreak architecture claims', 'tiebreak architecture claims --all');
  },
  confirm: (command: Command): void => defineVerdict(command, 'confirm'),
  reject: (command: Command): void => defineVerdict(command, 'reject'),
  correct(command: Command): void {
    command
      .option('--subject <entity>', 'what it is really about')
      .option('--predicate <text>', 'such as uses or calls')
      .option('--object <text>', 'the other entity, or for an alias the name');
    defineVerdict(command, 'correct', ' --predicate publishes_to');
  },
  assert(command: Command): void {
    withReason(command)
      .argument('<subject>', "an entity's id, name or alias")
      .argument('<predicate>', 'such as uses or calls; alias for another name; same_entity_as to merge')
      .argument('<object>', 'another entity, a name or a text')
      .action(async (subject: string, predicate: string, object: string, { reason }: Flags) =>
        report(
          command,
          await assertClaim(await projectOf(command), { subject, predicate, object, reason }),
          formatResult,
        ),
      );
    addExamples(
      command,
      'tiebreak architecture assert Billing uses PostgreSQL',
      'tiebreak architecture assert PostgreSQL alias Postgres',
      'tiebreak architecture assert orders same_entity_as order-service',
    );
  },
  undo(command: Command): void {
    withReason(command)
      .argument('<id>', "the judgement's id, or its start")
      .action(async (id: string, { reason }: Flags) =>
        report(
          command,
          await undoReview(await projectOf(command), { id, reason }),
          ({ changed, state, text }) =>
            `${changed ? 'No longer' : 'Already undone, and no longer'} ${state}: ${oneLine(text)}`,
        ),
      );
    addExamples(command, 'tiebreak architecture undo review-5c1e');
  },
};

function defineVerdict(command: Command, verdict: 'confirm' | 'reject' | 'correct', exampleFlags = ''): void {
  withReason(command)
    .argument('<id>', 'as `architecture claims` gives it, or its start')
    .action(async (id: string, { reason, subject, predicate, object }: Flags) => {
      const input = { id, verdict, reason, correction: { subject, predicate, object } };
      report(command, await reviewRecord(await projectOf(command), input), formatResult);
    });
  addExamples(command, `tiebreak architecture ${verdict} claim-9f2a${exampleFlags}`);
}

const withReason = (command: Command): Command => command.option('--reason <text>', 'why; it is kept in the record');

function formatResult({ id, changed, state, text }: ReviewResult): string {
  return `${changed ? 'Now' : 'Already'} ${state}: ${oneLine(text)}\nTake it back with \`tiebreak architecture undo ${id}\`.`;
}
