// The gate's reading of `decision_needed`. It goes by lines as well as by parsed YAML, so that no damage to the
// frontmatter can hide a flag.
import type { Diagnostic } from '../base/diagnostics.js';
import { isWithinEdits } from '../base/edit-distance.js';
import { type Line, nextProseLine } from '../formats/markdown-lines.js';
import { type Block, type Head, looksLikeYaml } from './frontmatter.js';
import type { Fields } from './issue.js';

/** A line that is, or may have been meant as, the flag. */
export interface FlagLine {
  readonly index: number;
  readonly key: string;
  /** Without a trailing comment. */
  readonly value: string;
  readonly place: 'frontmatter' | 'malformed' | 'body';
}

const KEY_AND_VALUE = /^([\s>*-]{0,40})["'`]?([^\s:="'`#][^:="'`]{8,29})["'`]?(\s{0,40}[:=：]\s?)(.*)$/s;
const WITHOUT_COLON = /^(\s{0,40})(\S{10,30})(\s+|$)(\w*)\s*$/;
const RULE = /^ {0,3}-{3,}\s*$/;
const KEY_UNDER_RULE = /---[ \t]*[\r\n]\s*(?:["']?[\w.-]+["']?[ \t]*[:=]|# )/g;
const CLEARLY_SET = /^(["']?)(?:true|yes|on)\1$/i;
const PLAIN_FALSE = /^(?:false|False|FALSE)$/;

export const FLAG_KEY = 'decision_needed';

const SPELLINGS = ['decisionneeded', 'decisionrequired', 'needsdecision', 'requiresdecision'];
const MAX_SLIPS = 2;
const verdicts = new Map<string, boolean>();

/** Set unless every flag in sight is a plain `false` in sound frontmatter. Each doubt is a warning. */
export function readFlag(text: string, head: Head, fields: Fields): { set: boolean; doubts: Diagnostic[] } {
  const lines = flagLines(text, head);
  const doubts = lines.flatMap((line) => {
    const doubt = doubtAbout(line, head);
    return doubt ? [warning(doubt, line.index + 1)] : [];
  });
  const saysSet = lines.some(({ value }) => CLEARLY_SET.test(value));
  if (doubts.length === 0 && saysSet && lines.some(({ value }) => PLAIN_FALSE.test(value))) {
    doubts.push(warning(`${FLAG_KEY} is given more than once, with different values`, (lines.at(-1)?.index ?? 0) + 1));
  }
  // YAML has forms that no single line shows: flow maps, escaped keys, a value that goes on below.
  const isUnset = (key: string): boolean => key === FLAG_KEY && PLAIN_FALSE.test(String(fields[key]));
  const hidden = Object.keys(fields).find((key) => isFlagKey(key) && !isUnset(key));
  if (doubts.length === 0 && !saysSet && hidden) doubts.push(warning(`${hidden} is not a plain true or false`));
  return { set: saysSet || doubts.length > 0, doubts };
}

export function flagLines(text: string, head: Head): FlagLine[] {
  return [...(head.opening ? inFrontmatter(head.opening) : []), ...inBody(text, head.last)];
}

function doubtAbout({ key, value, place }: FlagLine, head: Head): string | undefined {
  if (place === 'body') return `${key} stands outside the frontmatter that opens the file`;
  if (key !== FLAG_KEY) return `${key} looks like ${FLAG_KEY}`;
  if (place === 'malformed') return `${key} is not written as a top-level \`key: value\``;
  if (CLEARLY_SET.test(value)) return undefined;
  if (head.damage) return `${key} stands in frontmatter that is ${head.damage.kind}`;
  if (PLAIN_FALSE.test(value)) return undefined;
  return `${key} is ${value === '' ? 'empty' : `\`${value.slice(0, 40)}\``}, not a plain true or false`;
}

function warning(doubt: string, line?: number): Diagnostic {
  const remedy = `Write \`${FLAG_KEY}: true\` or \`${FLAG_KEY}: false\` once, in the frontmatter.`;
  return { line, message: `${doubt}, so the flag counts as set`, remedy };
}

function inFrontmatter({ lines }: Block): FlagLine[] {
  const found: FlagLine[] = [];
  let parent = '';
  for (const line of lines) {
    if (/^\S/.test(line.text)) parent = line.text;
    const flag = asFlagLine(line);
    const isQuoted = flag && parent !== line.text && /^[\w-]+: +[|>][-+\d]*\s*(?:#|$)/.test(parent);
    if (flag && !isQuoted) found.push(flag);
  }
  return found;
}

/** Outside the frontmatter, a flag counts above the first H2, or among keys under a `---`. Prose and code never do. */
function inBody(text: string, after: Line | undefined): FlagLine[] {
  const found: FlagLine[] = [];
  let aboveSections = true;
  let underRule: 'directly' | 'after a gap' | undefined;
  for (let line = nextProseLine(text, after); line; line = nextProseLine(text, line)) {
    const flag = aboveSections || underRule ? asFlagLine(line) : undefined;
    if (flag && /^\s*["']?[\w-]+["']?\s*[:=]/.test(line.text)) {
      const standsAlone = !/^(?: {4}|\t)/.test(line.text) && !/\s/.test(flag.value);
      if (standsAlone || underRule === 'directly') found.push({ ...flag, place: 'body' });
    }
    if (aboveSections && line.text.startsWith('## ')) {
      aboveSections = false;
      KEY_UNDER_RULE.lastIndex = line.end;
      if (!KEY_UNDER_RULE.test(text)) break;
    }
    if (RULE.test(line.text)) underRule = 'directly';
    else if (line.text.trim() === '') underRule &&= 'after a gap';
    else if (underRule && !flag && !looksLikeYaml(line.text)) {
      const isComment = underRule === 'directly' && line.text.startsWith('# ');
      if (!isComment) underRule = undefined;
    }
  }
  return found;
}

function asFlagLine({ text, index }: Line): FlagLine | undefined {
  const match = KEY_AND_VALUE.exec(text) ?? WITHOUT_COLON.exec(text);
  const key = match?.[2]?.trimEnd() ?? '';
  if (!match || !isFlagKey(key)) return undefined;
  const [, indent, , separator = '', rest = ''] = match;
  const isWellFormed = indent === '' && (/:[ \t]$/.test(separator) || (separator.endsWith(':') && rest === ''));
  const value = rest.replace(/(?:^|\s)#.*$/s, '').trim();
  return { index, key, value, place: isWellFormed ? 'frontmatter' : 'malformed' };
}

/** True for `decision_needed` and whatever was probably meant as it: other case, other separators, two slips. */
export function isFlagKey(key: string): boolean {
  if (key.length < 10 || key.length > 30) return false;
  let verdict = verdicts.get(key);
  if (verdict === undefined) {
    const letters = key.normalize('NFKC').toLowerCase().replace(/\P{L}/gu, '');
    verdict = SPELLINGS.some((spelling) => isWithinEdits(MAX_SLIPS, letters, spelling));
    verdicts.set(key, verdict);
  }
  return verdict;
}
