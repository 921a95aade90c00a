import { TiebreakError } from '../base/errors.js';
import { shellWord } from './shell.js';

const { isUtf8 } = process.getBuiltinModule('node:buffer');
const strict = new TextDecoder('utf-8', { fatal: true });
const lenient = new TextDecoder();

/** The text of a file of ours, without its byte-order mark. A file that is not UTF-8 is refused. */
export function decodeText(bytes: Buffer, path: string): string {
  refuseUtf16(bytes, path);
  try {
    return strict.decode(bytes);
  } catch {
    throw legacyEncodingError(bytes, path);
  }
}

/** The bytes to save for an edited text, with the byte-order mark that the file had. */
export function encodeText(text: string, original: Buffer): Buffer {
  return Buffer.from(original.toString('utf8', 0, 3) === '\ufeff' ? `\ufeff${text}` : text);
}

/** The text of a file that is only searched. A stray byte spoils one character, but UTF-16 would hide every match. */
export function decodeSource(bytes: Buffer, path: string): string {
  refuseUtf16(bytes, path);
  return decodeLeniently(bytes);
}

export function decodeLeniently(bytes: Buffer): string {
  return lenient.decode(bytes);
}

/** Only so that a file can be refused: its zero bytes are valid UTF-8, and would pass for binary data. */
export function isUtf16(bytes: Buffer): boolean {
  return wideEncoding(bytes) !== undefined;
}

/** As `iconv` names it. */
function wideEncoding(bytes: Buffer): string | undefined {
  const start = bytes.toString('latin1', 0, 8);
  if (start.startsWith('\xff\xfe\0\0')) return 'UTF-32';
  if (/^(?:\xff\xfe|\xfe\xff)/.test(start)) return 'UTF-16';
  if (/^(?:[\t-~]\0){4}/.test(start)) return 'UTF-16LE';
  return /^(?:\0[\t-~]){4}/.test(start) ? 'UTF-16BE' : undefined;
}

function refuseUtf16(bytes: Buffer, path: string): void {
  const encoding = wideEncoding(bytes);
  if (encoding === undefined) return;
  const remedy = `Convert it with \`${replacing(path, `iconv -f ${encoding} -t UTF-8`)}\`.`;
  throw new TiebreakError(`it is ${encoding}, not UTF-8`, { path, remedy });
}

// Lines that are UTF-8 already would be garbled by converting the whole file.
const CONVERT_BY_LINE =
  'while IFS= LC_ALL=C read -r l || [ -n "$l" ]; do e=WINDOWS-1252; ' +
  'printf "%s\\n" "$l" | iconv -f UTF-8 -t UTF-8 >/dev/null 2>&1 && e=UTF-8; ' +
  'printf "%s\\n" "$l" | iconv -f $e -t UTF-8 || exit; done';

function legacyEncodingError(bytes: Buffer, path: string): TiebreakError {
  const lines = bytes.toString('latin1').split('\n');
  const isValid = (line: string): boolean => isUtf8(Buffer.from(line, 'latin1'));
  const isMixed = lines.some((line) => /[\x80-\xff]/.test(line) && isValid(line));
  const command = replacing(path, isMixed ? `(${CONVERT_BY_LINE})` : 'iconv -f WINDOWS-1252 -t UTF-8');
  return new TiebreakError('it is not UTF-8', {
    path,
    line: lines.findIndex((line) => !isValid(line)) + 1,
    remedy: `Convert it with \`${command}\`. If it is not in WINDOWS-1252, put its encoding there.`,
  });
}

function replacing(path: string, filter: string): string {
  const [file, copy] = [shellWord(path), shellWord(`${path}.utf8`)];
  return `${filter} < ${file} > ${copy} && mv ${copy} ${file}`;
}
