import { LIMITS } from '../../base/limits.js';
import { BrokenPattern } from '../../formats/pattern.js';

export type Translation = { readonly source: string; readonly flags: string } | { readonly invalid: string };

interface Parser extends Reader {
  /** Our name for each finished group, by its number and by its own name. */
  readonly finished: Map<string, string>;
  groups: number;
  atomics: number;
  depth: number;
}

/** Python would not compile the pattern either. */
class InvalidPattern extends Error {}

/** A pattern that is being read, with the flags that hold at this place. */
interface Reader {
  rest: string;
  flags: string;
}

const CONTROLS: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };
const LAST_CODE_POINT = 0x10ffff;

const literal = (code: number): string => `\\u{${code.toString(16)}}`;

const UNICODE_SETS = { d: '\\p{Nd}', w: '\\p{L}\\p{N}_', s: '\\p{White_Space}\\x1c-\\x1f' };
const ASCII_SETS = { d: '0-9', w: 'a-zA-Z0-9_', s: ' \\t-\\r' };

const LAST_CASED = 0x1e943;

/** A pattern for Python's `re.search` as a JavaScript one. Throws `BrokenPattern` for the little that has no equal. */
export function translatePattern(pattern: string): Translation {
  const parser: Parser = { rest: pattern, flags: '', finished: new Map(), groups: 0, atomics: 0, depth: 0 };
  parser.flags = take(parser, /^(?:\(\?[aimsux]+\))+/)?.[0] ?? '';
  // The engine's own folding also covers back-references, but cannot be turned off again for a part.
  const folds = parser.flags.includes('i') && !parser.flags.includes('a') && !/\(\?[a-z]*-[msx]*i/.test(pattern);
  if (folds) parser.flags = parser.flags.replaceAll('i', '');
  try {
    const source = readAlternatives(parser);
    return parser.rest === '' ? { source, flags: folds ? 'iu' : 'u' } : { invalid: 'a ) has no (' };
  } catch (error) {
    if (error instanceof InvalidPattern) return { invalid: error.message };
    throw error;
  }
}

const QUANTIFIER = /^([*+?]|\{(\d+|\d*,\d*)\})([?+]?)/;

function readAlternatives(parser: Parser): string {
  let source = '';
  for (skipComments(parser); parser.rest !== '' && !parser.rest.startsWith(')'); skipComments(parser)) {
    if (QUANTIFIER.test(parser.rest)) throw new InvalidPattern(`${parser.rest[0]} has nothing to repeat`);
    source += take(parser, /^\|/)?.[0] ?? readAnchor(parser) ?? repeated(parser, readAtom(parser));
  }
  return source;
}

function skipComments(parser: Parser): void {
  take(parser, parser.flags.includes('x') ? /^(?:\(\?#[^)]*\)|#[^\n]*|[ \t-\r])+/ : /^(?:\(\?#[^)]*\))+/);
}

function readAnchor(parser: Parser): string | undefined {
  const anchor = take(parser, /^(?:[\^$]|\\[AZzbB])/)?.[0];
  if (anchor === undefined) return undefined;
  const perLine = parser.flags.includes('m');
  const word = namedSet('w', parser.flags);
  if (anchor === '^') return perLine ? '(?:^|(?<=\\n))' : '^';
  if (anchor === '$') return perLine ? '(?=\\n|$)' : '(?=\\n?$)';
  if (anchor === '\\b') return `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`;
  if (anchor === '\\B') return `(?:(?<=${word})(?=${word})|(?<!${word})(?!${word}))`;
  return anchor === '\\A' ? '^' : '$';
}

function repeated(parser: Parser, atom: string): string {
  skipComments(parser);
  const [, sign, bounds, mode] = take(parser, QUANTIFIER) ?? [];
  if (sign === undefined) return atom;
  const [least, most] = bounds?.split(',') ?? [];
  if (most && Number(least) > Number(most)) throw new InvalidPattern(`${sign} is not in order`);
  const source = `(?:${atom})${sign.replace('{,', '{0,')}`;
  return mode === '+' ? atomic(parser, source) : source + mode;
}

/** A lookahead never gives back what it has matched. */
function atomic(parser: Parser, source: string): string {
  const name = `a${++parser.atomics}`;
  return `(?=(?<${name}>${source}))\\k<${name}>`;
}

function readAtom(parser: Parser): string {
  if (take(parser, /^\./)) return parser.flags.includes('s') ? '[^]' : '[^\\n]';
  if (take(parser, /^\[/)) return readClass(parser);
  const set = take(parser, /^\\([dwsDWS])/)?.[1];
  if (set) return namedSet(set, parser.flags);
  const reference = take(parser, /^\\(?![0-7]{3})([1-9]\d?)/) ?? take(parser, /^\(\?P=([^)]+)\)/);
  if (reference) {
    const name = parser.finished.get(reference[1] ?? '');
    if (name === undefined) throw new InvalidPattern(`there is no group ${reference[1]}`);
    return `\\k<${name}>`;
  }
  if (take(parser, /^\(/)) return readGroup(parser);
  const code = readCharacter(parser);
  return `[${range(code, code, parser.flags)}]`;
}

function readGroup(parser: Parser): string {
  if (parser.rest.startsWith('?(')) throw unsupported('a conditional group');
  if (take(parser, /^\?>/)) return atomic(parser, readBody(parser));
  const look = take(parser, /^\?<?[=!]/)?.[0];
  if (look) return `(${look}${readBody(parser)})`;
  const [scoped, on = '', off = ''] = take(parser, /^\?([aimsux]*)(?:-([imsx]+))?:/) ?? [];
  if (scoped) return `(?:${readBody(parser, [...parser.flags, ...on].filter((flag) => !off.includes(flag)).join(''))})`;

  const name = take(parser, /^\?P<([\p{L}_][\p{L}\p{N}_]*)>/u)?.[1];
  if (!name && parser.rest.startsWith('?'))
    throw new InvalidPattern(`(${parser.rest.slice(0, 2)} starts no group here`);
  if (name && parser.finished.has(name)) throw new InvalidPattern(`two groups are named ${name}`);
  const number = String(++parser.groups);
  const body = readBody(parser);
  for (const key of [number, name ?? number]) parser.finished.set(key, `g${number}`);
  return `(?<g${number}>${body})`;
}

function readBody(parser: Parser, flags = parser.flags): string {
  if (++parser.depth > LIMITS.nestingDepth) throw unsupported(`nesting deeper than ${LIMITS.nestingDepth}`);
  const outer = parser.flags;
  parser.flags = flags;
  const body = readAlternatives(parser);
  if (!take(parser, /^\)/)) throw new InvalidPattern('a ( is not closed');
  parser.flags = outer;
  parser.depth--;
  return body;
}

/** Consumes what `start`, which is anchored, matches. */
function take(reader: Reader, start: RegExp): RegExpExecArray | null {
  const match = start.exec(reader.rest);
  if (match) reader.rest = reader.rest.slice(match[0].length);
  return match;
}

/** Reads one character, plain or escaped, and gives its code point. */
function readCharacter(reader: Reader): number {
  const hex = take(reader, /^\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})/)?.[1];
  const octal = hex ? undefined : take(reader, /^\\([0-7]{1,3})/)?.[1];
  if (hex ?? octal) {
    const code = hex ? Number.parseInt(hex.slice(1), 16) : Number.parseInt(octal ?? '', 8);
    if (code > (hex ? LAST_CODE_POINT : 0xff)) throw new InvalidPattern(`\\${hex ?? octal} is out of range`);
    return code;
  }
  if (reader.rest.startsWith('\\N{')) throw unsupported('\\N{…}');
  const [, slash, character] = take(reader, /^(?:(\\)|(?!\\))(.)/su) ?? [];
  if (character === undefined) throw new InvalidPattern('it ends too early');
  if (!slash || !/[a-zA-Z\d]/.test(character)) return character.codePointAt(0) ?? 0;
  const control = CONTROLS[character];
  if (control === undefined) throw new InvalidPattern(`\\${character} is not an escape`);
  return control;
}

function unsupported(construct: string): BrokenPattern {
  return new BrokenPattern(`${construct} is not supported in a pattern`);
}

/** The class for `\d`, `\w`, `\s` or their capitals. Python's take in all of Unicode. */
function namedSet(letter: string, flags: string): string {
  const key = letter.toLowerCase() as keyof typeof ASCII_SETS;
  return `[${key === letter ? '' : '^'}${(flags.includes('a') ? ASCII_SETS : UNICODE_SETS)[key]}]`;
}

/** Reads a class after its `[`. */
function readClass(reader: Reader): string {
  const negated = take(reader, /^\^/);
  const sets: string[] = [];
  let ranges = '';
  do {
    const letter = take(reader, /^\\([dwsDWS])/)?.[1];
    const from = letter ? undefined : readCharacter(reader);
    const to = take(reader, /^-(?=[^\]])/) ? readCharacter(reader) : undefined;
    if (to !== undefined && (from === undefined || to < from)) throw new InvalidPattern('a range is not in order');
    if (letter) sets.push(namedSet(letter, reader.flags));
    if (from !== undefined) ranges += range(from, to ?? from, reader.flags);
  } while (!take(reader, /^\]/));
  if (sets.length === 0) return `[${negated ? '^' : ''}${ranges}]`;
  // A lookahead, since overlapping alternatives would backtrack under a quantifier.
  return `(?:(?${negated ? '!' : '='}${[...sets, `[${ranges}]`].join('|')})[^])`;
}

/** The inside of a class. Case is folded here because Node 20 cannot ignore it for part of a pattern. */
function range(from: number, to: number, flags: string): string {
  let text = from === to ? literal(from) : `${literal(from)}-${literal(to)}`;
  if (!flags.includes('i')) return text;
  for (let code = from; code <= Math.min(to, flags.includes('a') ? 0x7f : LAST_CASED); code++) {
    const character = String.fromCodePoint(code);
    for (const other of [character.toLowerCase(), character.toUpperCase()]) {
      const folded = other.codePointAt(0) ?? code;
      if ((folded < from || folded > to) && String.fromCodePoint(folded) === other) text += literal(folded);
    }
  }
  return text;
}
