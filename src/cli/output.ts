import { inspect } from 'node:util';
import type { createLogUpdate } from 'log-update';
import { type Diagnostic, formatDiagnostic } from '../base/diagnostics.js';
import { errorCode } from '../base/errors.js';
import { formatJson } from '../formats/json.js';
import { fileError } from '../platform/files.js';

type StreamName = 'stdout' | 'stderr';
export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** Data, to stdout. Control characters in it never reach the terminal. */
export function print(text: string): void {
  write('stdout', text);
}

export function printJson(value: unknown): void {
  open('stdout').write(`${formatJson(value)}\n`);
}

const ITEMS_PER_WRITE = 200;

/** Prints what `printJson` would, a part at a time, so that a very long list is never in memory as one text. */
export async function printJsonList(items: readonly unknown[]): Promise<void> {
  if (items.length === 0) return printJson(items);
  for (let start = 0; start < items.length; start += ITEMS_PER_WRITE) {
    const end = start + ITEMS_PER_WRITE;
    const members = formatJson(items.slice(start, end)).slice(1, -2);
    const text = `${start === 0 ? '[' : ','}${members}${end < items.length ? '' : '\n]\n'}`;
    const failure = await new Promise((resolve) => open('stdout').write(text, resolve));
    if (failure) return;
  }
}

/** Progress and hints, to stderr. */
export function note(text: string): void {
  write('stderr', text);
}

export function warn(diagnostic: Diagnostic): void {
  note(`${styled('yellow', 'Warning:')} ${formatDiagnostic(diagnostic)}`);
}

// Styles travel as marks until the text has been cleaned. The random part keeps a file's text from forging one.
const MARK = `\ue000${Math.random().toString(36).slice(2, 8)}`;
const MARKS = new RegExp(`${MARK}(\\d+);`, 'g');

/** Styles text for `print` and `note`, where the stream is a terminal and `NO_COLOR` is unset. Pad before styling. */
export function styled(style: Style, text: string): string {
  const [on, off] = inspect.colors[style] ?? [0, 0];
  return `${MARK}${on};${text}${MARK}${off};`;
}

export function withoutStyles(text: string): string {
  return text.replace(MARKS, '');
}

/** Drops control characters other than tab and line feed, and those that reorder text. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu, '');
}

/** True when a person is there to answer a prompt. */
export function isInteractive(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY && !process.env.LL_NON_INTERACTIVE);
}

function write(name: StreamName, text: string): void {
  const stream = open(name);
  const colour = stream.isTTY && stream.hasColors();
  if (liveText) live?.clear();
  stream.write(`${printable(text).replace(MARKS, colour ? '\x1b[$1m' : '')}\n`);
  if (liveText) live?.(liveText);
}

let live: ReturnType<typeof createLogUpdate> | undefined;
let liveText = '';

/** Keeps these lines at the foot of a terminal, in place of the last ones. False where stderr is no terminal. */
export function showLiveLines(lines: readonly string[]): boolean {
  const stream = open('stderr');
  if (!stream.isTTY || process.env.TERM === 'dumb') return false;
  liveText = printable(lines.join('\n'));
  if (live) drawLiveLines();
  else if (liveText) {
    // Loaded only for a terminal, since it is slow to start.
    void import('log-update').then((library) => {
      live ??= library.createLogUpdate(stream, { showCursor: true });
      drawLiveLines();
    });
  }
  return true;
}

function drawLiveLines(): void {
  if (liveText) live?.(liveText);
  else live?.clear();
}

const guarded = new Set<StreamName>();
const failed = new Set<StreamName>();

function open(name: StreamName): NodeJS.WriteStream {
  if (!guarded.has(name)) {
    guarded.add(name);
    // A reader such as `head` may close the pipe; the work goes on and keeps its exit code.
    process[name].on('error', (error) => {
      if (errorCode(error) === 'EPIPE' || failed.has(name)) return;
      failed.add(name);
      if (name === 'stdout') note(`${styled('red', 'Error:')} ${fileError(error, 'write', 'standard output').message}`);
      // The command may yet set its own code, and output that was lost must not pass for success.
      process.once('exit', () => {
        process.exitCode ||= 1;
      });
    });
  }
  return process[name];
}
