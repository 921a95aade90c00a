import { LIMITS } from '../../base/limits.js';
import { truncated } from '../../base/wording.js';
import type { Entry } from '../../decisions/index.js';
import { BrokenPattern, matchesIn } from '../../formats/pattern.js';
import { oneLine } from '../../formats/text.js';
import { type FileText, type Unreadable, WHY_UNREAD } from './changes.js';
import { pathsInScope } from './scope.js';
import {
  type Case,
  getLevel,
  notCheckable,
  type Problem,
  splitByExceptions,
  toVerdict,
  type Verdict,
} from './verdict.js';

export type Texts = ReadonlyMap<string, FileText | Unreadable>;
type Hit = Pick<Problem, 'detail' | 'line'> & { readonly path: string };
type Readable = FileText & { readonly path: string };

/** Applies `forbid` to added lines and `require` to whole files. `texts` is undefined for a plan. */
export function checkPatterns(rule: Entry, given: Case, texts: Texts | undefined): Verdict {
  // An invalid pattern is reported at once, not when a file first comes under it.
  matchPatterns(rule, []);
  const inScope = pathsInScope(rule, given);
  const { bound, lifted } = splitByExceptions(rule, inScope, given);
  if (!texts) {
    const isLifted = lifted.size > 0 && bound.length === 0;
    return isLifted ? toVerdict(rule, [], lifted.values()) : notCheckable(rule, 'a plan has no lines to match');
  }
  const wasBound = new Set(bound);
  // A file that moves in from where the rule did not bind is new to it in every line.
  const movedIn = new Set(given.changes.files.flatMap(({ path, from }) => (from && !wasBound.has(from) ? path : [])));
  const readable = (paths: readonly string[]): Readable[] =>
    paths.flatMap((path) => {
      const text = texts.get(path);
      if (typeof text !== 'object') return [];
      return [{ path, lines: text.lines, added: movedIn.has(path) ? [...text.lines.keys()] : text.added }];
    });
  const unread = bound.flatMap((path) => {
    const text = texts.get(path);
    return typeof text === 'string' ? [{ path, detail: WHY_UNREAD[text] }] : [];
  });
  const problems = [...matchPatterns(rule, readable(bound)), ...unread].map((hit) => ({
    ...hit,
    level: getLevel(rule),
    causes: [hit.path],
  }));
  const excused = needingException(rule, readable([...lifted.keys()]));
  return toVerdict(
    rule,
    problems,
    excused.flatMap(({ path }) => lifted.get(path) ?? []),
  );
}

/** An exception also lifts a pattern that runs away on its files. */
function needingException(rule: Entry, files: readonly Readable[]): readonly { path: string }[] {
  try {
    return files.length === 0 ? [] : matchPatterns(rule, files);
  } catch (error) {
    if (error instanceof BrokenPattern) return files;
    throw error;
  }
}

function matchPatterns({ check = {} }: Entry, files: readonly Readable[]): Hit[] {
  return [
    ...(check.forbid === undefined ? [] : forbidden(check.forbid, files)),
    ...(check.require === undefined ? [] : lacking(check.require, files)),
  ];
}

function forbidden(pattern: string, files: readonly Readable[]): Hit[] {
  const texts = files.flatMap(({ lines, added }) => added.map((index) => lines[index] ?? ''));
  const matching = new Set(matchesIn(pattern, '', texts).map(({ index }) => index));
  let next = 0;
  return files.flatMap(({ path, lines, added }) => {
    const found = added.filter(() => matching.has(next++));
    const unlisted = found.length - LIMITS.findingsPerFile;
    return found.slice(0, LIMITS.findingsPerFile).map((index, place) => {
      const more = unlisted > 0 && place === LIMITS.findingsPerFile - 1 ? `, as do ${unlisted} more below it` : '';
      return { path, line: index + 1, detail: `an added line matches /${pattern}/${more}: ${excerpt(lines[index])}` };
    });
  });
}

function lacking(pattern: string, files: readonly Readable[]): Hit[] {
  const texts = files.map(({ lines }) => `${lines.join('\n')}\n`);
  const matching = new Set(matchesIn(pattern, 'm', texts).map(({ index }) => index));
  return files
    .filter((_, index) => !matching.has(index))
    .map(({ path }) => ({ path, line: 1, detail: `nothing in the file matches /${pattern}/` }));
}

const EXCERPT_CHARACTERS = 120;

function excerpt(line = ''): string {
  return oneLine(truncated(line.trim(), EXCERPT_CHARACTERS + 1));
}
