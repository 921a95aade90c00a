import type { Reference } from '../references.js';
import { TemplateError } from '../scope.js';
import { type Command, Cursor, type Findings, MARK, makeMark, newWord, type Word } from './cursor.js';
import { readArithmetic, readDocument, readWord, type ScanCommands } from './words.js';

const KEYWORDS = new Set(['if', 'then', 'elif', 'else', 'while', 'until', 'do', '!', '{', 'time']);

/** A here-document whose body starts after the current line. */
interface HereDocument {
  readonly delimiter: Word;
  readonly delimiterAt: number;
  readonly stripsTabs: boolean;
  /** Bash then lets the closing `)` follow the delimiter. */
  readonly inSubstitution: boolean;
  readonly body: Word;
}

/**
 * Finds how each mark of a bash script is quoted, and edits the script so that a variable can expand there. It does
 * not check syntax. Values never enter the script, so a misreading can garble one but cannot run it.
 */
export function scanScript(marked: string): Findings & { script: string } {
  const findings: Findings = { quoting: new Map(), commands: [], arithmetic: [], subscripts: [] };
  const script = new Cursor('', findings).scanApart(marked, (cursor) => scanCommands(cursor, 'end'));
  return { ...findings, script };
}

function scanCommands(cursor: Cursor, until: 'end' | ')'): Command[] {
  const list = new CommandList(cursor, until === ')');
  while (cursor.next !== '') {
    if (until === ')' && list.isClosedByParenthesis && cursor.take(/\)/y)) break;
    list.readToken();
  }
  list.endCommand();
  for (const command of list.commands) cursor.findings.commands.push(command);
  return list.commands;
}

class CommandList {
  readonly commands: Command[] = [];
  private command: Command = { words: [], input: [] };
  private documents: HereDocument[] = [];
  private subshells = 0;
  /** In a pattern of `case` and inside `[[ ]]`, operators have other meanings. */
  private place: 'command' | 'pattern' | 'condition' = 'command';

  constructor(
    private readonly cursor: Cursor,
    private readonly inSubstitution: boolean,
  ) {}

  get isClosedByParenthesis(): boolean {
    return this.place === 'command' && this.subshells === 0;
  }

  readToken(): void {
    const { cursor } = this;
    if (cursor.take(/[ \t]+|\\\n/y)) return;
    const comment = cursor.take(this.place === 'condition' ? /(?<=\s)#[^\n]*/y : /#[^\n]*/y);
    if (comment) cursor.note(comment, 'comment');
    else if (cursor.take(/\n/y)) this.endLine();
    else if (this.place === 'command' ? !this.readOperator() : !this.skipOperator()) this.addWord(this.word());
  }

  endCommand(): void {
    const { words, input } = this.command;
    if (words.length + input.length === 0) return;
    this.commands.push(this.command);
    this.command = { words: [], input: [] };
  }

  private endLine(): void {
    if (this.place === 'command') this.endCommand();
    for (const document of this.documents.splice(0)) {
      readHereDocument(this.cursor, document, scanCommands);
      this.cursor.take(/\n/y);
    }
  }

  private skipOperator(): boolean {
    const operator = this.cursor.take(/[;&|<>()]/y);
    if (operator === ')' && this.place === 'pattern') this.place = 'command';
    return operator !== undefined;
  }

  private readOperator(): boolean {
    const { cursor, command } = this;
    if (this.readRedirection() || readArithmetic(cursor, scanCommands)) return true;
    const operator = cursor.take(/;;&?|;&|\|[|&]?|[;&()]/y);
    if (operator === undefined) return false;
    this.endCommand();
    if (operator === '|' || operator === '|&') this.command = { words: [], input: [], pipedFrom: command };
    else if (operator === '(') this.subshells++;
    else if (operator === ')') this.subshells = Math.max(0, this.subshells - 1);
    else if (/^;./.test(operator)) this.place = 'pattern';
    return true;
  }

  private readRedirection(): boolean {
    const { cursor, command } = this;
    if (cursor.take(/\d*<<<[ \t]*/y)) command.input.push(this.word());
    else if (cursor.take(/\d*<</y)) {
      const document = openHereDocument(cursor, this.inSubstitution, scanCommands);
      this.documents.push(document);
      command.input.push(document.body);
    } else if (cursor.take(/(?:&|\d*)[<>](?!\()[>&|]?[ \t]*/y)) this.word();
    else return false;
    return true;
  }

  private word(): Word {
    return readWord(this.cursor, scanCommands);
  }

  private addWord(word: Word): void {
    const { words } = this.command;
    const { source } = word;
    if (this.place === 'pattern') {
      if (source === 'esac') this.place = 'command';
      return;
    }
    if (words[0]?.source === 'function' && source === '{') words.length = 0;
    if (words.length === 0 && KEYWORDS.has(source)) return;
    words.push(word);
    if (words.length === 1 && source === '[[') this.place = 'condition';
    else if (this.place === 'condition' && source === ']]') this.place = 'command';
    else if (words.length === 3 && words[0]?.source === 'case' && source === 'in') {
      this.endCommand();
      this.place = 'pattern';
    }
  }
}

/** Reads what follows `<<`. */
function openHereDocument(cursor: Cursor, inSubstitution: boolean, scanCommands: ScanCommands): HereDocument {
  const stripsTabs = cursor.take(/-/y) !== undefined;
  cursor.take(/[ \t]*/y);
  const delimiterAt = cursor.at;
  const delimiter = readWord(cursor, scanCommands);
  if (delimiter.source.includes(MARK)) {
    throw new TemplateError('a value cannot be the delimiter of a here-document', {
      remedy: 'Use a fixed word: no value can end the document early.',
    });
  }
  return { delimiter, delimiterAt, stripsTabs, inSubstitution, body: newWord() };
}

function readHereDocument(cursor: Cursor, document: HereDocument, scanCommands: ScanCommands): void {
  const { delimiter, delimiterAt, body } = document;
  const quoted = /['"\\]/.test(delimiter.source);
  const from = cursor.at;
  const { bodyEnd, end } = findEnd(cursor.text, from, document, quoted);
  const text = cursor.text.slice(from, bodyEnd);
  cursor.at = end;
  if (!quoted) {
    const edited = cursor.scanApart(text, (inner) => readDocument(inner, body, scanCommands));
    cursor.replace(from, bodyEnd, edited);
  } else if (text.includes(MARK)) {
    // Nothing expands under a quoted delimiter. So it gets a plain one, and all but the values is escaped.
    const escaped = text.replace(/[$`\\]/g, '\\$&');
    let plain = 'END_OF_TEXT';
    for (let number = 2; text.includes(plain); number++) plain = `END_OF_TEXT_${number}`;
    cursor.replace(delimiterAt, delimiterAt + delimiter.source.length, plain);
    cursor.replace(from, end, bodyEnd < cursor.text.length ? escaped + plain : escaped);
    cursor.note(text, 'text');
    body.text = text;
  }
}

function findEnd(
  text: string,
  from: number,
  { delimiter, stripsTabs, inSubstitution }: HereDocument,
  quoted: boolean,
): { bodyEnd: number; end: number } {
  const lines = quoted ? /[^\n]*\n?/y : /(?:[^\n\\]+|\\.?)*\n?/sy;
  for (let at = from; at < text.length; at = lines.lastIndex) {
    lines.lastIndex = at;
    const line = lines.exec(text)?.[0] ?? '';
    const tabs = stripsTabs ? line.length - line.replace(/^\t+/, '').length : 0;
    const length = tabs + delimiter.text.length;
    const ends = (inSubstitution ? /^(\n?$|\))/ : /^\n?$/).test(line.slice(length));
    if (ends && line.startsWith(delimiter.text, tabs)) return { bodyEnd: at, end: at + length };
  }
  return { bodyEnd: text.length, end: text.length };
}

/** Scans a parsed action. A reference's mark is its index among the parts. */
export function scanAction(
  parts: readonly (string | Reference)[],
): ReturnType<typeof scanScript> & { references: ReadonlyMap<number, Reference> } {
  const references = new Map<number, Reference>();
  const marked = parts.map((part, mark) => {
    if (typeof part === 'string') return part;
    references.set(mark, part);
    return makeMark(mark);
  });
  return { ...scanScript(marked.join('')), references };
}
