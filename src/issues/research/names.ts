import { classifyFile } from '../../formats/file-kinds.js';

export interface Names {
  readonly paths: readonly string[];
  readonly symbols: readonly string[];
}

const MOST_PATHS = 80;
const MOST_SYMBOLS = 40;
const LONGEST_NAME = 200;
// These read like files but are products.
const PRODUCT = /^(node|next|nuxt|vue|react|express|three|d3|chart)\.js$/i;
const KEYWORD = /^(true|false|null|none|undefined|self|this|return|async|await|string|number|boolean|str|int|bool)$/i;

/** The file paths and the symbols that some text names, each once, in order. */
export function namesIn(lines: readonly string[]): Names {
  return {
    paths: [...new Set(lines.flatMap(pathsIn))].slice(0, MOST_PATHS),
    symbols: [...new Set(lines.flatMap(symbolsIn))].slice(0, MOST_SYMBOLS),
  };
}

/** The project-relative file paths in a line, without any line number or anchor. */
export function pathsIn(line: string): string[] {
  return line
    .split(/[\s`"'<>|,;()]+/)
    .filter((word) => word.length <= LONGEST_NAME && /\.\w|file/.test(word) && !word.includes('://'))
    .map((word) =>
      word
        .replace(/^\*\*(?!\/)|^\[(?![^/]*\]\/)/, '')
        .replace(/[:#].*|[.!?*\]]+$/, '')
        .replace(/^\.\//, ''),
    )
    .filter(isFilePath);
}

function isFilePath(word: string): boolean {
  if (!/^[\p{L}\p{N}_.@[][\p{L}\p{N}_.@+/[\]-]*$/u.test(word) || word.split('/').includes('..')) return false;
  if (PRODUCT.test(word) || /^\.\w+$/.test(word)) return false;
  return classifyFile(word) !== 'other' || /\/[^/]+\.[a-z]\w{0,7}$/.test(word);
}

function symbolsIn(line: string): string[] {
  const found = line.split('`').flatMap((part, index) => (index % 2 === 1 ? inCodeSpan(part) : inProse(part)));
  return found.filter((symbol) => symbol.length >= 3 && !KEYWORD.test(symbol));
}

/** `name`, `name(args)`, `Class.name` and `file.py::name` all name one symbol. */
function inCodeSpan(span: string): string[] {
  const name = span.split('(', 1)[0] ?? '';
  if (name.length > LONGEST_NAME || isFilePath(name)) return [];
  return /^(?:[\w$./-]+(?:\.|::?|#))?([A-Za-z_$][\w$]*)$/.exec(name)?.slice(1) ?? [];
}

/** Outside code spans, only a call or a compound word is taken for a symbol. */
function inProse(text: string): string[] {
  return text
    .split(/\s+/)
    .filter((word) => word.length <= LONGEST_NAME && /[a-z][A-Z]|_|\(\)/.test(word))
    .flatMap((word) => {
      const [, name, call] = /^\(?([A-Za-z]\w*)(\(\))?[.,;:)]*$/.exec(word) ?? [];
      return name && (call || isCompound(name)) ? [name] : [];
    });
}

/** Unlike a plain word, a name such as `parseRow` or `parse_row` is seldom met by chance. */
export function isCompound(symbol: string): boolean {
  return /[a-z][A-Z]|[A-Za-z\d]_[A-Za-z\d]/.test(symbol);
}
