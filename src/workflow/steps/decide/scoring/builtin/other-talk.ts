// Finds text that might qualify, quote, retract or contradict a choice. It cannot tell what such text means, so it
// accepts only a known shape: the question, a plain description of each option, the marker, and a template's sections.
// Within that shape, words of opinion, doubt or attribution are a second reason to leave the choice to a person.
import { splitLines } from '../../../../../formats/text.js';
import { keywords, shareIn } from '../../../../../formats/words/terms.js';
import {
  authoredText,
  findQuestions,
  getPage,
  type Option,
  type Page,
  readSentences,
  type Sentence,
  type Span,
} from '../../../../../issues/index.js';
import { contentWords } from '../phrases.js';
import type { Subject } from '../scorecard.js';

const SOLUTION_HEADING =
  /^(?:(?:proposed |possible )?(?:solutions?|fix|approach(?:es)?|design|options)|recommendation|.*\?)$/i;
const TEMPLATE_HEADING =
  /^(?:summary|description|problem|context|motivation|use case|(?:current|expected|actual) behaviou?r|steps to reproduce|root cause|acceptance criteria|implementation steps|integration map|files to (?:modify|create|change)|tests|impact|labels|status|codebase research findings|confidence check notes)$/i;
const PLAIN_INTRO =
  /^(?:(?:there are|we have|i see) )?(?:(?:two|three|four|five|\d) )?(?:possible |viable )?(?:options|approaches|ways|alternatives)(?: to do (?:it|this))?[.:]?$|^(?:pick|choose) one[.:]?$/i;
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s/;
const OPTION_NAME =
  /\b(?:options?|approach|alternative|solution|variant|plan) \(?([A-Z]|\d{1,2})\b|(?<=[a-z,] |\()([A-H])\b(?![-/])|^([B-H])\b/gi;
const TAG = /[([]?\b(?:recommended|preferred)\b[)\]]?/i;

const OPINION =
  /\b(?:recommend|prefer|suggest|propos(?!ed solution)|advi[cs]|favou?r|lean(?:s|ing)? to|cho(?:os|se|ice)|decid|decision|pick|vot(?:e|ing)|(?:dis)?agree|object(?:s|ed|ion)\b|reject|veto|overrul|overrid|retract|withdr[ae]w|revers(?:ed|al)|outdated|out of date|obsolete|supersed|disregard|mistake|reconsider|revisit|rethink|second thought|changed? \w+ minds?|sign(?:s|ed)?[- ]?off|approv|tentativ|provisional|placeholder|boilerplate|copied|pasted|quot(?:e|ing)|vendor|consultant|contractor|according to|sa(?:ys|id)\b|wrote\b|ruled? out|off the table|go(?:ing)? with|went with|on hold|tbd\b|strawman|devil|jok(?:e|ing)|kidding|sarcas|scratch that|never mind|forb[ia]d|banned|prohibit|legal\b|(?:the|that|this) (?:tag|marker|former|latter)\b|(?:first|second|third|last|other) (?:one|option|approach)|(?:either|neither|both) (?:option|approach|of)|(?:tag|label|line|text|note|section|options?|everything|anything) (?:above|below)|the (?:above|below)|(?:update|edit|correction|ps|nb|note|warning|caveat)\b[^:.]{0,20}:)|~~|[❌⛔🚫👎✅👍⭐]/iu;
const HEDGE =
  /\b(?:not|never|cannot|nor|but|however|though|although|yet|except|unless|until|if|only|once|when|provided|assuming|subject to|pending|depend(?:s|ing|ent)|maybe|perhaps|probably|might|may|would|could|should|must|ideal(?:ly)?|in theory|on paper|for now|later|instead|rather|actually|really|anyway|no longer|any ?more|was|were|used to|original(?:ly)?|previous(?:ly)?|former(?:ly)?|earlier|old|draft|ignore|avoid|skip|wrong|bad|worse|worst|impossible|infeasible|unacceptable|unavailable|unsupported|deprecated|discontinued|abandoned|dropped|cancell?ed|blocked|dead|fails?|failed|broken|violates?|too|out|against|wait|ask|confirm\w*)\b|n['’]t\b|[?!"“”]|^no\b[.,]/i;
// In another option's description, a drawback is no news, but a voice or praise is.
const VOICE =
  /\b(?:i|we|us|our|my|let['’]s|team|everyone|owner|lead|boss|this (?:one|is|way|option)|(?:do|use|build|take|ship|implement) (?:this|it)|the (?:one|way|plan|answer)|best|better|superior|right|correct|wins?|winner|want\w*|required|mandat\w+|must|should|only|actually|instead|final|selected|go)\b|[?!]/i;

// A description starts with what the option does, has or costs. Any other sentence may be a remark on the choice.
const DOES =
  `add append build cache call change check compute convert copy create define delete archive emit export extend extract
  fetch fit follow generate give handle hold implement import inline install introduce keep leave load log make map match merge mirror move offer
  open page parse pass patch persist poll push put queue read refactor remove rename render replace return reuse rewrite round run save
  send serve set share show sort split start store stream swap touch track update use validate work wrap write buffer`.split(
    /\s+/,
  );
const TRAIT = String.raw`no \w|one|an?|each|every|two|same|simple\w*|small\w*|minimal|low\w*|eas\w+|fast\w*|safe\w*|cheap\w*|quick\w*|less|fewer|written|stored|kept|sent|built in|covered|existing|backwards?|consistent|already|needs no|requires no|the (?:simplest|smallest|safest|existing)|pros?|cons?|risk|effort`;
const DESCRIPTION = new RegExp(
  `^(?:(?:it|this) (?:is |also )?)?(?:(?:${DOES.join('|')})(?:e?s)?\\b|(?:${TRAIT})(?:\\b|(?<=no \\w))|\`)`,
  'i',
);
const DRAWBACK =
  /^(?:(?:it|this) (?:is |would |also )?)?(?:needs?|requires?|breaks?|more|slow\w*|hard\w*|fragile|brittle|risk\w*|complex|large\w*|big\w*|high\w*|heav\w+|new|costs?|expensive|untested)\b/i;
const REPORT =
  /\b(?:will|ha(?:s|ve) been|had|(?:\w+ed|shot|put|took) (?:it|this|that|down|off)|as of|since|after|before|contingent|conditional|provid(?:ed|ing)|as long as|in case|budget|audit|ops|security|finance|management|compliance|no one|nobody|no[- ]go|no good|no way|trap|disaster|non-?starter)\b/i;
const ABOUT_OPTIONS =
  /\b(?:options?|solution|approach(?:es)?|alternatives?|below|following|(?:last|final) (?:word|say|call)|cto|ceo|boss|architect|stale|opposite|turned \w+ down)\b/i;
const REFUSAL = /\b(?:cannot|can['’]t|must not|never|no longer|won['’]t|will not|ha(?:s|ve) no|not allowed)\b/i;

/** Whether a phrase has no word of opinion or doubt. */
export function isPlain(text: string): boolean {
  return !OPINION.test(text) && !HEDGE.test(text) && !REPORT.test(text);
}

/** The lines that belong to a question: its H2, less what belongs to the questions before and after it. */
export function findRegion({ issue, question }: Subject): Span {
  return findRegions(issue.text).get(question.id) ?? { start: 0, end: 0 };
}

/**
 * The first text that may bear on choosing the option `label`, apart from the markers on `markerLines`. For an issue
 * without options, `label` is undefined.
 */
export function findOtherTalk(
  subject: Subject,
  label: string | undefined,
  markerLines: readonly number[],
): string | undefined {
  const { issue, question } = subject;
  const page = getPage(issue.text);
  const regions = findRegions(issue.text);
  const [firstMarker] = markerLines;
  const own = regions.get(question.id) ?? page.sectionAt(firstMarker ?? 0) ?? { start: 0, end: page.lines.length };
  const others = [...regions.values()].filter((region) => region !== own);
  // Each option and each marker starts a paragraph, however the lines run together.
  const cuts = [
    ...question.options.flatMap(({ start, end }) => [start, end]),
    ...markerLines.flatMap((line) => [line, line + 1]),
  ];
  const sentences = [...new Set([0, ...cuts, page.lines.length])]
    .sort((one, other) => one - other)
    .flatMap((end, index, all) => readSentences(page, { start: all[index - 1] ?? 0, end }))
    .filter(({ line }) => !markerLines.includes(line) && !others.some((region) => holds(region, line)));
  const isTalk = (sentence: Sentence): boolean => {
    const { line } = sentence;
    const text = sentence.text.replace(/`[^`]*`/g, (code) => code.replace(/\W/g, '_'));
    const option = question.options.find((option) => holds(option, line));
    const heading = page.headingAt(line);
    if (heading?.start === line && option?.start !== line)
      return !isKnownHeading(text, heading.level, holds(own, line));
    if (page.sectionAt(line)?.text === 'Session Log') return !page.prose[line]?.startsWith('- `/ll:');
    if (option) return line > (firstMarker ?? line) || isOptionTalk(subject, page, option, label, { text, line });
    if (!holds(own, line)) {
      // Below the choice, a template has only lists and a status. A paragraph there may be an afterthought.
      const isAfterthought =
        line > own.start && !LIST_ITEM.test(page.prose[line] ?? '') && !/^open(?:\.?$| \|)/i.test(text);
      return isAfterthought || isBackgroundTalk(subject, label, text, line > own.start);
    }
    const isAbove = line < (question.options[0]?.start ?? firstMarker ?? 0);
    return (
      !isAbove || !(PLAIN_INTRO.test(text) || (label !== undefined && text.endsWith('?') && isNeutralQuestion(text)))
    );
  };
  return sentences.find(isTalk)?.text ?? findHiddenTalk(issue.text, page, own, question.options);
}

function findRegions(text: string): Map<string, Span> {
  const page = getPage(text);
  const questions = findQuestions(text);
  const starts = questions.map(({ start }, index) => {
    const above = questions[index - 1];
    const heading = [page.sectionAt(start), page.headingAt(start - 1)].find(
      (heading) => heading && heading.start < start && heading.start >= (above?.end ?? 0),
    );
    return heading?.start ?? (above ? start : 0);
  });
  return new Map(
    questions.map(({ id, end }, index) => {
      const next = page.headings.find(
        ({ level, start, text }) => level <= 2 && start >= end && !/^recommendation$/i.test(text),
      );
      return [
        id,
        {
          start: starts[index] ?? 0,
          end: Math.min(next?.start ?? page.lines.length, starts[index + 1] ?? page.lines.length),
        },
      ];
    }),
  );
}

function isKnownHeading(text: string, level: number, isOwn: boolean): boolean {
  if (level === 1) return !OPINION.test(text.replace(/\b(?:choose|pick|decide)\b/i, ''));
  if (/^(?:recommendation|session log)$/i.test(text) || TEMPLATE_HEADING.test(text)) return true;
  if (text.endsWith('?')) return isOwn && isNeutralQuestion(text);
  return SOLUTION_HEADING.test(text) ? isOwn : level > 2 && isPlain(text);
}

function isNeutralQuestion(text: string): boolean {
  return isPlain(text.replace(/\b(?:should|must|would|choose|pick)\b|\?$/gi, ''));
}

/** An option is its title, one paragraph, and lists. */
function isOptionTalk(
  subject: Subject,
  page: Page,
  option: Option,
  label: string | undefined,
  sentence: Sentence,
): boolean {
  const { line } = sentence;
  const isChosen = option.label === label;
  const source = page.prose[line] ?? '';
  const isLater = page.prose.slice(option.start + 1, line).some((above) => above.trim() !== '');
  if (/^\s*>/.test(source) || (isLater && !LIST_ITEM.test(source))) return true;
  const text = line === option.start && isChosen ? sentence.text.replace(TAG, '') : sentence.text;
  if (OPINION.test(text) || findLabels(text).some((named) => named !== option.label)) return true;
  const title = text.replace(/^.{0,20}?[:.)—–-]\s*/, '').replace(/[\s.:—–-]+$/, '');
  const isTitle =
    line === option.start && (option.title.includes(title) || title.includes(option.title.replace(TAG, '').trim()));
  if (!isTitle && !DESCRIPTION.test(text) && (isChosen || !DRAWBACK.test(text))) return true;
  if (REPORT.test(text)) return true;
  const others = subject.question.options.filter((other) => other !== option);
  // "No server to run" describes this option. "Redis is gone" speaks of another.
  if (
    others.some((other) => describes(subject, other, text.replace(/\b(?:no|without|than|unlike) (?:\w+ ?){1,3}/gi, '')))
  ) {
    if (line !== option.start) return true;
  }
  return isChosen ? HEDGE.test(text) || /\b(?:i|we|our|my)\b/i.test(text) : VOICE.test(text);
}

/** The rest of the issue may describe the problem and the work, but not weigh an option. */
function isBackgroundTalk(subject: Subject, label: string | undefined, text: string, isBelow: boolean): boolean {
  if (OPINION.test(text) || findLabels(text).length > 0) return true;
  if (ABOUT_OPTIONS.test(text)) return true;
  if (label === undefined) return text.endsWith('?');
  const chosen = subject.question.options.find((option) => option.label === label);
  const topic = new Set(keywords(subject.issue.title));
  const own = contentWords(chosen?.text ?? '').filter((word) => !topic.has(word));
  if (REFUSAL.test(text) && shareIn(own, new Set(keywords(text))) > 0) return true;
  const described = subject.question.options.filter((option) => describes(subject, option, text));
  if (described.length === 0) return false;
  const namesChosen = described.some((option) => option.label === label);
  const isSurvey = !isBelow && namesChosen && described.length > 1;
  return HEDGE.test(text) || /\b(?:no|without)\b/i.test(text) || !(isSurvey || (namesChosen && described.length === 1));
}

function findLabels(text: string): string[] {
  return [...text.matchAll(OPTION_NAME)].flatMap(([, ...groups]) =>
    groups.filter((group) => group && !/[a-z]/.test(group)),
  );
}

/** Whether a text holds a name in an option's title, or half of the words that set that title apart. */
function describes({ issue, question }: Subject, option: Option, text: string): boolean {
  const rivals = question.options.filter((other) => other !== option).map(({ title }) => title);
  const shared = new Set(keywords([issue.title, ...rivals, 'recommended preferred'].join(' ')));
  const apart = (words: string): string[] => contentWords(words).filter((word) => !shared.has(word));
  const said = new Set(keywords(text));
  const names = apart(option.title.match(/`[^`]+`|(?<= )[A-Z]\w+|\b\w+[A-Z]\w*/g)?.join(' ') ?? '');
  return names.some((name) => said.has(name)) || shareIn(apart(option.title), said) >= 0.5;
}

/** Sentences leave out comments, struck-out text and code blocks, where an author may still have had a say. */
function findHiddenTalk(text: string, page: Page, own: Span, options: readonly Option[]): string | undefined {
  const source = splitLines(authoredText(text));
  const records = [...page.callouts, ...page.rationales, ...page.notes];
  const bodyStart = page.lines.findIndex((line) => line !== '');
  return source.find((line, at) => {
    if (at < bodyStart || line.trim() === '' || records.some((record) => holds(record, at))) return false;
    if (line.includes('~~') && page.prose[at] !== '') return true;
    if (line === page.prose[at]) return false;
    const isCodeOfOption = line === page.lines[at] && options.some((option) => holds(option, at));
    return OPINION.test(line) || (holds(own, at) && !isCodeOfOption);
  });
}

function holds({ start, end }: Span, line: number): boolean {
  return start <= line && line < end;
}
