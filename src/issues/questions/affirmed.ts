import { plainSentences } from '../sentences.js';

const CLAUSE_END =
  /[;:—–()|]|\s-\s|,?\s(?=(?:but|so|because|since|while|then)\s)|,\s(?!(?:n?or)\s|\S+(?:,| n?or)\s)|\s(?=and (?:use|add|keep|store|call|put|write|run|rel|mov|switch)\w*\s)/i;
const DENIAL =
  /\b(?:no|not(?! only| just)|never|without|nor|neither|avoid\w*|instead of|rather than|unlike|in place of|drop(?:s|ping)?|remov(?:e|es|ing)|eliminat\w+|stop(?:s|ping)? (?:using|calling)|away from|get rid of|migrat\w+ (?:off|from)|cannot|\w+n['’]t)\s/i;
const DENIED_SUBJECT =
  /\s(?:is|are|would be|becomes?) (?:not (?:needed|required|used|involved)|no longer|unnecessary|avoided|removed|dropped)\b/i;
const RESUMES = /\s(?:in favou?r of|by (?=using|adding)|using(?<!(?:without|avoids?|of|than|not|stops?) using))\s?/i;
const OTHER_OPTION = /\b(?:option|approach) \(?([A-Z]|\d{1,2})\b/gi;

/** What a text says it does: its clauses, without what it denies, avoids or replaces. */
export function affirmedClauses(text: string): string[] {
  return text
    .split(/\n\s*\n|\n(?=\s*(?:[-*+]|\d+[.)])\s)|\n(?<=^#.{0,300}\n)/m)
    .flatMap(plainSentences)
    .flatMap(clausesOf)
    .map(affirmedPart)
    .filter((clause) => clause.trim() !== '');
}

/** The same for an option, without its code blocks and what it says of other options. */
export function affirmedBy({ label, text }: { readonly label: string; readonly text: string }): string[] {
  const prose = text
    .split(/^[ \t]*(?:```|~~~).*$/m)
    .filter((_, index) => index % 2 === 0)
    .join('\n\n');
  return affirmedClauses(prose).filter((clause) =>
    [...clause.matchAll(OTHER_OPTION)].every((match) => match[1]?.toUpperCase() === label),
  );
}

export function listCodeBlocks(text: string): string[] {
  return text.split(/^\s*(?:```|~~~).*$/m).filter((_, index) => index % 2 === 1);
}

/** Punctuation within a code span ends no clause. */
function clausesOf(sentence: string): string[] {
  const masked = sentence.replace(/`[^`]*`|(?<=\w)\([^()]*\)|(?<=\w):(?=\S)/g, (span) => 'x'.repeat(span.length));
  const clauses: string[] = [];
  let from = 0;
  for (const match of masked.matchAll(new RegExp(CLAUSE_END, 'gi'))) {
    clauses.push(sentence.slice(from, match.index));
    from = match.index + match[0].length;
  }
  return [...clauses, sentence.slice(from)];
}

function affirmedPart(clause: string): string {
  if (DENIED_SUBJECT.test(clause)) return '';
  const text = clause
    .replace(/\b\w+-(?:free|less)\b/gi, '')
    .replace(
      /\b(?:replac|swap)\w* .{1,120}? (?:with|by|for)\b|\b(?:migrat|mov|switch)\w* (?:\w+ ){0,3}from .{1,120}? to\b/gi,
      '',
    );
  const denial = DENIAL.exec(text.replace(/`[^`]*`/g, (span) => 'x'.repeat(span.length)));
  if (!denial) return text;
  const denied = text.slice(denial.index);
  const resumes = RESUMES.exec(denied);
  return `${text.slice(0, denial.index)}${resumes ? denied.slice(resumes.index) : ''}`;
}
