// The commands by which a person judges what was inferred.
import { argument, field, pick } from '../../base/input.js';
import { oneLine } from '../../formats/text.js';
import {
  assertClaim,
  CORRECTION,
  judgeEntity,
  listClaims,
  listClaimsToReview,
  REVIEW_INPUT,
  type ReviewResult,
  reviewRecord,
  UNDO_REVIEW_INPUT,
  undoReview,
} from '../../graph/index.js';
import { loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { formatClaim } from './claim-text.js';

export const claims = defineCommand({
  input: { all: field.boolean('also those that have been judged') },
  examples: ['tiebreak architecture claims', 'tiebreak architecture claims --all'],
  async run({ all }, command) {
    const claims = await (all ? listClaims : listClaimsToReview)(await loadProject(command));
    const none = all ? 'No claims yet.' : 'No claim waits for review.';
    report(command, { claims }, () => claims.map(formatClaim).join('\n') || none);
  },
});

export const confirm = defineVerdict('confirm');
export const reject = defineVerdict('reject');

export const correct = defineCommand({
  input: { ...pick(REVIEW_INPUT, 'id', 'reason'), ...CORRECTION },
  examples: ['tiebreak architecture correct claim-9f2a --predicate publishes_to'],
  async run({ id, reason, ...correction }, command) {
    const input = { id, verdict: 'correct', reason, correction } as const;
    report(command, await reviewRecord(await loadProject(command), input), formatResult);
  },
});

export const assert = defineCommand({
  input: {
    subject: argument(field.text("an entity's id, name or alias")),
    predicate: argument(field.text('such as uses or calls; alias for another name; same_entity_as to merge')),
    object: argument(field.text('another entity, a name or a text')),
    reason: REVIEW_INPUT.reason,
  },
  examples: [
    'tiebreak architecture assert Billing uses PostgreSQL',
    'tiebreak architecture assert PostgreSQL alias Postgres',
    'tiebreak architecture assert orders same_entity_as order-service',
  ],
  run: async (input, command) => report(command, await assertClaim(await loadProject(command), input), formatResult),
});

export const undo = defineCommand({
  input: UNDO_REVIEW_INPUT,
  examples: ['tiebreak architecture undo review-5c1e'],
  async run(input, command) {
    const result = await undoReview(await loadProject(command), input);
    const start = result.changed ? 'No longer' : 'Already undone, and no longer';
    report(command, result, ({ state, text }) => `${start} ${state}: ${oneLine(text)}`);
  },
});

export const rejectEntity = defineCommand({
  input: {
    entity: argument(field.text('its id, name or alias')),
    reason: REVIEW_INPUT.reason,
    undo: field.boolean('take the rejection back'),
  },
  examples: ['tiebreak architecture reject-entity "Next Steps" --reason "It is a heading"'],
  async run({ undo, ...input }, command) {
    const change = await judgeEntity(await loadProject(command), { ...input, verdict: undo ? 'restore' : 'reject' });
    report(command, change, ({ record: { id }, result }) => {
      const changed = result === 'updated';
      if (!undo) {
        return `${changed ? 'Now' : 'Already'} rejected: ${id}\nTake it back with \`tiebreak architecture reject-entity ${id} --undo\`.`;
      }
      return changed ? `Restored ${id}.` : `${id} is not rejected.`;
    });
  },
});

function defineVerdict(verdict: 'confirm' | 'reject') {
  return defineCommand({
    input: pick(REVIEW_INPUT, 'id', 'reason'),
    examples: [`tiebreak architecture ${verdict} claim-9f2a`],
    async run(input, command) {
      report(command, await reviewRecord(await loadProject(command), { ...input, verdict }), formatResult);
    },
  });
}

function formatResult({ id, changed, state, text }: ReviewResult): string {
  return `${changed ? 'Now' : 'Already'} ${state}: ${oneLine(text)}\nTake it back with \`tiebreak architecture undo ${id}\`.`;
}
