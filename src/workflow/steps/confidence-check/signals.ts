export const FLAGS = ['decision_needed', 'missing_artifacts', 'implementation_order_risk', 'spike_needed'] as const;
export type Flag = (typeof FLAGS)[number];

export interface Signal {
  readonly phrase: string;
  /** The clause that holds it. */
  readonly clause: string;
}

const PHRASES: Readonly<Record<Flag, readonly string[]>> = {
  decision_needed: [
    'open decision',
    'unresolved decision',
    'resolve before implementing',
    'resolve before starting',
    'decision point',
    'open question',
    'either/or',
    'either...or',
    'either…or',
    'Option A/B',
    'Option A or',
  ],
  missing_artifacts: [
    'not yet created',
    'does not exist',
    'needs wiring',
    'missing artifact',
    'absent',
    'unwired component',
  ],
  implementation_order_risk: [
    'implement tests first',
    'write tests before',
    'test-first',
    'co-deliverable',
    'implement first so',
  ],
  spike_needed: [
    'no precedent',
    'zero precedent',
    'unprecedented',
    'no existing test exercises',
    'untested mechanism',
    'novel mechanism',
    'unproven approach',
    'no test coverage of the',
  ],
};

const REACH = 120;
const CLAUSE_END = /[.!?;](?=\s)|\n(?=[ \t]*(?:[-*+#>|]|\d+\.|\n))|\||\b(?:but|however|although|though|except)\b/i;
// Only words that qualify the phrase may stand between it and its negation: "no tests cover the open question" is one.
const BETWEEN =
  '(?:a|an|any|the|other|more|further|longer|remaining|outstanding|major|real|really|significant|blocking|known|new|such|left|have|has|is|are|be|leaves?|see|finds?|contains?|need|to|that|which|\\w+ (?:\\w+ )?n?or)';
const DENIED_BEFORE = new RegExp(
  `(?:\\b(?:no|not|never|none|nothing|zero|without|neither|nor|free of)|n['’]t)(?: ${BETWEEN}){0,4} $`,
);
const SETTLED = '(?:resolved|settled|answered|decided|closed|made|addressed)';
const SETTLED_BEFORE = /^\W*(?:\w+ ){0,3}?(?:resolved|settled|answered|closed):? (?:\w+ ){0,2}$/;
const SETTLED_AFTER = new RegExp(
  `^s?\\W*(?:(?:remaining|left)\\W+)?(?:none(?! of)|n/a|0(?![.\\d])|${SETTLED}\\W*$)|^(?:(?!\\b(?:how|whether|which|when|where)\\b)[^:?])*?\\b(?:is|are|was|were|been|now|already)(?: (?:now|all|already|fully|since))* ${SETTLED}\\b`,
);
const STILL_OPEN =
  /\b(?:not|never|until|unless|once|before|after|when|if|must|should|needs?|remains?|still|none of)\b|n['’]t/;

/** The signal phrases of a flag that some notes hold and do not deny. */
export function signalsIn(notes: string, flag: Flag): Signal[] {
  const prose = notes.replace(/`[^`\n]*`/g, 'code').replace(/[*_]/g, '');
  return prose.split(CLAUSE_END).flatMap((part) => {
    const clause = part.replace(/\s+/g, ' ').trim().toLowerCase();
    return PHRASES[flag]
      .filter((phrase) => asserts(clause, phrase.toLowerCase()))
      .map((phrase) => ({ phrase, clause }));
  });
}

function asserts(clause: string, phrase: string): boolean {
  for (let at = clause.indexOf(phrase); at !== -1; at = clause.indexOf(phrase, at + 1)) {
    const before = clause.slice(Math.max(0, at - REACH), at);
    const after = clause.slice(at + phrase.length, at + phrase.length + REACH);
    if (/\w$/.test(before) || /^(?!s\b)\w/.test(after) || DENIED_BEFORE.test(before)) continue;
    const settled = SETTLED_AFTER.exec(after)?.[0];
    const saysSettled = settled !== undefined || SETTLED_BEFORE.test(before);
    if (!saysSettled || STILL_OPEN.test(before + (settled ?? ''))) return true;
  }
  return false;
}
