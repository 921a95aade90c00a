import { caseFold } from './passages.js';

// Scripts that are written without spaces count letter by letter. The signs keep C++ and C# apart from C.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+(?:\+\+|#(?!\w))?`, 'gu');
const ASCII_WORD = /[a-z0-9]+(?:\+\+|#(?!\w))?/g;

/** The words of a text, without what copying changes: letter case, wrapping, punctuation, comment and Markdown marks. */
export function splitWords(text: string): string[] {
  if (!/[^ -~\s]/.test(text)) return text.toLowerCase().match(ASCII_WORD) ?? [];
  return caseFold(text.normalize('NFKC')).match(WORD) ?? [];
}

/** A form in which one text holds another, word for word, exactly when `includes` says so. Empty without words. */
export function normalizeWording(text: string): string {
  const words = splitWords(text);
  return words.length === 0 ? '' : ` ${words.join(' ')} `;
}
