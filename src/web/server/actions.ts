// The routes that write. None takes a command, and none asks a model.
import type { Actions } from '../api.js';
import type { Routes } from './route.js';

export const ENFORCEMENT = { oneOf: ['required', 'advisory'] };
export const OUTCOME = { oneOf: ['worked', 'did_not_work', 'mixed', 'reversed'] };
const WITH_REASON = { fields: { id: 'text', reason: 'text' }, required: ['id'] } as const;

export const ACTIONS: Routes<Actions> = {
  '/api/answer': {
    fields: { id: 'text', question: 'text', seen: 'text', choose: 'text', reason: 'text' },
    required: ['id', 'question', 'seen', 'choose'],
    run: async (project, input) => (await import('../../workflow/index.js')).answer(project, input),
  },
  '/api/loop-answer': {
    fields: { loop: 'text', answer: 'text', hash: 'text' },
    required: ['loop', 'answer', 'hash'],
    run: async (project, input) => (await import('../../loops/index.js')).answerLoop(project, input),
  },
  '/api/confirm': {
    ...WITH_REASON,
    run: async (project, input) => (await import('../../decisions/index.js')).confirmEntry(project, input),
  },
  '/api/dismiss': {
    ...WITH_REASON,
    run: async (project, input) => (await import('../../workflow/index.js')).dismissEntry(project, input),
  },
  '/api/undo': {
    ...WITH_REASON,
    run: async (project, input) => (await import('../../decisions/index.js')).undoChange(project, input),
  },
  '/api/review': {
    fields: {
      ...{ id: 'text', verdict: { oneOf: ['confirm', 'reject', 'correct'] }, reason: 'text' },
      ...{ subject: 'text', predicate: 'text', object: 'text' },
    },
    required: ['id', 'verdict'],
    async run(project, { id, verdict, reason, ...correction }) {
      const { reviewRecord } = await import('../../graph/index.js');
      return reviewRecord(project, { id, verdict, reason, correction });
    },
  },
  '/api/undo-review': {
    ...WITH_REASON,
    run: async (project, input) => (await import('../../graph/index.js')).undoReview(project, input),
  },
  '/api/outcome': {
    fields: { id: 'text', result: OUTCOME, notes: 'text', force: 'flag', reason: 'text' },
    required: ['id', 'result'],
    run: async (project, input) => (await import('../../decisions/index.js')).recordOutcome(project, input),
  },
  '/api/promote': {
    fields: {
      ...{ id: 'text', enforcement: ENFORCEMENT, rule: 'text', reason: 'text', force: 'flag' },
      ...{ paths: 'texts', forbid: 'text', require: 'text' },
    },
    required: ['id'],
    run: async (project, input) => (await import('../../decisions/index.js')).promoteDecision(project, input),
  },
};
