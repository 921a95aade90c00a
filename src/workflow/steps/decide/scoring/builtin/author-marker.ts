// Reads the author's own choice. Only the whole-line forms below are markers, and only in an issue that says nothing
// else about the choice: what prose means is for a model or a person to read.
import { getPage, type Option, type Question, readSentences, shortened } from '../../../../../issues/index.js';
import type { Subject } from '../scorecard.js';
import { findOtherTalk, findRegion, isPlain } from './other-talk.js';

export interface Marker {
  readonly label: string;
  readonly line: number;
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
  new RegExp(` (?:${TAG}|[—–-] ${WORD})\\.?$`, 'i'),
  new RegExp(`(?<=^\\S+ \\S{1,3}) ${TAG}(?=:| [—–-] )`, 'i'),
];
const LEAD = `(?:(?:${WORD}(?: option| approach| solution)?|(?:my |our )?recommendation): |(?:i|we) (?:recommend|prefer) )`;
const LABEL = '(?:option|approach|alternative|solution) \\(?([a-z]|\\d{1,2})\\b\\)?';
/** `Recommended: Option B`, `We recommend Option B` and `Option B is recommended`, each with what follows it. */
const LINES = [new RegExp(`^${LEAD}${LABEL}(.*)`, 'i'), new RegExp(`^${LABEL} is ${WORD}(.*)`, 'i')];
const IN_WORDS = new RegExp(
  `^${LEAD}(?!option|approach|no\\b|none|that|this|it\\b)([^,;:.()—–?!]{3,200}?)(,? because .*|\\.?)$`,
  'i',
);
const BECAUSE = /^,? because ([^,;:.()—–?!]+)\.?$/;

/** The option that the author marks. Undefined when there is no marker, or markers for two options. */
export function findMarker(subject: Subject): Marker | undefined {
  const { issue, question } = subject;
  const { prose } = getPage(issue.text);
  const region = findRegion(subject);
  const tagged = question.options.flatMap((option) => readTag(option, prose[option.start] ?? ''));
  const stated = prose
    .slice(region.start, region.end)
    .flatMap((_, index) => readStatement(question, prose, region.start + index));
  const markers = [...tagged, ...stated];
  const [first] = markers;
  if (!first || markers.some(({ label }) => label !== first.label)) return undefined;
  const doubt =
    markers.find(({ doubt }) => doubt)?.doubt ??
    findOtherTalk(
      subject,
      first.label,
      stated.map(({ line }) => line),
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
  if (tag) return [{ label, line, quote }];
  return new RegExp(`\\(${WORD}\\b`, 'i').test(quote) ? [{ label, line, quote, doubt: quote }] : [];
}

function readStatement({ options }: Question, prose: readonly string[], line: number): Marker[] {
  const quote = withoutEmphasis(prose[line] ?? '');
  const [, named = '', rest = ''] = LINES.map((form) => form.exec(quote)).find(Boolean) ?? [];
  const option = options.find(({ label }) => label === named.toUpperCase());
  if (!option) return [];
  const isTitle = [`: ${option.title}`, ` (${option.title})`, ` — ${option.title}`].includes(rest.replace(/\.$/, ''));
  const isAfterOptions = options.every(({ start }) => start < line);
  const isBare = isAfterOptions && /^\S/.test(prose[line] ?? '') && (isTitle || isReason(rest));
  return [{ label: option.label, line, quote, doubt: isBare ? undefined : quote }];
}

/** Nothing, or one plain clause after "because". */
function isReason(rest: string): boolean {
  const reason = BECAUSE.exec(rest)?.[1];
  return /^\.?$/.test(rest) || (reason !== undefined && isPlain(reason));
}

function withoutEmphasis(line: string): string {
  return line
    .slice(0, 1000)
    .replace(/\*|(?<!\w)_+|_+(?!\w)/g, '')
    .trim();
}
