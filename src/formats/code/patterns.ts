import type { NapiConfig, Rule } from '@ast-grep/napi';
import { findSyntaxError, isScript, type Language, lineNumber, parseCode, type Source } from './syntax.js';

/** An ast-grep pattern. A wrong one matches nothing in silence, so it holds only where it matches its example. */
export interface CodePattern {
  /** Whether the example is code in this language, and the pattern matches it. */
  fits(language: Language): Promise<boolean>;
  /** False when the text lacks a word of the pattern, which is far cheaper to see than to walk its tree. */
  mayMatch(text: string): boolean;
  find(source: Source): Promise<{ text: string; line: number }[]>;
}

export function compilePattern(pattern: string, example: string): CodePattern {
  const matchers = new Map<Language, Promise<NapiConfig | undefined>>();
  const matcherFor = (language: Language): Promise<NapiConfig | undefined> => {
    const matcher = matchers.get(language) ?? chooseMatcher(language, pattern, example);
    matchers.set(language, matcher);
    return matcher;
  };
  const words = (pattern.match(/(?<![$\w])[A-Za-z_]\w*/g) ?? []).map((word) => new RegExp(`\\b${word}\\b`));
  const mayMatch = (text: string): boolean => words.every((word) => word.test(text));
  return {
    mayMatch,
    fits: async (language) => (await matcherFor(language)) !== undefined,
    async find({ language, text, root }) {
      const matcher = mayMatch(text) && (await matcherFor(language));
      return matcher ? root.findAll(matcher).map((node) => ({ text: node.text(), line: lineNumber(node) })) : [];
    },
  };
}

/** An example may be an expression, a statement, a member or a whole file. */
const SURROUNDINGS: Partial<Record<Language, readonly (readonly [string, string])[]>> = {
  go: [['package p\nfunc f() {\n', '\n}\n']],
  java: [
    ['class C { void f() {\n', ';\n} }'],
    ['class C {\n', '\n}'],
  ],
  rust: [['fn f() {\n', '\n}']],
};

async function chooseMatcher(language: Language, pattern: string, example: string): Promise<NapiConfig | undefined> {
  for (const [before, after] of [...(SURROUNDINGS[language] ?? []), ['', '\n']]) {
    const source = await parseCode(language, before + example + after);
    if (findSyntaxError(source) !== undefined) continue;
    const matcher = listReadings(language, pattern)
      .map((rule) => ({ rule }))
      .find((config) => matches(source, config));
    if (matcher) return matcher;
  }
  return undefined;
}

function listReadings(language: Language, pattern: string): Rule[] {
  // Alone, Go reads `fmt.Println($A)` as a conversion to a type.
  if (language === 'go' && /^[\w.$]+\(.*\)$/s.test(pattern)) {
    return [{ pattern: { context: `func f() { ${pattern} }`, selector: 'call_expression' } }, { pattern }];
  }
  if (language === 'java') return [{ pattern }, { pattern: `${pattern};` }];
  if (language !== 'python' && !isScript(language)) return [{ pattern }];
  const quoted = (quote: string): string => pattern.replace(/(['"])([^'"\\\n]*)\1/g, `${quote}$2${quote}`);
  return [{ any: [...new Set([pattern, quoted("'"), quoted('"')])].map((one) => ({ pattern: one })) }];
}

function matches({ root }: Source, matcher: NapiConfig): boolean {
  try {
    return root.find(matcher) !== null;
  } catch {
    // ast-grep throws for a pattern that is not one node of this language.
    return false;
  }
}
