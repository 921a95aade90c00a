import { shellLine } from '../formats/shell.js';
import { oneLine } from '../formats/text.js';
import { type Entry, parseTime } from './entry.js';
import { pathsUnder } from './scope.js';

/** When a change is judged, and the issue that it belongs to if that is known. */
export interface Occasion {
  readonly issue: string | undefined;
  readonly now: Date;
  /** For a change of no known issue: the files that unfinished issues plan to touch, by the id as exceptions give it. */
  readonly planned?: ReadonlyMap<string, readonly string[]>;
}

const DAY_MS = 24 * 60 * 60 * 1000;

/** A date without a time holds through that day. */
export function hasExpired({ expires }: Pick<Entry, 'expires'>, now: Date): boolean {
  if (!expires) return false;
  return !(parseTime(expires) + (expires.length === 10 ? DAY_MS : 0) > now.getTime());
}

/** Why an exception covers nothing on this occasion, whatever the path; undefined when it is in force. */
export function whyInactive({ issue, paths = [], expires }: Entry, occasion: Occasion): string | undefined {
  if (hasExpired({ expires }, occasion.now)) return `expired on ${expires}`;
  if (!issue) return paths.length > 0 ? undefined : 'names neither an issue nor paths, so it covers nothing';
  if (occasion.issue !== undefined) return idKey(issue) === idKey(occasion.issue) ? undefined : `is for ${issue} only`;
  if (paths.length > 0) return undefined;
  return `is for ${issue}; if this change is too, set LL_ISSUE_ID or name the branch after it`;
}

/** Those of `paths` for which an exception lifts its rule. */
export function coveredPaths(exception: Entry, paths: readonly string[], occasion: Occasion): readonly string[] {
  const planned = exception.paths?.length ? undefined : occasion.planned?.get(exception.issue ?? '');
  if (whyInactive(exception, planned ? { ...occasion, issue: exception.issue } : occasion) !== undefined) return [];
  if (planned) return paths.filter((path) => planned.includes(path));
  return exception.paths?.length ? pathsUnder(exception.paths, paths) : paths;
}

function idKey(id: string): string {
  const [, type, digits] = /([a-z]+)-0*(\d+)$/i.exec(id.trim()) ?? [];
  return (type ? `${type}-${digits}` : id.trim()).toUpperCase();
}

const MOST_PATHS_LISTED = 10;

/** The command line that lifts an entry for these paths, and no further than needed. */
export function exceptionCommand(entry: Entry, paths: readonly string[], issue: string | undefined): string {
  const listsPaths = issue === undefined || paths.length <= MOST_PATHS_LISTED;
  return shellLine([
    ...['tiebreak', 'decisions', 'add', '--type', 'exception', '--category', oneLine(entry.category) || 'exception'],
    ...['--rule-ref', entry.id],
    ...(issue === undefined ? [] : ['--issue', issue]),
    ...(listsPaths ? ['--paths', paths.map(globFor).join(',')] : []),
    ...['--rationale', 'why it is needed'],
  ]);
}

/** `--paths` splits at commas outside braces, trims, reads wildcards and refuses a leading `!`; a terminal drops control characters. */
function globFor(path: string): string {
  const unsafe = /[,{}*\\\p{Cc}\u202a-\u202e\u2066-\u2069]|^[\s!]|\s$/gu;
  return path.search(unsafe) === -1 ? path : path.replace(/[()[\]!+@|"]/g, '?').replace(unsafe, '?');
}
