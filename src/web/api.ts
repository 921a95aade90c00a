// What the page and the server agree on. Types only, so that the page bundles nothing of the operations.
//
// Every call carries the launch link's token as `Authorization: Bearer`. A GET takes its input as a query string, with
// a list as a repeated key. A POST takes JSON, with `Content-Type: application/json`.

import type { Diagnostic } from '../base/diagnostics.js';
import type { ChangeReport, EntryAndReason, OutcomeInput, PromoteInput } from '../decisions/index.js';
import type { EntityResult, GraphResult, ReviewInput, ReviewResult, WhatIfResult, Wording } from '../graph/index.js';
import type {
  Board,
  BoardInput,
  BrowseInput,
  EntryDetail,
  EntryPage,
  EntryRow,
  Inbox,
  IssueTimeline,
  QuestionPrecedents,
  RunList,
} from '../inbox/index.js';
import type { Ask, Chart } from '../loops/index.js';
import type { Answer, Health } from '../recall/index.js';
import type { DecideReport, NightReport } from '../workflow/index.js';

type Nothing = Record<never, never>;

export interface ProjectInfo {
  /** The name of the project's folder. */
  readonly name: string;
  readonly root: string;
  readonly version: string;
}

export interface InboxView extends Inbox {
  /** A host's choices that no person has confirmed, newest first. `/api/entry` has their options. */
  readonly provisional: EntryRow[];
}

export interface AnswerInput {
  /** The issue's id. */
  readonly id: string;
  /** The item's `question_id`. */
  readonly question: string;
  /** The item's `hash`. If the question has changed or been answered since, the reply is 409. */
  readonly seen: string;
  /** An option's label, or an answer in words. */
  readonly choose: string;
  readonly reason?: string;
}

export interface Choices {
  /** Each is `DECISION=OPTION`, such as `FEAT-001:q1=B`. */
  readonly select?: readonly string[];
  /** A saved scenario, which `select` overlays. */
  readonly scenario?: string;
}

export interface GraphQueries {
  '/api/graph': { input: Choices; output: GraphResult };
  '/api/what-if': { input: Choices & { readonly compare?: string }; output: WhatIfResult };
  '/api/entity': { input: Choices & { readonly entity: string }; output: EntityResult };
}

/** The routes that read. */
export interface Queries extends GraphQueries {
  '/api/project': { input: Nothing; output: ProjectInfo };
  '/api/inbox': { input: Nothing; output: InboxView };
  '/api/precedents': { input: { readonly id: string; readonly question?: string }; output: QuestionPrecedents };
  '/api/board': { input: BoardInput; output: Board };
  '/api/machine': { input: Nothing; output: Chart };
  '/api/timeline': { input: { readonly id: string }; output: IssueTimeline };
  '/api/runs': { input: Nothing; output: RunList };
  '/api/report': { input: { readonly run?: number }; output: NightReport };
  '/api/entries': { input: BrowseInput; output: EntryPage };
  '/api/entry': { input: { readonly id: string }; output: EntryDetail };
  '/api/why': { input: { readonly query: string; readonly limit?: number }; output: Answer };
  '/api/health': { input: Nothing; output: Health };
}

/** The routes that write, each in the name of the person who started the server. */
export interface Actions {
  '/api/answer': { input: AnswerInput; output: DecideReport };
  '/api/loop-answer': { input: { readonly loop: string; readonly answer: string; readonly hash: string }; output: Ask };
  '/api/confirm': { input: EntryAndReason; output: ChangeReport };
  '/api/dismiss': { input: EntryAndReason; output: ChangeReport };
  '/api/undo': { input: EntryAndReason; output: ChangeReport };
  /** Judges a claim. `correct` takes the parts that should read otherwise. */
  '/api/review': { input: Omit<ReviewInput, 'correction'> & Partial<Wording>; output: ReviewResult };
  /** Takes the id that `/api/review` gave. */
  '/api/undo-review': { input: EntryAndReason; output: ReviewResult };
  '/api/outcome': { input: Omit<OutcomeInput, 'measuredAt'>; output: ChangeReport };
  // A check that runs a command cannot be made here.
  '/api/promote': {
    input: Pick<PromoteInput, 'id' | 'enforcement' | 'rule' | 'reason' | 'force' | 'paths' | 'forbid' | 'require'>;
    output: ChangeReport;
  };
}

/** Every successful reply also names what was wrong on the way, such as a file that could not be read. */
export type Reply<Output> = Output & { readonly diagnostics: readonly Diagnostic[] };

/** The body of any other reply: 400 bad input, 401 no token, 403, 404, 409 changed meanwhile, 413, 422 refused, 500. */
export interface Failure {
  readonly error: Diagnostic;
}

/** `GET /api/events` sends an unnamed event with this as its data on connecting, and whenever files have changed. */
export interface Change {
  readonly revision: number;
}
