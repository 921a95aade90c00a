import { TiebreakError } from '../../base/errors.js';
import { findSection, type Heading, type Outline, readOutline } from '../../formats/markdown.js';
import { inlineText } from '../../formats/markdown-text.js';
import { detectLineEnd, oneLine, spliceLines } from '../../formats/text.js';

const TITLE = 'Active Rules';
const BULLET = /^[-*+] +(?=\S)/;
const INDENTED = /^[ \t]+\S/;
const DIVIDER = '<!-- A list directly under this heading would be taken for the rules. -->';

export interface RulesEdit {
  readonly text: string;
  /** The text of bullets, as the file has it. */
  readonly added: readonly string[];
  readonly removed: readonly string[];
}

export interface Rules {
  readonly active: readonly string[];
  /** Every wording that a rule has had. It tells a bullet of ours from a person's note. */
  readonly known: readonly string[];
}

/** A rule on one line. Claude Code would import the file that a bare `@~/path` names. */
export function bulletText(rule: string): string {
  return inlineText(rule).replace(/(`+)[^`]+\1(?!`)|(?<!\S)@(?=[~/.]|\S*\.\.\/)/g, (match, span) =>
    span ? match : '\\@',
  );
}

/**
 * Gives `## Active Rules` one bullet for each rule. Only the list directly under the heading is ours, and any later
 * bullet of the section that words a rule. A person's notes, in the section or outside it, keep their bytes.
 */
export function withRules(before: string, { active, known }: Rules, path: string): RulesEdit {
  const wanted = active.map(bulletText);
  const wordings = new Set([...wanted, ...known.flatMap((rule) => [bulletText(rule), oneLine(rule)])]);
  const listed = (text: string): string[] => [...readSection(text, wordings).bullets.values()];
  const headed = withHeading(before, path);
  const old = listed(headed);
  let text = withBullets(headed, wanted, wordings);
  if (listed(text).length !== wanted.length) {
    const under = readSection(text, wordings).start + 1;
    text = spliceLines(text, under, under, ['', DIVIDER]);
  }
  const [had, has] = [new Set(old), new Set(wanted)];
  return { text, added: wanted.filter((rule) => !had.has(rule)), removed: old.filter((rule) => !has.has(rule)) };
}

function withHeading(text: string, path: string): string {
  const { lines, literal, bodyStart } = readOutline(text);
  const hasHeading = (edited: string): boolean => findSection(readOutline(edited), TITLE) !== undefined;
  if (hasHeading(text)) return text;
  // A fence or comment that is never closed would swallow a heading at the end, so it then goes in front of that.
  for (const at of [lines.length, Math.max(bodyStart, literal.lastIndexOf(false) + 1), bodyStart]) {
    const heading = [...(lines[at - 1]?.trim() ? [''] : []), `## ${TITLE}`, ...(at < lines.length ? [''] : [])];
    const edited = spliceLines(text, at, at, heading);
    if (hasHeading(edited)) return edited;
  }
  throw new TiebreakError('there is no place for a heading in it', { path, remedy: `Add \`## ${TITLE}\` yourself.` });
}

/** The heading's line, and the text of our bullets by line. */
function readSection(text: string, wordings: ReadonlySet<string>): { start: number; bullets: Map<number, string> } {
  const outline = readOutline(text);
  const heading = findSection(outline, TITLE);
  const bullets = new Map<number, string>();
  if (!heading) return { start: 0, bullets };
  const end = findSectionEnd(outline, heading);
  let inFirstList = true;
  for (let index = heading.start + 1; index < end; index++) {
    const line = outline.lines[index] ?? '';
    if (BULLET.test(line) && !outline.literal[index]) {
      const content = line.replace(BULLET, '').trimEnd();
      if (inFirstList || wordings.has(content)) bullets.set(index, content);
    } else if (bullets.size === 0 ? line.trim() !== '' : !INDENTED.test(line)) inFirstList = false;
  }
  return { start: heading.start, bullets };
}

/** A heading of any level starts something of the person's own, and so does an underlined title or a rule. */
function findSectionEnd({ headings, lines }: Outline, { start }: Heading): number {
  const next = headings.find((other) => other.start > start)?.start ?? lines.length;
  const underline = lines.findIndex((line, index) => index > start && /^(=+|---+)\s*$/.test(line));
  return underline === -1 ? next : Math.min(next, underline);
}

/** A bullet that stays is not written again, so a note that is indented under it stays with it. */
function withBullets(text: string, wanted: readonly string[], wordings: ReadonlySet<string>): string {
  const { start, bullets } = readSection(text, wordings);
  const { lines } = readOutline(text);
  const asLines = (rules: readonly string[]): string[] => rules.map((rule) => `- ${rule}`);
  if (bullets.size === 0) {
    if (wanted.length === 0) return text;
    return spliceLines(text, start + 1, start + 1, ['', ...asLines(wanted), ...(lines[start + 1]?.trim() ? [''] : [])]);
  }
  const raw = text.match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g) ?? [];
  const lineEnd = detectLineEnd(text);
  const written = (rules: readonly string[]): string =>
    asLines(rules)
      .map((line) => line + lineEnd)
      .join('');
  let [next, last] = [0, 0];
  for (const [index, rule] of bullets) {
    const place = wanted.indexOf(rule, next);
    raw[index] = place === -1 ? '' : written(wanted.slice(next, place)) + raw[index];
    if (place !== -1) next = place + 1;
    last = index;
  }
  while (INDENTED.test(lines[last + 1] ?? '')) last++;
  const head = raw.slice(0, last + 1).join('');
  const rest = written(wanted.slice(next));
  return head + (rest === '' || /[\r\n]/.test(head.slice(-1)) ? '' : lineEnd) + rest + raw.slice(last + 1).join('');
}
