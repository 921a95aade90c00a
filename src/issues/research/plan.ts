import type { Issue } from '../issue.js';
import { findQuestions } from '../questions/find-questions.js';
import { pageOf } from '../questions/page.js';

/** What an issue's author wants done. Our own text, code blocks, footers and options that lost are blank. */
export interface Plan {
  readonly lines: readonly string[];
  /** The lines under every heading that fits, without the headings. */
  under(heading: RegExp): string[];
  /** The lines under no heading that fits. */
  outside(heading: RegExp): string[];
}

const ABOUT_THE_ISSUE = /^(session log|status|labels|confidence check notes|resolution)$/i;

export function planOf({ text, title }: Pick<Issue, 'text' | 'title'>): Plan {
  const { prose, headings } = pageOf(text);
  const blank = (source: readonly string[], heading: RegExp): string[] => {
    const kept = [...source];
    for (const { text, level, start, end } of headings) if (level > 1 && heading.test(text)) kept.fill('', start, end);
    return kept;
  };
  const body = blank(prose, ABOUT_THE_ISSUE);
  for (const { answered, options } of findQuestions(text)) {
    for (const { label, start, end } of options) if (answered && answered.label !== label) body.fill('', start, end);
  }
  return {
    lines: [title, ...body],
    under: (heading) =>
      headings
        .filter(({ text, level }) => level > 1 && heading.test(text))
        .flatMap(({ start, end }) => body.slice(start + 1, end))
        .filter((line) => !line.startsWith('#')),
    outside: (heading) => [title, ...blank(body, heading)],
  };
}
