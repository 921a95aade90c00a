import { stemmer } from 'stemmer';

// Grammar, and the words with which any question about a decision is put. Neither says what it is about.
const EMPTY_WORDS = new Set(
  `a about after again all also am an and any anything are aren as at be because been before being both but by came can cannot
  come could couldn did didn do does doesn doing don done each else ever every for from get gets go goes going got had has
  have having he her here his how i if in instead into is isn it its just let lets ll made make makes may me might more most must
  my need needs never no nor not of off on one only onto or other our out over own per rather re really s same shall she should
  shouldn so some something still such t than that the their them then there these they this those to too up upon us use used uses using
  ve versus very via vs was wasn we went were what when where whether which while who whom whose why will with without won would
  you your behind choose chooses choosing chose chosen decide decided explain happen happens pick picked prefer preferred rationale
  reason reasons tell across actually against already always among between during even exactly keep keeps kept many much now put
  since through under until way within
  anybody anyone either everybody everyone everything few neither nobody nothing several somebody someone`.split(/\s+/),
);

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}';
const stems = new Map<string, string>();
const REMEMBERED_STEMS = 50_000;

export interface Word {
  /** As it was written, in lower case. */
  readonly word: string;
  readonly term: string;
}

const LONG_FORMS = new Map(
  `app:application arg:argument attr:attribute auth:authentication bool:boolean cfg:configuration cmd:command config:configuration
  ctx:context db:database dep:dependency dev:development dir:directory doc:documentation env:environment err:error folder:directory
  func:function impl:implementation init:initialize int:integer js:javascript k8s:kubernetes lib:library max:maximum min:minimum
  msg:message param:parameter perf:performance pkg:package postgres:postgresql prod:production ref:reference repo:repository
  spec:specification str:string temp:temporary tmp:temporary util:utility var:variable`
    .split(/\s+/)
    .map((pair) => pair.split(':') as [string, string]),
);

/** What a text is searched by, in order: its telling words, stemmed. */
export function termsOf(text: string): string[] {
  return wordsOf(text).map(({ term }) => term);
}

/** `retryBudget` and `retry_budget` are two words, and case and accents do not count. */
export function wordsOf(text: string): Word[] {
  return split(text)
    .filter((word) => !EMPTY_WORDS.has(word))
    .map((word) => ({ word, term: stemOf(word) }));
}

/** `GitHub` is also found as `github`, and `re-read` as `reread`: the terms of a text's compounds, written as one word. */
export function compoundsOf(text: string): string[] {
  const compounds = text.match(/\b(?:[A-Za-z]{2,20}-[a-z]{2,20}|[A-Za-z][a-z]{1,20}[A-Z][A-Za-z]{1,20})\b/g) ?? [];
  return compounds.map((compound) => stemOf(compound.replace('-', '').toLowerCase()));
}

function split(text: string): string[] {
  const parted = text.replace(/([a-z]{2})([A-Z])/g, '$1 $2').toLowerCase();
  // Unicode classes take milliseconds to compile, and most text needs none.
  if (!/[\u00c0-\u1fff\u2c00-\uffff]/.test(parted)) return parted.match(/[a-z\d]+/g) ?? [];
  const plain = parted.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  const runs =
    plain.normalize().match(new RegExp(`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\d])+`, 'gu')) ?? [];
  const unspaced = new RegExp(`^[${UNSPACED}]{2}`, 'u');
  return runs.flatMap((run) => (unspaced.test(run) ? pairsOf([...run]) : run));
}

/** A script without spaces is searched by pairs of characters. */
function pairsOf(characters: readonly string[]): string[] {
  return characters.slice(1).map((character, index) => `${characters[index]}${character}`);
}

function stemOf(word: string): string {
  const known = stems.get(word);
  if (known !== undefined) return known;
  if (stems.size >= REMEMBERED_STEMS) stems.clear();
  const usual = usualSpelling(word);
  const stem = /^[a-z]{3,30}$/.test(usual) ? stemmer(usual) : usual;
  stems.set(word, stem);
  return stem;
}

// The short forms that programmers write in a log, and spell out in a question.
/** One spelling for a word in lower case: written out, and American. */
function usualSpelling(word: string): string {
  return (
    LONG_FORMS.get(word) ??
    LONG_FORMS.get(word.replace(/s$/, '')) ??
    word.replace(/(?<=...)is(e[sd]?|ing|ations?)$/, 'iz$1').replace(/(?<=...)our(s|ed|ing|al)?$/, 'or$1')
  );
}
