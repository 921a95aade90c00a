// What the page and the server agree on. Types only, so that the page bundles nothing of the use cases.
//
// Every call carries the launch link's token as `Authorization: Bearer`. A GET takes its input as a query string, with
// a list as a repeated key. A POST takes JSON, with `Content-Type: application/json`.

import type { Diagnostic } from '../base/diagnostics.js';
import type { Input } from '../base/input.js';
import type { ACTIONS } from './server/actions.js';
import type { QUERIES } from './server/queries.js';
import type { Route } from './server/route.js';

type Calls<Routes extends Record<string, Route>> = {
  [Path in keyof Routes]: {
    input: Input<Routes[Path]['input']>;
    output: Awaited<ReturnType<ReturnType<Routes[Path]['accept']>>>;
  };
};

/** The routes that read. */
export type Queries = Calls<typeof QUERIES>;

/** The routes that write. */
export type Actions = Calls<typeof ACTIONS>;

export type InboxView = Queries['/api/inbox']['output'];

/** Every successful reply also names what was wrong on the way, such as a file that could not be read. */
export type Reply<Output> = Output & { readonly diagnostics: readonly Diagnostic[] };

export type { Failure } from './server/route.js';

/** `GET /api/events` sends an unnamed event with this as its data on connecting, and whenever files have changed. */
export interface Change {
  readonly revision: number;
}
