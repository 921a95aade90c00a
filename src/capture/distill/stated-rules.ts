import { BECAUSE } from '../../formats/rationale/statements.js';
import { findQuestions, getPage, type Page, readSentences, type Sentence, type Span } from '../../issues/index.js';
import type { Candidate } from './candidate.js';
import { isDirective, isImperative, standsAlone } from './candidate.js';

const OWN_REASON = new RegExp(`\\b(?:${BECAUSE}|otherwise) .+`, 'i');
const KIND =
  '(?:(?:new|general|standing|project|team|coding|key) )?(?:rules?(?: of thumb)?|conventions?|polic(?:y|ies)|guidelines?|lessons?(?: learn(?:ed|t))?|learnings?|takeaways?|what we learn(?:ed|t))';
const ONWARD =
  '(?:going forward|from now on|from here on|henceforth|(?:in|for) (?:the )?future|(?:for )?next time|as a (?:general )?rule)';
const LABEL = new RegExp(`^${KIND}(?: ${ONWARD})?(?::| [—–-]) (.+)`, 'i');
const HEADING = new RegExp(`^(?:${KIND}(?: ${ONWARD})?|${ONWARD}):?$`, 'i');
// After these, "money is stored as cents" is a rule too. After "Lesson:" it may be a mere finding, and one
// that names code mostly says how that code behaves.
const DECREE = /^(?:(?:\w+ )?(?:rule|convention|policy):|from now on|henceforth)[^`]*$/i;
const OPENS_ONWARD = new RegExp(`^${ONWARD}[,:]? (.+)`, 'i');
const ENDS_ONWARD = new RegExp(`^(.+?),? ${ONWARD}[.!]?$`, 'i');
const ALL_LATER =
  /^(?:(?:all|any|every) (?:new|future)|future) (?:(?!which|that|so )[^,;:—]){1,80}? (?:must|shall)\b(?! (?:still )?pass\b)/i;
const ALWAYS =
  /^(?:[Ww]e (?:must |should )?(?:always|never)|Always|Never|ALWAYS|NEVER) |^[A-Z][^,;:—]{0,60} must (?:always|never) /;

// What stands under these is not the project's word.
const UNSETTLED =
  /\b(?:alternatives?|rejected|open questions?|out of scope|non-goals?|examples?|current behaviou?r|reproduc\w+|session log)\b/i;
const DRAWBACK = /^\W*(?:cons?|trade-?offs?|risks?|downsides?|drawbacks?)\b[^:]{0,20}:/i;
// Under other headings, "always" and "never" specify what the issue's own change is to do.
const CONCLUDING =
  /^(?:summary|description|context|resolution|decisions?|conclusions?|outcome|notes?|prevention|root cause|follow-?ups?)$|\b(?:lessons?|retro(?:spective)?|post-?mortem)\b/i;

const CATEGORIES: readonly (readonly [Candidate['category'], RegExp])[] = [
  ['security', /\b(?:secrets?|credentials?|passwords?|inject\w*|sanitiz\w+|untrusted|permissions?)\b/i],
  ['testing', /\b(?:tests?|fixtures?|mock\w*|assert\w*)\b/i],
  ['performance', /\b(?:cach\w+|latency|memory|slow|performance)\b/i],
  ['style', /\b(?:nam(?:e|es|ing)|format\w*|lint\w*|comments?|docstrings?)\b/i],
  ['architecture', /\b(?:modules?|imports?|layers?|depend\w+|interfaces?|apis?|schemas?|databases?)\b/i],
];

/** The `builtin` host's extraction: sentences that the issue itself sets down as lasting rules, in its own words. */
export function statedRules(text: string, source: string): Candidate[] {
  const page = getPage(text);
  const sentences = readSentences(page, { start: 0, end: page.prose.length });
  const found = sentences.flatMap((sentence, index) => {
    const stated = findStated(page, sentence);
    const isRule = stated && standsAlone(stated.rule) && (isDirective(stated.rule) || DECREE.test(sentence.text));
    return isRule ? [{ ...stated, sentence, next: sentences[index + 1] }] : [];
  });
  const unchosen = found.length > 0 ? unchosenOptions(text) : [];
  return found
    .filter(({ sentence }) => isSettled(page, unchosen, sentence.line))
    .map(({ rule, confidence, sentence, next }) => ({
      rule: rule.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()),
      quote: sentence.text,
      rationale: findReason(sentence, next) ?? `Stated in ${source}`,
      category: CATEGORIES.find(([, words]) => words.test(rule))?.[0] ?? 'other',
      scope: 'global',
      confidence,
    }));
}

function findStated(page: Page, { text, line }: Sentence): Pick<Candidate, 'rule' | 'confidence'> | undefined {
  const declared = (LABEL.exec(text) ?? OPENS_ONWARD.exec(text))?.[1];
  if (declared) return { rule: declared, confidence: 0.9 };
  const heading = page.headingAt(line)?.text.replace(/^\P{L}+|\P{L}+$/gu, '') ?? '';
  if (HEADING.test(heading)) return { rule: text, confidence: 0.9 };
  const before = ENDS_ONWARD.exec(text)?.[1];
  // In "Add a check so that drift fails going forward", what lasts is the effect of a task.
  if (
    before &&
    !/\b(?:so|to (?:ensure|prevent|catch|avoid|keep))\b/.test(before) &&
    (isImperative(before) || /\b(?:must|always|never)\b/.test(before))
  ) {
    return { rule: `${before}.`, confidence: 0.8 };
  }
  if (ALL_LATER.test(text)) return { rule: text, confidence: 0.8 };
  if (!ALWAYS.test(text)) return undefined;
  return { rule: text, confidence: CONCLUDING.test(heading) || !page.sectionAt(line) ? 0.7 : 0.5 };
}

function isSettled(page: Page, unchosen: readonly Span[], line: number): boolean {
  const holds = ({ start, end }: Span): boolean => start <= line && line < end;
  // A heading, a table row, a quotation or a task.
  if (/^\s*(?:[#|>]|[-*+] \[.\])/.test(page.prose[line] ?? '') || unchosen.some(holds)) return false;
  if (DRAWBACK.test(page.prose[line] ?? '')) return false;
  return !page.headings.some((heading) => heading.level > 1 && holds(heading) && UNSETTLED.test(heading.text));
}

function unchosenOptions(text: string): Span[] {
  return findQuestions(text).flatMap(({ options, answered }) =>
    options.filter(({ label }) => label !== answered?.label),
  );
}

function findReason(sentence: Sentence, next: Sentence | undefined): string | undefined {
  const own = OWN_REASON.exec(sentence.text)?.[0];
  const follows = next?.line === sentence.line && /^(?:otherwise|because|reason|why|rationale)\b/i.test(next.text);
  return own ?? (follows ? next.text : undefined);
}
