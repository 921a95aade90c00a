import { type Command, type Cursor, MARK, newWord, type Quoting, type Word } from './cursor.js';

/** Scans commands to the end of the text, or past the `)` that closes them. Handed in, as words and commands nest. */
export type ScanCommands = (cursor: Cursor, until: 'end' | ')') => Command[];

interface Reading {
  readonly cursor: Cursor;
  readonly word: Word;
  readonly scanCommands: ScanCommands;
}

export function readWord(cursor: Cursor, scanCommands: ScanCommands): Word {
  const reading = { cursor, word: newWord(), scanCommands };
  const from = cursor.at;
  while (cursor.next !== '') {
    if (cursor.take(/[<>]\(/y)) readSubstitution(reading);
    else if (cursor.take(/[?*+@]\(/y)) readPart(reading, '(', ')', 'bare');
    else if (cursor.take(/=\(/y)) readArray(reading);
    else if (cursor.sees(/[ \t\n;&|<>()]/y)) break;
    else readPiece(reading, 'bare');
  }
  reading.word.source = cursor.text.slice(from, cursor.at);
  return reading.word;
}

/** The body of a here-document whose delimiter is not quoted. */
export function readDocument(cursor: Cursor, word: Word, scanCommands: ScanCommands): void {
  while (cursor.next !== '') readPiece({ cursor, word, scanCommands }, 'text');
}

/** Reads `((…))` if that is what comes: it may also be two subshells. */
export function readArithmetic(cursor: Cursor, scanCommands: ScanCommands): boolean {
  if (!cursor.sees(/\(\(/y) || !closesAsOne(cursor.text, cursor.at + 2)) return false;
  cursor.at += 2;
  cursor.findings.arithmetic.push(readApart({ cursor, scanCommands }, '(', ')', 'text'));
  cursor.take(/\)/y);
  return true;
}

function closesAsOne(text: string, from: number): boolean {
  const token = /\\.|'[^']*'|[()]/gs;
  token.lastIndex = from;
  let depth = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    if (match[0] === '(') depth++;
    else if (match[0] === ')' && depth-- === 0) return text[match.index + 1] === ')';
  }
  return true;
}

function readPiece(reading: Reading, quoting: Quoting, inDoubleQuotes = false): void {
  const { cursor, word } = reading;
  const quotesCount = quoting !== 'text';
  if (cursor.next === '\\') readEscape(reading, quoting);
  else if (cursor.next === '`') readBackticks(reading, inDoubleQuotes);
  else if (quotesCount && cursor.take(/'/y)) readQuoted(reading, 'single');
  else if (quotesCount && cursor.take(/\$'/y)) readQuoted(reading, 'ansi');
  else if (quotesCount && cursor.take(/\$?"/y)) readQuoted(reading, 'text');
  else if (cursor.next === '$') readDollar(reading, quoting);
  else word.text += cursor.take(/[\w./-]+/y) ?? cursor.takeLiteral(quoting);
}

function readQuoted(reading: Reading, quoting: Quoting): void {
  const { cursor, word } = reading;
  while (cursor.next !== '' && !cursor.take(quoting === 'text' ? /"/y : /'/y)) {
    if (quoting === 'text') readPiece(reading, quoting, true);
    else if (quoting === 'ansi' && cursor.next === '\\') readEscape(reading, quoting);
    else word.text += cursor.takeLiteral(quoting);
  }
}

function readEscape({ cursor, word }: Reading, quoting: Quoting): void {
  cursor.at++;
  // Before a value, a backslash does what it does before a letter: it stays in quotes, and goes outside them.
  if (cursor.next === MARK) cursor.replace(cursor.at - 1, cursor.at, /text|ansi/.test(quoting) ? '\\\\' : '');
  else if (!cursor.take(/\n/y)) word.text += cursor.takeLiteral(quoting);
}

function readDollar(reading: Reading, quoting: Quoting): void {
  const { cursor, word, scanCommands } = reading;
  cursor.at++;
  if (readArithmetic(cursor, scanCommands)) return;
  if (cursor.take(/\(/y)) readSubstitution(reading);
  else if (cursor.take(/\[/y)) cursor.findings.arithmetic.push(readApart(reading, '[', ']', 'text'));
  else if (cursor.take(/\{/y)) readParameter(reading, quoting);
  else word.text += `$${cursor.take(/\$/y) ?? ''}`;
}

function readParameter(reading: Reading, around: Quoting): void {
  const { cursor, word } = reading;
  const name = cursor.take(/[#!]?\w*/y) ?? '';
  word.text += `$${name} `;
  if (cursor.take(/\[/y)) {
    cursor.findings.subscripts.push({ array: name.replace(/^\W/, ''), index: readApart(reading, '[', ']', 'text') });
  }
  if (cursor.take(/[@*]?:(?![-=?+])/y)) cursor.findings.arithmetic.push(readApart(reading, '', '}', 'text'));
  // A default inside quotes is quoted text itself. A pattern is not, wherever it stands.
  else readPart(reading, '', '}', around === 'text' && cursor.sees(/:?[-=+]/y) ? 'text' : 'parameter');
}

/** Reads past the `close` that pairs with an `open` already taken. */
function readPart(reading: Reading, open: string, close: string, quoting: Quoting): void {
  const { cursor } = reading;
  cursor.nested(() => {
    for (let depth = 0; cursor.next !== '' && (cursor.next !== close || depth-- > 0); ) {
      if (cursor.next === open) depth++;
      readPiece(reading, quoting);
    }
  });
  cursor.at++;
}

/** Like `readPart`, for text that does not end up in the word. */
function readApart(reading: Omit<Reading, 'word'>, open: string, close: string, quoting: Quoting): string {
  const word = newWord();
  readPart({ ...reading, word }, open, close, quoting);
  return word.text;
}

function readSubstitution({ cursor, word, scanCommands }: Reading): void {
  cursor.nested(() => word.substituted.push(...scanCommands(cursor, ')')));
}

function readArray({ cursor, word, scanCommands }: Reading): void {
  const array = word.text.replace(/\+$/, '');
  word.text += '=';
  cursor.nested(() => {
    while (cursor.next !== '' && !cursor.take(/\)/y)) {
      const comment = cursor.take(/#[^\n]*/y);
      if (comment) cursor.note(comment, 'comment');
      else if (!cursor.take(/[ \t\n;&|(]|[<>](?!\()/y)) {
        const { text } = readWord(cursor, scanCommands);
        const index = /^\[(.*)\]\+?=/s.exec(text)?.[1];
        if (index) cursor.findings.subscripts.push({ array, index });
        word.text += ` ${text}`;
      }
    }
  });
}

/** The shell takes one level of backslashes off before it reads the commands, so edits are made at that level. */
function readBackticks({ cursor, word, scanCommands }: Reading, inDoubleQuotes: boolean): void {
  const from = ++cursor.at;
  while (cursor.next !== '' && cursor.next !== '`') cursor.at += cursor.next === '\\' ? 2 : 1;
  const written = cursor.text.slice(from, cursor.at);
  const commands = written.replace(inDoubleQuotes ? /\\([$`\\"])/g : /\\([$`\\])/g, '$1');
  const edited = cursor.scanApart(commands, (inner) => word.substituted.push(...scanCommands(inner, 'end')));
  if (edited !== commands) cursor.replace(from, cursor.at, edited.replace(/[`\\]/g, '\\$&'));
  cursor.at++;
}
