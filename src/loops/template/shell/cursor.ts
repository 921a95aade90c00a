import { LIMITS } from '../../../base/limits.js';
import { TemplateError } from '../scope.js';

/** What surrounds a mark. `text` is where a variable expands unsplit: double quotes, a here-document, arithmetic. */
export type Quoting = 'bare' | 'text' | 'single' | 'ansi' | 'parameter' | 'comment';

export interface Word {
  /** As written. */
  source: string;
  /** Without quotes and command substitutions. It keeps its own marks. */
  text: string;
  /** The commands whose output becomes part of it. */
  readonly substituted: Command[];
}

export interface Command {
  readonly words: Word[];
  /** Its here-documents and here-strings. */
  readonly input: Word[];
  pipedFrom?: Command;
}

/** What a scan learns about a script. */
export interface Findings {
  readonly quoting: Map<number, Quoting>;
  readonly commands: Command[];
  /** The expressions of `$((…))`, `((…))` and `${name:offset}`. */
  readonly arithmetic: string[];
  readonly subscripts: { array: string; index: string }[];
}

/** While a script is scanned, a numbered mark stands for each value. No script can hold a NUL of its own. */
export const MARK = '\0';

const MARKS = /\0(\d+)\0/g;

export function newWord(): Word {
  return { source: '', text: '', substituted: [] };
}

/** A position in a script, and the edits that its marks need. */
export class Cursor {
  at = 0;
  private readonly edits: { from: number; to: number; text: string }[] = [];

  constructor(
    readonly text: string,
    readonly findings: Findings,
    private depth = 0,
  ) {}

  get next(): string {
    return this.text[this.at] ?? '';
  }

  /** What a sticky pattern matches here. */
  sees(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text)?.[0];
  }

  take(pattern: RegExp): string | undefined {
    const found = this.sees(pattern);
    this.at += found?.length ?? 0;
    return found;
  }

  /** Takes one character, or one whole mark. */
  takeLiteral(quoting: Quoting): string {
    const from = this.at;
    this.at = (this.next === MARK ? this.text.indexOf(MARK, from + 1) : from) + 1 || this.text.length;
    const taken = this.text.slice(from, this.at);
    if (taken.length > 1) this.note(taken, quoting);
    return taken;
  }

  note(text: string, quoting: Quoting): void {
    for (const mark of marksIn(text)) this.findings.quoting.set(mark, quoting);
  }

  replace(from: number, to: number, text: string): void {
    this.edits.push({ from, to, text });
  }

  nested(scan: () => void): void {
    if (++this.depth > LIMITS.nestingDepth) {
      throw new TemplateError(`the action nests more than ${LIMITS.nestingDepth} levels deep`, {
        remedy: 'Move it to a script file.',
      });
    }
    scan();
    this.depth--;
  }

  /** Scans a text that the shell reads on its own, and returns it edited. */
  scanApart(text: string, scan: (cursor: Cursor) => void): string {
    const inner = new Cursor(text, this.findings, this.depth);
    inner.nested(() => scan(inner));
    return inner.edited();
  }

  private edited(): string {
    let result = '';
    let done = 0;
    for (const { from, to, text } of this.edits.sort((a, b) => a.from - b.from)) {
      result += this.text.slice(done, from) + text;
      done = to;
    }
    return result + this.text.slice(done);
  }
}

export function makeMark(index: number): string {
  return `${MARK}${index}${MARK}`;
}

export function marksIn(text: string): number[] {
  return [...text.matchAll(MARKS)].map((match) => Number(match[1]));
}

export function replaceMarks(text: string, replacement: (index: number) => string): string {
  return text.replace(MARKS, (_, index: string) => replacement(Number(index)));
}
