// Reads the author's own choice. Only the whole-line forms below are markers, and only in an issue that says nothing
// else about the choice: what prose means is for a model or a person to read.
import {
  getPage,
  type Option,
  type Page,
  type Question,
  readSentences,
  shortened,
} from '../../../../../issues/index.js';
import type { Subject } from '../scorecard.js';
import { findOtherTalk, findRegion, VERDICT_HEADING } from './other-talk.js';
import { isPlain, statesMerits } from './plain-words.js';

export interface Marker {
  readonly label: string;
  readonly lines: readonly number[];
  readonly quote: string;
  /** Why it is only a suggestion. */
  readonly doubt?: string;
}

export interface StatedPreference {
  readonly choice: string;
  readonly quote: string;
  readonly line: number;
}

const WORD = '(?:recommended|preferred)';
const TAG = `(?:\\(${WORD}\\)|\\[${WORD}\\])`;
/** `Option A: Redis (recommended)`, `Option A: Redis — preferred` and `Option A (recommended): Redis`. */
const TAGS = [
  new RegExp(` (?:${TAG}|[—–✅⭐-] ${WORD})\\.?$`, 'iu'),
  new RegExp(`(?<=^\\S+ \\S{1,3}) ${TAG}(?=:| [—–-] )`, 'i'),
];
const LEAD = `(?:(?:${WORD}(?: option| approach| solution)?|(?:my |our )?recommendation): |(?:i|we) (?:recommend|prefer) )`;
const LABEL = '(?:option|approach|alternative|solution) \\(?([a-z]|\\d{1,2})\\b\\)?';
const GO_WITH = "(?:(?:we will|we['’]ll|let['’]s) )?go with ";
/** `Recommended: Option B`, `Decision: Option B`, `Go with Option B` and `Option B is recommended`, and what follows. */
const LINES = [
  new RegExp(`^(?:(?:${LEAD}|decision: )(?:${GO_WITH}|use )?|${GO_WITH})${LABEL}(.*)`, 'i'),
  new RegExp(`^${LABEL} is ${WORD}(.*)`, 'i'),
];
/** Under a heading such as Recommendation, the label says it all. */
const LABEL_ALONE = new RegExp(`^(?:use )?${LABEL}(.*)`, 'i');
const IN_WORDS = new RegExp(
  `^${LEAD}(?!option|approach|no\\b|none|that|this|it\\b)([^,;:.()—–?!]{3,200}?)(,? because .*|\\.?)$`,
  'i',
);
const REASON = /^(?:,? (?:because|since|as) |[.:] | [—–-] )(.+)$|^ \((.+)\)\.?$/;

/** The option that the author marks. Undefined when there is no marker, or markers for two options. */
export function findMarker(subject: Subject): Marker | undefined {
  const { issue, question } = subject;
  const page = getPage(issue.text);
  const { prose } = page;
  const region = findRegion(subject);
  const tagged = question.options.flatMap((option) => readTag(option, prose[option.start] ?? ''));
  const stated = prose
    .slice(region.start, region.end)
    .flatMap((_, index) => readStatement(question, page, region.start + index));
  const markers = [...tagged, ...stated];
  const [first] = markers;
  if (!first || markers.some(({ label }) => label !== first.label)) return undefined;
  const doubt =
    markers.find(({ doubt }) => doubt)?.doubt ??
    findOtherTalk(
      subject,
      first.label,
      stated.flatMap(({ lines }) => lines),
    );
  return { ...first, doubt };
}

/** What an issue without options recommends, on the same terms. */
export function statedPreference(subject: Subject): StatedPreference | undefined {
  const page = getPage(subject.issue.text);
  const line = page.prose.findIndex((text) => IN_WORDS.test(withoutEmphasis(text)));
  const [sentence] = readSentences(page, { start: line, end: line + 1 });
  const [, choice, rest = ''] = IN_WORDS.exec(withoutEmphasis(page.prose[line] ?? '')) ?? [];
  if (!sentence || !choice || !isPlain(choice) || /\bor\b/i.test(choice) || !isReason(rest)) return undefined;
  if (findOtherTalk(subject, undefined, [line])) return undefined;
  return { choice: shortened(choice, 200), quote: sentence.text, line };
}

function readTag({ label, start: line }: Option, source: string): Marker[] {
  const quote = withoutEmphasis(source).replace(/^(?:#+|[-+]|\d+[.)]) /, '');
  const tag = TAGS.find((form) => form.test(quote));
  if (tag) return [{ label, lines: [line], quote }];
  return new RegExp(`\\(${WORD}\\b`, 'i').test(quote) ? [{ label, lines: [line], quote, doubt: quote }] : [];
}

function readStatement({ options }: Question, page: Page, line: number): Marker[] {
  const { prose } = page;
  const forms = VERDICT_HEADING.test(page.headingAt(line)?.text ?? '') ? [...LINES, LABEL_ALONE] : LINES;
  const form = forms.find((form) => form.test(withoutEmphasis(prose[line] ?? '')));
  if (!form || options.some(({ start }) => start === line)) return [];
  // A reason may be wrapped, so the marker runs to the end of its paragraph.
  const paragraph = prose.slice(line, Math.max(line + 1, page.blockAt('paragraph', line)?.end ?? 0));
  const quote = paragraph.map(withoutEmphasis).join(' ');
  const [, named = '', rest = ''] = form.exec(quote) ?? [];
  const option = options.find(({ label }) => label === named.toUpperCase());
  if (!option) return [];
  const title = [`: ${option.title}`, ` (${option.title})`, ` — ${option.title}`].find((one) => rest.startsWith(one));
  const isAfterOptions = options.every(({ start }) => start < line);
  const isBare = isAfterOptions && /^\S/.test(prose[line] ?? '') && isReason(rest.slice(title?.length));
  const lines = paragraph.map((_, index) => line + index);
  return [{ label: option.label, lines, quote, doubt: isBare ? undefined : quote }];
}

/** Nothing, or the option's merits after "because", a dash or the like. */
function isReason(rest: string): boolean {
  const reason = REASON.exec(rest)?.slice(1).find(Boolean);
  return /^\.?$/.test(rest) || (reason !== undefined && statesMerits(reason));
}

function withoutEmphasis(line: string): string {
  return line
    .slice(0, 1000)
    .replace(/\*|(?<!\w)_+|_+(?!\w)/g, '')
    .trim();
}
