// The routes that write, each in the name of the person who started the server. None takes a command or asks a model.

import { pick, required } from '../../base/input.js';
import {
  confirmEntry,
  ENTRY_AND_REASON,
  OUTCOME_INPUT,
  PROMOTE_INPUT,
  recordOutcome,
  undoChange,
} from '../../decisions/index.js';
import { CORRECTION, REVIEW_INPUT, reviewRecord, UNDO_REVIEW_INPUT, undoReview } from '../../graph/index.js';
import { ANSWER_LOOP_INPUT, answerLoop } from '../../loops/index.js';
import { promoteWithCheck } from '../../rules/index.js';
import { ANSWER_INPUT, answer, dismissEntry } from '../../workflow/index.js';
import { route } from './route.js';

export const ACTIONS = {
  // The page always says what it showed, so that an answer to a question that has changed since gets 409.
  '/api/answer': route(
    { ...ANSWER_INPUT, question: required(ANSWER_INPUT.question), seen: required(ANSWER_INPUT.seen) },
    answer,
  ),
  '/api/loop-answer': route({ ...ANSWER_LOOP_INPUT, hash: required(ANSWER_LOOP_INPUT.hash) }, answerLoop),
  '/api/confirm': route(ENTRY_AND_REASON, confirmEntry),
  '/api/dismiss': route(ENTRY_AND_REASON, dismissEntry),
  '/api/undo': route(ENTRY_AND_REASON, undoChange),
  '/api/review': route({ ...REVIEW_INPUT, ...CORRECTION }, (project, { id, verdict, reason, ...correction }) =>
    reviewRecord(project, { id, verdict, reason, correction }),
  ),
  '/api/undo-review': route(UNDO_REVIEW_INPUT, undoReview),
  '/api/outcome': route(pick(OUTCOME_INPUT, 'id', 'result', 'notes', 'force', 'reason'), recordOutcome),
  // A check that runs a command cannot be made here.
  '/api/promote': route(
    pick(PROMOTE_INPUT, 'id', 'enforcement', 'rule', 'reason', 'force', 'paths', 'forbid', 'require'),
    promoteWithCheck,
  ),
};
