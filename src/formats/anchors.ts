import { sha256 } from '../base/hash.js';
import { type Passage, passageHash, splitPassages } from './passages.js';
import { normalizeWording } from './quotes.js';

/** Where a passage stands. It has no line, so edits around the passage leave it whole. */
export interface Anchor {
  readonly path: string;
  readonly headings: readonly string[];
  readonly hash: string;
}

export function toAnchor(path: string, { text, headings }: Pick<Passage, 'text' | 'headings'>): Anchor {
  return { path, headings, hash: passageHash(text) };
}

/** The id that Switchplinth gives evidence when it first finds it. */
export function anchorId({ path, headings, hash }: Anchor): string {
  return `evidence-${sha256(`${path}\n${headings.join('/')}\n${hash}`).slice(0, 16)}`;
}

/** A heading path as an evidence row holds it. */
export function headingText(headings: readonly string[]): string {
  return headings.join(' > ');
}

/** What is kept of a passage in order to find it again. */
export interface Sought {
  readonly hash?: string;
  readonly quote?: string;
}

/** Indexes a Markdown text once, and then gives the passages that have a hash, else those that hold a quote. */
export function passageFinder(text: string): (sought: Sought) => Passage[] {
  const passages = splitPassages(text, 1).map((passage) => ({
    passage,
    hash: passageHash(passage.text),
    wording: normalizeWording(passage.text),
  }));
  return ({ hash, quote = '' }) => {
    const same = passages.filter((other) => other.hash === hash);
    const wording = normalizeWording(quote);
    const found =
      same.length > 0 || wording === '' ? same : passages.filter((other) => other.wording.includes(wording));
    return found.map(({ passage }) => passage);
  };
}
