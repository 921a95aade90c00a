import { type IsProper, leadingName, listedNames } from './names.js';

export interface Statement {
  readonly subject: string;
  readonly predicate: string;
  readonly object: string;
}

// What is sent or stored: a few words, none of which opens another clause.
const THING = String.raw`(?:(?!(?:and|or|that|which|to|in|from|when|no|nothing) )[\w'\x60-]+ ){0,4}?`;
const VERBS = Object.entries({
  publishes_to: `(?:publish(?:es)?|emits?|produces?|enqueues?) ${THING}(?:to|on|onto|into)`,
  stores_in: `(?:stores?|keeps?|persists?|saves?|caches?) ${THING}(?:in|into|to)|writes? ${THING}(?:to|into)`,
  calls: 'calls?(?: out to| into)?|invokes?|quer(?:y|ies)',
  depends_on: `depends? on|rel(?:y|ies) on|runs? on|(?:is|are) (?:built on(?: top of)?|backed by)|subscribes? to|(?:consumes?|reads?|fetch(?:es)?) ${THING}from`,
  communicates_with: `(?:talks?|connects?) to|(?:communicates?|integrates?) with|(?:sends?|forwards?) ${THING}to`,
  implements: 'implements?',
  uses: 'uses?',
}).map(([predicate, verb]) => ({ predicate, verb: new RegExp(`^(?:${verb}) `) }));
const ANY_VERB = new RegExp(VERBS.map(({ verb }) => verb.source.slice(1)).join('|'));

/** A quick test that every text with a statement passes. */
export const STATEMENT_CUE =
  /\b(?:publish|emit|produce|enqueue|store|keep|persist|save|cache|write|call|invoke|quer|depend|rel[yi]|run|built|backed|subscribe|consume|read|fetch|talk|connect|communicate|integrate|send|forward|implement|use)/;

const CLAUSE = /(?:,? (?:and|but|while)|[;:,]| [—–-]) /g;
const OPENER = /^(?:currently|today|now|internally|also|then|in production),? /i;
const HELPER = /^(?:(?:will|also|now|then|still|only|already|currently|directly|always) )*/;
// In "Consumers call X", the subject is a class of things.
const SINGULAR = /^ (?:(?:also|now|then|still|only|already|currently|directly|always) )*(?:will|[a-z]+s) /;
const UNSURE =
  /\b(?:if|unless|whether|suppose|imagine|assum\w+|example|e\.g|previously|formerly|originally|until|might|could|maybe|perhaps|bad, because|good, because)\b/i;

/** Whether a sentence asks, supposes or looks back, and so does not say how things are. */
export function isUnsure(sentence: string): boolean {
  return sentence.endsWith('?') || UNSURE.test(sentence);
}

/** What a sentence says that one named thing does with another. The subject must open its clause. */
export function statementsIn(sentence: string, isProper: IsProper): Statement[] {
  if (!ANY_VERB.test(sentence) || isUnsure(sentence)) return [];
  const found: Statement[] = [];
  let subject: string | undefined;
  for (const { clause, joint } of clausesOf(sentence)) {
    const opened = clause.replace(OPENER, '');
    // After a bare comma, a name may be the end of a list or an aside.
    const mayOpen = joint !== ', ' || !/\p{Lu}/u.test(sentence.slice(1, -clause.length));
    const named = mayOpen ? leadingName(opened, /and|but|while/.test(joint) ? undefined : isProper) : undefined;
    const own = named && SINGULAR.test(named.rest) ? predicatesOf(named.name, named.rest.slice(1), found) : undefined;
    const carried = subject && /and|^, $/.test(joint) && !own ? predicatesOf(subject, opened, found) : undefined;
    if (own) subject = named?.name;
    else if (!carried && !found.some(({ object }) => object === named?.name)) subject = undefined;
    found.push(...(own ?? carried ?? []));
  }
  return found.filter(({ subject, object }) => subject.toLowerCase() !== object.toLowerCase());
}

/** Each runs to the end of the sentence, so that a list of objects stays whole. */
function clausesOf(sentence: string): { clause: string; joint: string }[] {
  const later = Array.from(sentence.matchAll(CLAUSE), ({ 0: joint, index }) => ({
    clause: sentence.slice(index + joint.length),
    joint,
  }));
  return [{ clause: sentence, joint: '' }, ...later];
}

/** Undefined when the text opens with none of the verbs. */
function predicatesOf(subject: string, text: string, earlier: readonly Statement[]): Statement[] | undefined {
  const phrase = text.replace(HELPER, '');
  const channel = earlier.findLast(({ predicate }) => predicate === 'publishes_to')?.object;
  if (channel && /^(?:consumes?|reads?) them\b/.test(phrase))
    return [{ subject, predicate: 'depends_on', object: channel }];
  for (const { predicate, verb } of VERBS) {
    const match = verb.exec(phrase);
    if (match) return listedNames(phrase.slice(match[0].length)).map((object) => ({ subject, predicate, object }));
  }
  return undefined;
}
