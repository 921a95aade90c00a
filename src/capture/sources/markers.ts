import { isMarkdown } from '../../formats/file-kinds.js';
import { passagesOf } from '../../formats/passages.js';
import { oneLine } from '../../formats/text.js';
import type { Candidate, FileSource } from '../candidate.js';
import { type CommentLine, commentBlocks } from './comment-blocks.js';
import { isGenerated, isOwnFile, oncePerKey } from './own-text.js';
import { rivalOf, type Statement, splitReason } from './reasons.js';
import { keyOf, sentencesOf, titleOf, trimClause, wordCount } from './sentences.js';

const TAGS = 'WHY|DECISION|TRADE-?OFF|ADR|RATIONALE|REJECTED';
const MARKER = new RegExp(`^(?:\\*\\*)?(${TAGS})(?:\\*\\*)?:(?:\\*\\*)?(?!:)`);
const OTHER_NOTE = /^(?:[A-Z]{3,}(?:\(.*\))?:|@\w|(?:eslint|biome|prettier|pylint|noqa|type:)|[-=*#/]{3})/;
const POINTER = /^(?:see |cf\.? )?(?:\S*\d\S*|\S+\/\S+|<[^>]*>)\.?$/i;
const CONTINUATION_LINES = 5;
const FIELDS = {
  WHY: 'rationale',
  RATIONALE: 'rationale',
  TRADEOFF: 'consequences',
  REJECTED: 'alternatives',
} as const;

interface Marker {
  readonly tag: string;
  readonly text: string;
  readonly raw: string;
}

/** Comments that open with an upper-case tag such as `WHY:`. In lower case these words are ordinary prose. */
export const markerSource: FileSource = {
  name: 'inline_marker',
  wants: isOwnFile,
  prefilter: new RegExp(`(?:${TAGS})(?:\\*\\*)?:`),
  read(path, text) {
    if (isGenerated(text)) return [];
    const blocks = isMarkdown(path)
      ? markdownBlocks(text)
      : commentBlocks(text).map((lines) => ({ lines, heading: [] }));
    return blocks.flatMap(({ lines, heading }) =>
      groupsOf(markersIn(lines)).map((group): Candidate => {
        const statement = statementOf(group);
        const span = { path, ...(heading.length > 0 && { heading }), text: group.map(({ raw }) => raw).join('\n') };
        const { decision } = statement;
        return {
          source: 'inline_marker',
          key: keyOf(decision),
          title: titleOf(decision),
          ...statement,
          files: [path],
          span,
        };
      }),
    );
  },
  finish: oncePerKey,
};

/** A fence or an indented block shows a marker; it does not make one. */
function markdownBlocks(text: string): { lines: CommentLine[]; heading: readonly string[] }[] {
  const lineOf = (raw: string): CommentLine => ({
    raw,
    text: raw.replace(/^\s*(?:<!--|[-*+>]\s|\/\/)?|-->.*/g, '').trim(),
  });
  const lines = text.split('\n');
  return passagesOf(text, 1)
    .filter(({ fenced, line }) => !fenced && !/^(?: {4}|\t)/.test(lines[line - 1] ?? ''))
    .flatMap(({ text, headings }) =>
      text
        .split(/(?<=-->)\n|\n(?=[-*+] (?![A-Z*]{3}))/)
        .map((piece) => ({ lines: piece.split('\n').map(lineOf), heading: headings })),
    );
}

function markersIn(lines: readonly CommentLine[]): Marker[] {
  return lines.flatMap((line, index) => {
    const [opening, tag] = MARKER.exec(line.text) ?? [];
    if (!opening || !tag) return [];
    const after = lines.slice(index + 1, index + 1 + CONTINUATION_LINES);
    const end = after.findIndex(({ text }) => text === '' || MARKER.test(text) || OTHER_NOTE.test(text));
    const own = [line, ...(end < 0 ? after : after.slice(0, end))];
    const text = trimClause(
      oneLine(
        own
          .map(({ text }) => text)
          .join(' ')
          .slice(opening.length),
      ),
    );
    if (wordCount(text) === 0 || POINTER.test(text)) return [];
    return [{ tag: tag.replace('-', ''), text, raw: own.map(({ raw }) => raw).join('\n') }];
  });
}

/** Each marker stands alone, except that those right under a `DECISION:` or `ADR:` fill its fields, one each. */
function groupsOf(markers: readonly Marker[]): [Marker, ...Marker[]][] {
  const groups: [Marker, ...Marker[]][] = [];
  for (const marker of markers) {
    const last = groups.at(-1);
    const field = fieldOf(marker);
    if (last && field && !fieldOf(last[0]) && !last.some((taken) => fieldOf(taken) === field)) last.push(marker);
    else groups.push([marker]);
  }
  return groups.filter((group) => wordCount(group.map(({ text }) => text).join(' ')) >= 2);
}

function fieldOf({ tag }: Marker): string | undefined {
  return Object.entries(FIELDS).find(([name]) => name === tag)?.[1];
}

function statementOf([head, ...details]: [Marker, ...Marker[]]): Statement {
  const given = Object.fromEntries(details.map((marker) => [fieldOf(marker), marker.text]));
  const [first = head.text, ...rest] = sentencesOf(head.text).filter((sentence) => wordCount(sentence) > 0);
  const split = 'rationale' in given ? { decision: head.text, rationale: '' } : splitReason(first);
  const decision = trimClause(split?.decision ?? first);
  const more = 'rationale' in given ? [] : rest;
  const reason = more.length > 0 && split ? head.text.slice(head.text.indexOf(split.rationale)) : split?.rationale;
  const rationale = reason ?? (more.join(' ') || (fieldOf(head) === 'rationale' ? head.text : ''));
  // Without its tag, a rejection would read as the choice.
  if (head.tag === 'REJECTED') return { decision: `Rejected: ${decision}`, rationale, alternatives: decision };
  return { decision, rationale, ...rivalOf(decision), ...given };
}

export function opensMarker(line: string): boolean {
  return MARKER.test(line);
}
