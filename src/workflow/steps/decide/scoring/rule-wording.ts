// Reads what a rule forbids or demands from its words alone, and so only where the words are plain.

import { type Entry, summarizeEntry } from '../../../../decisions/index.js';
import { keywords, shareIn } from '../../../../formats/words/terms.js';
import type { Option } from '../../../../issues/index.js';
import { affirmedBy, affirmedClauses, plainSentences } from '../../../../issues/index.js';
import { contentWords, findNames, readClaims } from './phrases.js';
import { type Subject, toSearchText } from './scorecard.js';

const BAN =
  /(?:\b(?:never|(?:do|does|must|shall|should|may|will) not|(?:do|must|should|can|wo)n['’]t|cannot|avoid|forbid|prohibit|ban|instead of|rather than)|(?:^|[,:] |\b(?:and|add|use|have) )no|, not) (.+)/i;
const BANNED_SUBJECT =
  /^(.+?) (?:(?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|disallowed|off[- ]limits|(?:not|never) (?:allowed|permitted|to be used))|(?:must|may|shall|should) (?:not|never) be (?:used|added|introduced|imported|called))\b/i;
const DEMAND = /\b(?:uses?|go(?:es)? through|(?:stored|kept|written|lives?) in)\s((?:\S+\s?){1,4})/i;
const REASON =
  /\s(?:because|since|unless|except|without|so that|as (?:it|they|we)|to (?:avoid|keep|prevent))\s.*|[(:].*|, (?:use|prefer|always|keep)\b.*/i;
// The commonest ban of all, and one that an option seldom breaks in the rule's own words.
const ANY_DEPENDENCY =
  /^(?:(?:add|introduce|any|an?|new|extra|external|runtime|third-party) )*(?:dependenc|librar|package)\w*\s*$/i;
const ADDS_DEPENDENCY =
  /\b(?:add|adds|adding|install\w*|introduc\w+|pull\w* in|new|third-party|external)\s(?:\S+\s){0,4}(?:dependency|dependencies|library|package)\b|\b(?:npm|pip) install\b|\bnpm package\b/i;
const DEPENDENCY_WORDS = new Set(keywords('dependency library package'));
const SCOPE = /\s(?:for|in|inside|within|from|when|as|on|at|outside)\s/i;

/** True when an option does what the rule forbids, or passes over what it demands where another option takes it up. */
export function breaksWording(rule: Entry, option: Option, subject: Subject): boolean {
  return splitRule(rule).some(
    (part) => findBans(part).some((ban) => does(option, ban, subject)) || shunsDemand(part, option, subject),
  );
}

/** True when an option's title takes up a product or symbol that the rule asks for. */
export function followsWording(rule: Entry, option: Option): boolean {
  return splitRule(rule).some((part) =>
    findDemands(part).some((name) => shareIn(name, readClaims(option).title) === 1),
  );
}

export function addsDependency(option: Option): boolean {
  return affirmedBy(option).some((clause) => ADDS_DEPENDENCY.test(clause));
}

function splitRule(rule: Entry): string[] {
  return plainSentences(summarizeEntry(rule)).flatMap((sentence) => sentence.replace(/\.$/, '').split(/; | [—–] /));
}

function findBans(part: string): string[] {
  const phrase = (BANNED_SUBJECT.exec(part) ?? BAN.exec(part))?.[1]?.replace(/\(\)/g, '').replace(REASON, '');
  // "Never before X" bans a time or place for something that the phrase does not name.
  if (!phrase || /^(?:before|after|in|on|at|when)\b/i.test(phrase)) return [];
  const at = SCOPE.exec(phrase)?.index ?? phrase.length;
  const either = /,? n?or |, /;
  const scopes = phrase.slice(at).split(either);
  return phrase
    .slice(0, at)
    .split(either)
    .flatMap((thing) => scopes.map((scope) => `${thing} ${scope}`));
}

function does(option: Option, ban: string, subject: Subject): boolean {
  const { issue, question } = subject;
  if (ANY_DEPENDENCY.test(ban)) return addsDependency(option);
  const { words, clauses } = readClaims(option);
  const names = findNames(ban);
  const wanted = contentWords(ban);
  if (names.length > 0) {
    const rest = wanted.filter((word) => !names.flat().includes(word) && !DEPENDENCY_WORDS.has(word));
    return names.every((name) => clauses.some((clause) => shareIn(name, clause) === 1)) && isInScope(rest, subject);
  }
  // What the issue is about goes without saying in each option; the rest the option must say itself.
  const topic = new Set(keywords(`${issue.title} ${question.text}`));
  const own = wanted.filter((word) => !topic.has(word));
  if (own.length === 0) return shareIn(wanted, words) === 1;
  const [thing = ''] = ban.split(SCOPE);
  const isSaid = (part: readonly string[]): boolean => clauses.some((clause) => shareIn(part, clause) >= 0.66);
  return isSaid(own) && contentWords(thing).some((word) => words.has(word) || topic.has(word));
}

function findDemands(part: string): string[][] {
  if (BANNED_SUBJECT.test(part)) return [];
  return findNames(DEMAND.exec(affirmedClauses(part).join(' '))?.[1] ?? '');
}

function shunsDemand(part: string, option: Option, subject: Subject): boolean {
  const { question } = subject;
  const names = findDemands(part);
  const takesUp = (words: ReadonlySet<string>): boolean => names.some((name) => shareIn(name, words) === 1);
  if (takesUp(readClaims(option).words) || !question.options.some((other) => takesUp(readClaims(other).title)))
    return false;
  const scope = contentWords(part).filter((word) => !names.flat().includes(word));
  return isInScope(scope, subject);
}

/** Whether the rest of a rule's words are about this issue. A long issue holds some word of any long rule. */
function isInScope(words: readonly string[], { issue, question }: Subject): boolean {
  if (words.length <= 2) return words.length === 0 || shareIn(words, new Set(keywords(issue.text))) > 0;
  return shareIn(words, new Set(keywords(`${issue.title} ${toSearchText(question)}`))) >= 1 / 3;
}
