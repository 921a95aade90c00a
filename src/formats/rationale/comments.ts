export interface CommentLine {
  /** As it stands in the file, from where the comment starts. */
  readonly raw: string;
  /** Without comment signs. */
  readonly text: string;
}

const CLOSERS: Readonly<Record<string, string>> = {
  '/*': '*/',
  '<!--': '-->',
  '"""': '"""',
  "'''": "'''",
  '{-': '-}',
  '(*': '*)',
};
const OPENER = /^\s*(?:\{(?=\/\*))?(\/\*|<!--|"""|'''|\{-|\(\*(?=\s)|\/\/[/!]?|#+|--|;+|%+)/;
const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|(?<=\s)(\/\/|#|--|\/\*)(?=\s)/g;
const GENERATED =
  /^\W*(?:@generated|(?:code |auto-?)generated\b|(?:this file (?:is|was) )?(?:\w+ )?generated\b.*do not edit)/im;
const LONGEST_LINE = 2000;

/** The comments and docstrings of a file in any common language. Line comments that follow each other are one block. */
export function commentBlocks(text: string): CommentLine[][] {
  const blocks: CommentLine[][] = [];
  let block: CommentLine[] = [];
  let closer: string | undefined;
  let stringCloser: string | undefined;
  let previous: string | undefined;

  for (const line of text.split('\n')) {
    if (stringCloser) {
      if (line.includes(stringCloser)) stringCloser = undefined;
      continue;
    }
    let raw = line.trim();
    let content = raw;
    if (closer === '*/') content = raw.replace(/^\*+(?![*/])/, '');
    if (!closer) {
      const start = line.length > LONGEST_LINE ? undefined : commentStart(line);
      if (!start) {
        previous = undefined;
        // Triple quotes after code open a string, and the ones that end it open no docstring.
        stringCloser = ['"""', "'''"].find((quotes) => line.includes(quotes) && line.split(quotes).length % 2 === 0);
        continue;
      }
      closer = CLOSERS[start.sign];
      if (start.sign !== previous || start.afterCode) {
        block = [];
        blocks.push(block);
      }
      previous = closer || start.afterCode ? undefined : start.sign;
      raw = line.slice(start.at).trim();
      content = raw.slice(start.sign.length).replace(/^[*!]+(?![*/])/, '');
    }
    const end = closer ? content.indexOf(closer) : -1;
    if (end >= 0) closer = undefined;
    block.push({ raw, text: (end >= 0 ? content.slice(0, end) : content).trim() });
  }
  return blocks;
}

function commentStart(line: string): { sign: string; at: number; afterCode: boolean } | undefined {
  const [opening, sign] = OPENER.exec(line) ?? [];
  if (opening && sign) return { sign, at: opening.length - sign.length, afterCode: false };
  if (!/\s(?:\/[/*]|#|--)\s/.test(line)) return undefined;
  const found = [...line.matchAll(STRING_OR_COMMENT)].find((match) => match[1]);
  return found && { sign: found[0], at: found.index, afterCode: true };
}

export function isGenerated(text: string): boolean {
  return GENERATED.test(text.slice(0, 500));
}
