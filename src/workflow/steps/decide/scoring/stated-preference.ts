import { getPage, readSentences, shortened } from '../../../../issues/index.js';

export interface StatedPreference {
  /** What the author prefers. */
  readonly choice: string;
  /** The whole sentence that says so. */
  readonly quote: string;
  /** The first line of its paragraph, from 0. */
  readonly line: number;
  /** The heading of the H2 that holds it; empty when there is none. */
  readonly section: string;
}

const PREFERENCES = [
  /^(?:(?:my|our) )?(?:recommend(?:ed|ation)|prefer(?:red|ence))(?: (?:approach|solution|fix|option))?\s?[:—–] ?(.+)/i,
  /^(?:the|my|our) (?:recommend(?:ed|ation)|prefer(?:red|ence))(?: (?:approach|solution|fix|option|way))? is (?:to )?(.+)/i,
  /(?:^|[,;:—] |\bbut )(?:i|we)(?: would|['’]d)?(?: strongly| clearly)? (?:recommend|prefer|favou?r) (?:to |that )?(.+)/i,
  /^(?:let['’]s|we(?: will|['’]ll| should)) go with (.+)/i,
  /^(.{1,60}?) is (?:clearly |strongly )?(?:the )?(?:recommended|preferred)\b/i,
];
const DOUBT =
  /\?|\b(?:if|unless|whether|either|maybe|perhaps|might|probably|depend(?:s|ing)|tbd|todo|undecided|unclear|unsure|neither|pending)\b/i;
const NO_CHOICE =
  /^(?:not|no|none|nothing|against|n\/a|which|what|it|this|that)\b|\bor\b|^(?:option|approach) \w{1,2}\W*$/i;
// Elsewhere a preference is about some detail, not about what the issue asks.
const ON_TOPIC =
  /^(?:$|proposed|solution|approach|design$|decision|(?:open )?questions?|recommendation$|summary|description|context|notes$)/i;

/** The one thing that an issue without options plainly says it prefers. Two preferences, a condition or a doubt give none. */
export function statedPreference(text: string): StatedPreference | undefined {
  const page = getPage(text);
  const sentences = readSentences(page, { start: 0, end: page.lines.length });
  // One preference cannot answer several questions.
  if (sentences.filter(({ text }) => text.endsWith('?')).length > 1) return undefined;
  const found = sentences.flatMap(({ text: quote, line }) => {
    const section = page.sectionAt(line)?.text ?? '';
    const choice = PREFERENCES.map((pattern) => pattern.exec(quote)?.[1]).find(Boolean);
    return choice && ON_TOPIC.test(section) && !quote.startsWith('|')
      ? [{ choice: choice.replace(/\.$/, ''), quote, line, section }]
      : [];
  });
  const [first] = found;
  if (!first || found.some(({ choice }) => choice.toLowerCase() !== first.choice.toLowerCase())) return undefined;
  const [head = ''] = first.choice.split(/,? (?:because|since) |[;—]/);
  return DOUBT.test(first.quote) || NO_CHOICE.test(head)
    ? undefined
    : { ...first, choice: shortened(head.trim(), 200) };
}
