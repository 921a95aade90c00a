// The routes that write, each in the name of the person who started the server. None takes a command or asks a model.

import { ChangedError, TiebreakError } from '../../base/errors.js';
import { field, pick, required } from '../../base/input.js';
import { confirmEntry, ENTRY_AND_REASON, OUTCOME_INPUT, PROMOTE_INPUT, recordOutcome } from '../../decisions/index.js';
import { CORRECTION, REVIEW_INPUT, reviewRecord, UNDO_REVIEW_INPUT, undoReview } from '../../graph/index.js';
import { ANSWER_LOOP_INPUT, answerLoop } from '../../loops/index.js';
import type { Project } from '../../project/project.js';
import { showEntry } from '../../recall/index.js';
import { promoteWithCheck } from '../../rules/index.js';
import {
  ANSWER_INPUT,
  APPROVE_INPUT,
  answer,
  approveWork,
  dismissEntry,
  type IssueOutcome,
  REJECT_INPUT,
  RETRY_INPUT,
  rejectWork,
  retryWork,
  showWork,
  undoEntryChange,
} from '../../workflow/index.js';
import { route } from './route.js';

// The page always says what it showed, so that a write to something that has changed since gets 409.
const SEEN = { seen: required(field.text("the entry's hash as the page showed it")) };
const ENTRY = { ...ENTRY_AND_REASON, ...SEEN };
const ANSWER = pick(ANSWER_INPUT, 'id', 'choose', 'reason');

export const ACTIONS = {
  '/api/answer': route(
    { ...ANSWER, question: required(ANSWER_INPUT.question), seen: required(ANSWER_INPUT.seen) },
    answerQuestion,
  ),
  '/api/change-answer': route({ ...ANSWER, replaces: required(ANSWER_INPUT.replaces) }, answerQuestion),
  '/api/loop-answer': route({ ...ANSWER_LOOP_INPUT, hash: required(ANSWER_LOOP_INPUT.hash) }, answerLoop),
  '/api/approve': route(pick(APPROVE_INPUT, 'id', 'tree'), endingAs('done', approveWork)),
  '/api/reject': route(REJECT_INPUT, endingAs('ready', rejectWork)),
  '/api/retry': route(RETRY_INPUT, endingAs('ready', retryWork)),
  '/api/confirm': route(ENTRY, confirmEntry),
  '/api/dismiss': route(ENTRY, dismissEntry),
  '/api/undo': route(ENTRY, undoEntryChange),
  '/api/review': route({ ...REVIEW_INPUT, ...CORRECTION }, (project, { id, verdict, reason, ...correction }) =>
    reviewRecord(project, { id, verdict, reason, correction }),
  ),
  '/api/undo-review': route(UNDO_REVIEW_INPUT, undoReview),
  '/api/outcome': route({ ...ENTRY, ...pick(OUTCOME_INPUT, 'result', 'notes', 'force') }, recordOutcome),
  // A check that runs a command cannot be made here.
  '/api/promote': route(
    { ...ENTRY, ...pick(PROMOTE_INPUT, 'enforcement', 'rule', 'force', 'paths', 'forbid', 'forbidImport', 'require') },
    promoteWithCheck,
  ),
};

/** Also gives the new entry's version, which is what Undo takes back. */
async function answerQuestion(project: Project, input: Parameters<typeof answer>[1]) {
  const report = await answer(project, input);
  const id = report.questions.find(({ state }) => state === 'decided')?.entry;
  return { ...report, logged: id === undefined ? undefined : { id, seen: (await showEntry(project, { id })).hash } };
}

/** A verdict that did not take effect, say because the merged work fails its checks, is a refusal to the page. */
function endingAs<Given extends { readonly id: string; readonly tree?: string }>(
  result: IssueOutcome['result'],
  give: (project: Project, input: Given) => Promise<IssueOutcome>,
) {
  return async (project: Project, input: Given): Promise<IssueOutcome> => {
    // Work that has never been checked has no tree to name.
    const now = input.tree === undefined && (await showWork(project, input));
    if (now && (now.work?.tree ?? now.commit))
      throw new ChangedError(`the work on ${now.id} has changed since you saw it`);
    const outcome = await give(project, input);
    if (outcome.result !== result) throw new TiebreakError(outcome.reason);
    return outcome;
  };
}
