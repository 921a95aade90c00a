// Finds the option that the author recommends, and those that the author advises against.
import { shareIn } from '../../../../../formats/words/terms.js';
import type { Question } from '../../../../../issues/index.js';
import { contentWords, readClaims } from '../phrases.js';
import { type Mention, mentionsIn, type Remark } from './remarks.js';
import { quoted, type Signal } from './signal.js';

interface Stance {
  readonly label: string;
  readonly isFor: boolean;
  readonly quote: string;
}

const FAVOUR =
  /\b(?:recommend(?:ed|ation|s)?|prefer(?:red|able|ence|s)?|suggest(?:ed|ion)?(?= ?:| option| approach| going| using| we)|lean(?:s|ing)?(?= to| option| approach| ?:| [A-Z]\b)|(?<=\b(?:i|we|team) )favou?r|favou?r(?:ed|ite)|(?:go|going|proceed) with|vote (?:is )?for|(?<=(?:['’]d|would|should|let['’]s) )(?:pick|choose|take|go for)|(?:my|our) (?:pick|choice|vote)|(?:best|better|right) (?:choice|option|fit|approach|call)|way to go|(?:is|seems|looks) best)\b/gi;
const NEGATION = /(?:\b(?:not|never|no|cannot|neither|nor|less|least|without)|n['’]t)\b(?: [\w'’]+){0,3} ?$/i;
const OUTDATED =
  /\b(?:(?:original|previous|initial|earlier|former)(?:ly)?|used to) (?:recommend|prefer)|\((?:superseded|outdated|withdrawn)\b/i;
const HEDGE = /\b(?:if|unless|whether|when|once|should we|might|maybe|perhaps)\b/i;
const AGAINST_BEFORE =
  /\b(?:avoid|reject|rule out|against|(?:do not|don['’]t|never) (?:use|pick|choose|take|do))\W{1,3}$/i;
const AGAINST_AFTER =
  /^(?:\s\([^)]*\))?\W{0,3}(?:is |was |has been )?(?:rejected|ruled out|discouraged|not (?:viable|feasible|an option)|a non-starter|should be avoided|(?:will not|won['’]t|does not|doesn['’]t) work)\b/i;
const LINK_BEFORE =
  /^(?:\s?\([^)]*\))?(?:\W|\b(?:is|it|would be|be|to|towards?|for|with|the|we|that|go|going|use|using|take|start|implement\w*|adopt\w*|option|approach|path|solution|fix|v1|now|here|strongly|still|against)\b)*$/i;
const LINK_AFTER =
  /^(?:\s?\([^)]*\))?(?:\W|\b(?:is|was|remains|seems|looks|would be|the|my|our|one|what|i|we|would|clearly|strongly|still|therefore|not|no longer|less|least|like|probably)\b)*$/i;
const ORDINALS = ['first', 'second', 'third', 'fourth'];

export function recommendationSignals(question: Question, remarks: readonly Remark[]): Signal[] {
  const stances = remarks.flatMap((remark, index) => stancesIn(question, remark, remarks[index - 1]));
  const against = stances.filter(({ isFor }) => !isFor);
  const favoured = new Map(
    stances
      .filter(({ isFor }) => isFor)
      .reverse()
      .map((stance) => [stance.label, stance]),
  );
  const [only] = favoured.values();
  const isClear = only !== undefined && favoured.size === 1 && !against.some(({ label }) => label === only.label);
  return question.options.flatMap(({ label }): Signal[] => {
    const pro = favoured.get(label);
    const con = against.find((stance) => stance.label === label);
    if (pro && isClear) {
      return [
        {
          label,
          points: { consistency: 2, risk: 1 },
          firm: true,
          evidence: `The author recommends it: ${quoted(pro.quote)}`,
        },
      ];
    }
    if (pro)
      return [
        {
          label,
          points: {},
          evidence: `The issue recommends it, but not it alone or throughout: ${quoted(pro.quote)}`,
        },
      ];
    if (con)
      return [
        {
          label,
          points: { consistency: -1, risk: -1 },
          firm: true,
          evidence: `The author advises against it: ${quoted(con.quote)}`,
        },
      ];
    return isClear
      ? [{ label, points: { consistency: -2 }, evidence: `The author recommends Option ${only.label} instead` }]
      : [];
  });
}

function stancesIn(question: Question, remark: Remark, previous: Remark | undefined): Stance[] {
  const text = remark.text.replace(/`[^`]*`/g, (span) => span.replace(/\w/g, '_'));
  if (/\?\W{0,3}$|\b(?:neither|no preference)\b/i.test(text)) return [];
  const mentions = mentionsIn(text, question);
  const stance = (label: string, isFor: boolean): Stance => ({ label, isFor, quote: remark.text });
  const stances = mentions
    .filter(({ start, end }) => AGAINST_BEFORE.test(text.slice(0, start)) || AGAINST_AFTER.test(text.slice(end)))
    .map(({ label }) => stance(label, false));
  for (const cue of text.matchAll(FAVOUR)) {
    const [before, after] = [text.slice(0, cue.index), text.slice(cue.index + cue[0].length)];
    const isConditional =
      HEDGE.test(before.split(/[;:—]/).at(-1) ?? '') || /^[^,;:—(]{0,25}\b(?:if|when)\b/i.test(after);
    const label = isConditional ? undefined : targetOf(question, remark, mentions, { before, after, text });
    const isOutdated = OUTDATED.test(text.slice(Math.max(0, cue.index - 15), cue.index + 30));
    if (isOutdated) break;
    if (label) stances.push(stance(label, !NEGATION.test(before) && !/^\W*(?:against|not)\b/i.test(after)));
  }
  const opensRecommendation = previous && /^(?:\w+ )?recommend\w*(?: \w+)?:?$/i.test(previous.text);
  if (opensRecommendation && stances.length === 0 && !HEDGE.test(text.slice(0, mentions[0]?.start))) {
    const label = mentions[0]?.label ?? (remark.isNear ? describedBy(question, remark.text) : undefined);
    if (label && !NEGATION.test(text.slice(0, mentions[0]?.start ?? 0))) return [stance(label, true)];
  }
  return stances;
}

/** The option that a word of favour is said of. */
function targetOf(
  question: Question,
  remark: Remark,
  mentions: readonly Mention[],
  { before, after, text }: { before: string; after: string; text: string },
): string | undefined {
  const cueEnd = text.length - after.length;
  const next = mentions.find(({ start }) => start >= cueEnd);
  const last = mentions.findLast(({ end }) => end <= before.length);
  const isEither = (mention: Mention): boolean =>
    /^ (?:or|and|\+) (?:option )?\(?[A-Z\d]\b/i.test(text.slice(mention.end));
  if (next && LINK_BEFORE.test(text.slice(cueEnd, next.start)) && !/^[);,]/.test(after))
    return isEither(next) ? undefined : next.label;
  if (last && LINK_AFTER.test(text.slice(last.end, before.length))) return last.label;
  const isTag = /(?:^|[([,;:—–-]|\b(?:not|this (?:one |option |approach )?is(?: the| my| our)?))\s*$/i.test(before);
  if (
    remark.within &&
    isTag &&
    /^(?: option| approach)?\s*(?:$|: yes\b|[)\],;.—–|-]|for\b|by\b|because\b)/i.test(after)
  )
    return remark.within.label;
  if (remark.within && /^ this(?: one| option| approach)?\b(?! \w+ )/i.test(after)) return remark.within.label;
  if (!remark.isNear && !/^\W*(?:my |our )?$/i.test(before)) return undefined;
  // The last option's text may run on into the author's conclusion.
  const isConclusion = remark.within === question.options.at(-1) && /^(?:i|we)\b/i.test(before);
  if (remark.within && !isConclusion) return undefined;
  const ordinal = /^\W*the (\w+) (?:option|approach|one)\b/i.exec(after)?.[1]?.toLowerCase();
  if (ordinal) return question.options[ORDINALS.indexOf(ordinal)]?.label;
  const said = /\b(?:is|are)(?: not| the| my| our)* $/i.test(before) ? before : remark.text.slice(cueEnd);
  return describedBy(question, said);
}

/** The one option whose title a phrase repeats, as in "we prefer SQLite". */
function describedBy({ options }: Question, phrase: string): string | undefined {
  const [head = ''] = phrase
    .replace(/^\W+/, '')
    .split(/[;,—–(]|\b(?:over|because|since|rather than|instead of|not)\b/i);
  const said = contentWords(head).slice(0, 6);
  const fitting = options.filter((option) => {
    const others = new Set(
      options.filter((other) => other !== option).flatMap((other) => [...readClaims(other).title]),
    );
    const own = [...readClaims(option).title].filter((word) => !others.has(word));
    return shareIn(own, new Set(said)) >= 0.5 || shareIn(said, new Set(own)) >= 0.5;
  });
  return fitting.length === 1 ? fitting[0]?.label : undefined;
}
