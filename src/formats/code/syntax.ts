// The door to ast-grep. It is a native addon, so it loads only when a file is first parsed.
import type { SgNode } from '@ast-grep/napi';
import { errorMessage, TiebreakError } from '../../base/errors.js';

export const LANGUAGES = ['TypeScript', 'Tsx', 'JavaScript', 'python', 'go', 'java', 'rust'] as const;
export type Language = (typeof LANGUAGES)[number];

const BY_EXTENSION = new Map<string, Language>([
  ...['ts', 'mts', 'cts', 'vue', 'svelte'].map((extension) => [extension, 'TypeScript'] as const),
  ...['js', 'mjs', 'cjs', 'jsx'].map((extension) => [extension, 'JavaScript'] as const),
  ['tsx', 'Tsx'],
  ['py', 'python'],
  ['pyi', 'python'],
  ['go', 'go'],
  ['java', 'java'],
  ['rs', 'rust'],
]);

export function detectLanguage(path: string): Language | undefined {
  return BY_EXTENSION.get(path.slice(path.lastIndexOf('.') + 1).toLowerCase());
}

export function isScript(language: Language): boolean {
  return language === 'TypeScript' || language === 'Tsx' || language === 'JavaScript';
}

export interface Source {
  readonly language: Language;
  readonly text: string;
  readonly root: SgNode;
}

/** Undefined for a file in a language that has no grammar here. Broken code parses too: see `findSyntaxError`. */
export async function parseFile(path: string, text: string): Promise<Source | undefined> {
  const language = detectLanguage(path);
  return language && parseCode(language, /\.(vue|svelte)$/i.test(path) ? keepScripts(text) : text);
}

let addon: Promise<typeof import('@ast-grep/napi')> | undefined;
let grammars: Promise<void> | undefined;

export async function parseCode(language: Language, text: string): Promise<Source> {
  addon ??= import('@ast-grep/napi').catch(explainMissingParser);
  const { parse } = await addon;
  if (!isScript(language)) {
    grammars ??= registerGrammars().catch(explainMissingParser);
    await grammars;
  }
  return { language, text, root: parse(language, text).root() };
}

/** All at once, since ast-grep ignores a second registration. */
async function registerGrammars(): Promise<void> {
  (await addon)?.registerDynamicLanguage({
    python: (await import('@ast-grep/lang-python')).default,
    go: (await import('@ast-grep/lang-go')).default,
    java: (await import('@ast-grep/lang-java')).default,
    rust: (await import('@ast-grep/lang-rust')).default,
  });
}

function explainMissingParser(error: unknown): never {
  throw new TiebreakError(`the code parser could not be loaded: ${errorMessage(error).split('\n')[0]}`, {
    remedy: 'Install Tiebreak again, with its optional dependencies.',
  });
}

/** A component's `<script>` blocks, on the lines where they stand. */
function keepScripts(text: string): string {
  return text
    .split(/(?<=^[ \t]*<script\b(?:[^>"]|"[^"]*")*>)([\s\S]*?)(?=<\/script>)/m)
    .map((part, index) => (index % 2 === 1 ? part : part.replace(/[^\n]+/g, '')))
    .join('');
}

/** The line of the first syntax error. The parser recovers by skipping text, or by making up a token that has none. */
export function findSyntaxError({ root }: Source): number | undefined {
  const error = root.findAll({ rule: { any: [{ kind: 'ERROR' }, { regex: '^$' }] } }).find((node) => {
    if (node.kind() !== 'ERROR') return node.parent() !== null && !/content|block$/.test(String(node.kind()));
    // The TypeScript grammar does not know `export type *`, and reads the rest of it well.
    return !(node.text() === 'type' && node.parent()?.kind() === 'export_statement');
  });
  return error && lineNumber(error);
}

export function lineNumber(node: SgNode): number {
  return node.range().start.line + 1;
}
