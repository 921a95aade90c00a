// The words by which `builtin` tells a plain description or reason from a remark that might qualify a choice.

export const OPINION =
  /\b(?:recommend|prefer|suggest|propos(?!ed solution)|advi[cs]|favou?r|lean(?:s|ing)? to|cho(?:os|se|ice)|decid|decision|pick|vot(?:e|ing)|(?:dis)?agree|object(?:s|ed|ion)\b|reject|veto|overrul|overrid|retract|withdr[ae]w|revers(?:ed|al)|outdated|out of date|obsolete|supersed|disregard|mistake|reconsider|revisit|rethink|second thought|changed? \w+ minds?|sign(?:s|ed)?[- ]?off|approv|tentativ|provisional|placeholder|boilerplate|copied|pasted|quot(?:e|ing)|vendor|consultant|contractor|according to|sa(?:ys|id)\b|wrote\b|ruled? out|off the table|go(?:ing)? with|went with|on hold|tbd\b|strawman|devil|jok(?:e|ing)|kidding|sarcas|scratch that|never mind|forb[ia]d|banned|prohibit|legal\b|(?:the|that|this) (?:tag|marker|former|latter)\b|(?:first|second|third|last|other) (?:one|option|approach)|(?:either|neither|both) (?:option|approach|of)|(?:tag|label|line|text|note|section|options?|everything|anything) (?:above|below)|the (?:above|below)|(?:update|edit|correction|ps|nb|note|warning|caveat)\b[^:.]{0,20}:)|~~|[❌⛔🚫👎✅👍⭐]/iu;
export const HEDGE =
  /\b(?:not|never|cannot|nor|but|however|though|although|yet|except|unless|until|if|only|once|when|provided|assuming|subject to|pending|depend(?:s|ing|ent)|maybe|perhaps|probably|might|may|would|could|should|must|ideal(?:ly)?|in theory|on paper|for now|later|instead|rather|actually|really|anyway|no longer|any ?more|was|were|used to|original(?:ly)?|previous(?:ly)?|former(?:ly)?|earlier|old|draft|ignore|avoid|skip|wrong|bad|worse|worst|impossible|infeasible|unacceptable|unavailable|unsupported|deprecated|discontinued|abandoned|dropped|cancell?ed|blocked|dead|fails?|failed|broken|violates?|too|out|against|wait|ask|confirm\w*)\b|n['’]t\b|[?!"“”]|^no\b[.,]/i;
// In another option's description, a drawback is no news, but a voice or praise is.
export const VOICE =
  /\b(?:i|we|us|our|my|let['’]s|team|everyone|owner|lead|boss|this (?:one|is|way|option)|(?:do|use|build|take|ship|implement) (?:this|it)|the (?:one|way|plan|answer)|best|better|superior|right|correct|wins?|winner|want\w*|required|mandat\w+|must|should|only|actually|instead|final|selected|go)\b|[?!]/i;

// A description starts with what the option does, has or costs. Any other sentence may be a remark on the choice.
const DOES =
  `add append build cache call change check compute convert copy create define delete archive emit export extend extract
  fetch fit follow generate give handle hold implement import inline install introduce keep leave load log make map match merge mirror move offer
  open page parse pass patch persist poll push put queue read refactor remove rename render replace return reuse rewrite round run save
  send serve set share show sort split start store stream swap touch track update use validate work wrap write buffer`.split(
    /\s+/,
  );
const IN_PLACE = 'already (?:there|in|an?|part|used|installed|running|available|supported|deployed|tested|exists)\\b';
const TRAIT = String.raw`no \w|one|an?|each|every|two|same|simple\w*|small\w*|minimal|low\w*|eas\w+|fast\w*|safe\w*|cheap\w*|quick\w*|less|fewer|written|stored|kept|sent|built in|covered|existing|backwards?|consistent|${IN_PLACE}|needs no|requires no|the (?:simplest|smallest|safest|existing)|pros?|cons?|risk|effort`;
// "Rows move to a second table", "The files are removed".
const HAPPENS = String.raw`^(?:the |all )?[a-z]{2,}s (?:move|live|stay|are (?:kept|stored|saved|written|read|sent|moved|removed|deleted|archived|cached|loaded|streamed))\b`;
export const DESCRIPTION = new RegExp(
  `^(?:(?:it|this) (?:is |also )?)?(?:(?:${DOES.join('|')})(?:e?s)?\\b|(?:${TRAIT})(?:\\b|(?<=no \\w))|\`)|${HAPPENS}`,
  'i',
);
export const DRAWBACK =
  /^(?:(?:it|this) (?:is |would |also )?)?(?:needs?|requires?|breaks?|more|slow\w*|hard\w*|fragile|brittle|risk\w*|complex|large\w*|big\w*|high\w*|heav\w+|new|costs?|expensive|untested)\b/i;
export const REPORT =
  /\b(?:will|ha(?:s|ve) been|had|(?:\w+ed|shot|put|took) (?:it|this|that|down|off)|as of|since|after|before|contingent|conditional|provid(?:ed|ing)|as long as|in case|budget|audit|ops|security|finance|management|compliance|no one|nobody|no[- ]go|no good|no way|trap|disaster|non-?starter)\b/i;
export const ABOUT_OPTIONS =
  /\b(?:options?|solution|approach(?:es)?|alternatives?|below|following|(?:last|final) (?:word|say|call)|cto|ceo|boss|architect|stale|opposite|turned \w+ down)\b/i;
export const REFUSAL = /\b(?:cannot|can['’]t|must not|never|no longer|won['’]t|will not|ha(?:s|ve) no|not allowed)\b/i;

/** Whether a phrase has no word of opinion or doubt. */
export function isPlain(text: string): boolean {
  return !OPINION.test(text) && !HEDGE.test(text) && !REPORT.test(text);
}

// A reason states a merit. Nothing else passes, since "because the sales rep keeps pushing it" is no endorsement.
const GOOD = String.raw`simple\w*|small\w*|minimal|eas(?:y|ier|iest)|fast\w*|safe\w*|cheap\w*|quick\w*|clean\w*|clear(?:er|est)?|light\w*|fewe\w+|le(?:ss|ast) (?:work|code|risk\w*|effort|complex\w*|invasive|change)|low\w* (?:risk|cost|effort)|consistent|reversible|reliable|robust|durable|portable|standard|built in|backwards?[- ]compatible|enough|sufficient|there$`;
const OF_WHAT = `$| (?:to|than|with) | (?:change|diff|fix|code|design|one|option|way|moving parts|dependencies|files|steps|risk)$`;
const HELPS = String.raw`(?:(?:need|require|add|take|ha|cost)s (?:no|less|fewer|nothing|the least)|does not (?:add|need|require|change|break|touch)|(?:avoid|reuse|fit|matche|follow|preserve|survive|scale|save|reduce|cover|mirror)s|works (?:offline|everywhere|without|with|on|in) |keeps (?!\w+ing\b)|uses (?:the|our|what) |(?:opens|runs) (?:in|on|everywhere))`;
const MERIT = new RegExp(
  `^(?:(?:(?:it|this|that)(?: is|['’]s) )?(?:the |much |far |also )?(?:(?:${GOOD})(?:${OF_WHAT})|${IN_PLACE})|(?:(?:it|this|that) )?(?:also )?${HELPS}|(?:there is )?no (?:new|extra) |(?:we|the team) (?:already (?:use|run|have|know|ship|depend on)|knows?|uses?|runs?) )`,
  'i',
);
/** The doubtful words that are no doubt at the start of a merit. */
const HARMLESS_START = /^(?:(?:it|this|that) )?(?:also )?(?:does not|avoids)|^we already depend on/i;

/** Whether a text is one or more short merits, such as "It needs no server, and we already run it." */
export function statesMerits(text: string): boolean {
  const clauses = text
    .replace(/`[^`]*`/g, 'code')
    .replace(/\.$/, '')
    .split(/[.,;] (?:and )?| and /);
  return clauses.every(
    (clause) =>
      MERIT.test(clause) && /^[\w'’-]+(?: [\w'’/-]+){0,9}$/.test(clause) && isPlain(clause.replace(HARMLESS_START, '')),
  );
}
