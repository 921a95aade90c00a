import {
  explanation,
  isUndecided,
  masked,
  proseSentences,
  reasonedChoices,
  rivalOf,
  type Statement,
  splitReason,
} from '../../formats/rationale/statements.js';
import { countWords, splitParagraphs, trimClause } from '../../formats/words/sentences.js';

export interface Distilled extends Statement {
  readonly kind: 'correction' | 'choice' | 'dead-end';
}

const FENCE = /^[ \t]*(`{3,}|~{3,})[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))/gm;
// Agents wrap what they add to a person's message in tags such as <system-reminder> and <ide_selection>.
const INJECTED = /<([a-z]+[-_][\w-]+)[^<>]*>[\s\S]*?(?:<\/\1>|$)/g;
const QUOTED = /^(?:[ \t]*>| {4}|\t|\[Request interrupted).*$/gm;

const INTERJECTION =
  /^(?:(?:no+|nope|stop|wait|wrong|not like that|(?:undo|revert)(?: that| it| this)?)\s*(?:[,.!:;–—]|-\s|$)[\s.!]*)+/i;
const PUSHBACK = /^(?:please )?(?:don['’]?t|do not|never(?! ?mind)|stop \w+ing|instead)\b/i;
const DIRECTS =
  /^(?:instead,? )?(?:please |just |let['’]s |(?:we|you) (?:should |must )?)?(?:don['’]?t|do not|never|always|stop \w+ing|use|keep|put|prefer|avoid|store|stick|switch|go with)\b|\b(?:must|instead|rather than|belongs? in)\b/i;
const PERSON_CHOOSES =
  /^(?:[^,]{1,40}, )?(?:please |let['’]s |(?:we|I)(?:['’](?:ll|ve)| will| should)? )?(?:use|prefer|avoid|always|never|don['’]?t|do not|stick with|(?:go|went) with|switch(?:ed)? to|chose|decided)\b|\b(?:must|should (?:always|never))\b/i;
// An agent gives a reason for each small step, so only its outright choices count.
const AGENT_CHOOSES =
  /\b(?:I|we)(?:['’]ve| have)? (?:chose|chosen|decided|opted|went with|settled on|switched (?:from|to))\b/i;
const PASSING =
  /\b(?:for now|right now|yet|this time|today|for the moment|temporarily|never ?mind|worry|bother)\b|\b(?:I|we) (?:don['’]?t|do not) (?:know|think|understand|see|get)\b|\bmust (?:have|be (?:a|some))\b/i;
const ONLY_POINTS =
  /^(?:please )?(?:don['’]?t|do not|never|stop|use|keep)(?: \w+)? (?:that|this|it|those|them|so)(?: one| again| instead| please)*\W*$/i;
const FEWEST_WORDS = 3;

/** The speaker's own prose: without code, quotations, or what the agent's program added. */
export function ownWords(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(INJECTED, '\n\n').replace(FENCE, '\n').replace(QUOTED, '');
}

/** `isReply` says that the agent has spoken or acted: before that there is nothing to correct. */
export function saidByPerson(text: string, isReply: boolean): Distilled[] {
  const correction = isReply ? correctionIn(text) : undefined;
  const rest = correction ? text.replace(correction.decision, '') : text.trim().replace(INTERJECTION, '');
  return [...(correction ? [correction] : []), ...choicesIn(rest, PERSON_CHOOSES)];
}

export function saidByAgent(text: string): Distilled[] {
  return choicesIn(text, AGENT_CHOOSES);
}

function correctionIn(text: string): Distilled | undefined {
  const [opening = ''] = splitParagraphs(text);
  if (!INTERJECTION.test(opening) && !PUSHBACK.test(opening)) return undefined;
  const sentences = proseSentences(opening.replace(INTERJECTION, ''));
  for (const [index, sentence] of sentences.slice(0, 2).entries()) {
    const next = sentences[index + 1];
    const decision = trimClause(sentence.replace(/!+$/, ''));
    const found = splitReason(sentence, next) ?? {
      decision,
      rationale: explanation(next ?? '') ?? '',
      ...rivalOf(decision),
    };
    const directs = !sentence.endsWith('?') && DIRECTS.test(masked(found.decision));
    if (directs && isLasting(found.decision)) return { kind: 'correction', ...found };
  }
  return undefined;
}

function choicesIn(text: string, chooses: RegExp): Distilled[] {
  const isChoice = (decision: string): boolean => chooses.test(masked(decision)) && isLasting(decision);
  return reasonedChoices(text, isChoice).map((found) => ({ kind: 'choice', ...found }));
}

/** It can be understood outside the conversation, and is meant beyond the moment. */
function isLasting(decision: string): boolean {
  const isVague = countWords(decision) < FEWEST_WORDS - Number(/^use /i.test(decision)) || ONLY_POINTS.test(decision);
  return !isVague && !PASSING.test(masked(decision)) && !isUndecided(decision);
}
