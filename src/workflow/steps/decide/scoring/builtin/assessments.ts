// What the author says of each option on our own criteria: "simplest", "breaking", "follows the existing pattern".
import { plainSentences, type Question } from '../../../../../issues/index.js';
import type { Criterion } from '../scorecard.js';
import { quoted, type Signal } from './signal.js';

const PHRASES: readonly { criterion: Criterion; good: RegExp; bad: RegExp }[] = [
  {
    criterion: 'consistency',
    good: /\b(?:(?:follow|match|mirror|reus)\w* (?:\S+ ){0,4}?(?:existing|established|pattern|precedent|convention)|consistent with|already (?:used|exists?)|direct (?:\w+ )?precedent)/i,
    bad: /\b(?:no (?:\w+ )?precedent|inconsistent|diverges? from|departs? from|new pattern|out[- ]of[- ](?:scope|bounds)|duplicated)\b/i,
  },
  {
    criterion: 'simplicity',
    good: /\b(?:simple(?:r|st)|minim(?:al|um)|small(?:er|est)|low(?:er|est)? (?:effort|complexity|change surface)|one-line|no new \w+|(?:no|zero) (?:\S+ ){1,2}(?:changes?|edits?)|no changes? to)\b/i,
    bad: /\b(?:(?:more|most) (?:complex|code|work|implementation|invasive|moving parts)|(?:larger|largest|bigger) (?:change|diff|scope|surface|refactor)|high(?:er|est)? (?:effort|complexity)|over-?engineer\w*|new (?:dependency|service|infrastructure)|rewrite of)\b/i,
  },
  {
    criterion: 'testability',
    good: /\b(?:testable|eas(?:y|ier|iest) to (?:unit[- ])?test|existing tests (?:cover|pass|stay)|covered by (?:\w+ )?tests?)\b/i,
    bad: /\b(?:untest(?:able|ed)|(?:hard|harder|hardest|difficult) to (?:unit[- ])?test|flaky|manual testing)\b/i,
  },
  {
    criterion: 'risk',
    good: /\b(?:safe(?:r|st)|(?:low(?:er|est)?|zero|least|smallest)[- ](?:risk|blast radius)|backwards?[- ]compatible|non-breaking|untouched|additive|reversible)\b/i,
    bad: /\b(?:risk(?:y|ier|iest)|high(?:er|est)?[- ](?:risk|blast radius)|(?<!non-)breaking|breaks|fragile|brittle|data loss|irreversible|race condition)\b/i,
  },
];
const DENIED = /(?:\b(?:not|no|never|without|less|avoids?|nothing)|n['’]t)(?: \w+){0,2} $/i;

export function assessmentSignals({ options }: Question): Signal[] {
  return options.flatMap(({ label, text }) => {
    // A clause that names another option may be about that one.
    const clauses = plainSentences(text.replace(/^#+ (.*)/, '$1.'))
      .flatMap((sentence) => sentence.split(/; |,? (?:while|whereas) /))
      .filter((clause) => [...clause.matchAll(/\bOption (\w{1,2})\b/g)].every(([, named]) => named === label));
    return PHRASES.flatMap(({ criterion, good, bad }) =>
      [good, bad].flatMap((phrase) => {
        const said = clauses.find((clause) => affirms(phrase, clause));
        const points = { [criterion]: phrase === good ? 1 : -1 };
        return said ? [{ label, points, evidence: `The issue says ${quoted(said)}` }] : [];
      }),
    );
  });
}

function affirms(phrase: RegExp, clause: string): boolean {
  const match = phrase.exec(clause);
  return match !== null && !DENIED.test(clause.slice(0, match.index));
}
