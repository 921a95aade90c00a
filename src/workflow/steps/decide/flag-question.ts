import { oneLine } from '../../../formats/text.js';
import type { Issue, Question } from '../../../issues/index.js';
import { contentHash, getPage, lastWordedQuestion, shortened } from '../../../issues/index.js';

export const FLAG_QUESTION = 'flag';

const ASKING = /^\W*(?:open (?:questions?|decisions?)|decisions? (?:needed|required))\b/i;
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s+/;
const SETTLED = /~~|\b(?:settled|resolved|answered)\b/i;
const LONGEST = 300;

/** Stands for whatever a set flag asks when no open set of options says. */
export function flagQuestion(issue: Issue): Question {
  return {
    id: FLAG_QUESTION,
    text: clipped(lastWordedQuestion(issue.text) ?? '') || (firstOpenQuestion(issue.text) ?? issue.title),
    hash: contentHash(issue.text),
    section: '',
    start: 0,
    end: 0,
    options: [],
    answered: undefined,
  };
}

/** Whether the issue has a callout or a rationale, whoever wrote it. */
export function holdsAnswer(text: string): boolean {
  const { callouts, rationales } = getPage(text);
  return callouts.length + rationales.length > 0;
}

export function clipped(text: string): string {
  return shortened(oneLine(text), LONGEST);
}

/** The first unsettled question under a heading such as `Open Questions`. */
export function firstOpenQuestion(text: string): string | undefined {
  const page = getPage(text);
  const heading = page.headings.find(({ text }) => ASKING.test(text));
  if (!heading) return undefined;
  for (let line = heading.start + 1; line < heading.end; line++) {
    const paragraph = page.blockAt('paragraph', line);
    if (paragraph?.start !== line) continue;
    const words = page.prose.slice(line, paragraph.end).join(' ').replace(LIST_ITEM, '').replaceAll('**', '');
    if (words.includes('?') && !SETTLED.test(words)) return clipped(words);
  }
  return undefined;
}
