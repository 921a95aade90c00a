import type { Passage } from '../../formats/passages.js';
import { nameInTitle, takenUpIn } from './changes.js';
import { leadingName, properIn } from './names.js';
import { sentencesIn, spokenPassages } from './prose.js';
import { isUnsure, STATEMENT_CUE, type Statement, statementsIn } from './statements.js';

/** What one passage says of the architecture as it is. */
export interface Finding {
  readonly passage: Passage;
  readonly names: readonly { readonly name: string; readonly kind?: string; readonly aliases?: readonly string[] }[];
  readonly statements: readonly Statement[];
}

const ALTERNATIVE = /^(?:(?:considered|rejected|other) )?alternatives?\b|^considered\b/i;
const NOT_SO =
  /\b(?:alternatives?|options?|considered|rejected|pros|cons|examples?|questions?|future|roadmap|non-goals?|out of scope|history|changelog|risks?)\b/i;
const WE_CHOOSE = /^we\b/i;
const CUE = new RegExp(`${STATEMENT_CUE.source}|\\b[Ww]e `);

/** The names and statements of a Markdown text, outside the sections that weigh, suppose or look back. */
export function findingsIn(text: string): Finding[] {
  if (!CUE.test(text)) return [];
  const isProper = properIn(text);
  return spokenPassages(text)
    .filter((passage) => CUE.test(passage.text) && isAsItIs(passage))
    .flatMap((passage) => {
      const sentences = sentencesIn(passage.text);
      const statements = sentences.flatMap((sentence) => statementsIn(sentence, isProper));
      const names = sentences
        .filter((sentence) => WE_CHOOSE.test(sentence) && !isUnsure(sentence.split(' because ')[0] ?? ''))
        .flatMap((sentence) => takenUpIn(sentence) ?? [])
        .map(({ name }) => ({ name }));
      return statements.length + names.length > 0 ? { passage, names, statements } : [];
    });
}

/** The things that a text's sections of alternatives name: in a heading below one, or at the start of an item. */
export function alternativesIn(text: string): string[] {
  const isProper = properIn(text);
  const names = spokenPassages(text).flatMap(({ text, headings }) => {
    const at = headings.findIndex((heading) => ALTERNATIVE.test(heading));
    if (at === -1) return [];
    const title = (headings[at + 1] ?? headings[at] ?? '').replace(/^[^:]*:\s*|^\d+[.)] /, '');
    const titled = ALTERNATIVE.test(title) ? undefined : nameInTitle(title, isProper);
    if (titled) return [titled];
    if (headings.length > at + 1) return [];
    return text.split(/\n(?=[-*+] )/).flatMap((item) => {
      const [first = ''] = sentencesIn(item);
      const subject = leadingName(first, isProper);
      const isWeighed = subject && /^ (?:would|was (?:rejected|considered|ruled out))\b/.test(subject.rest);
      return (isWeighed ? subject.name : nameInTitle(first, isProper)) ?? [];
    });
  });
  return [...new Set(names)];
}

/** The title is left out: "Options for caching" may well record a choice. */
export function isAsItIs({ headings }: Passage): boolean {
  return !headings.slice(headings.length > 1 ? 1 : 0).some((heading) => NOT_SO.test(heading));
}
