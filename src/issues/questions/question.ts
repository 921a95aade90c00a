import { getPage } from './page.js';

/** Line numbers count from 0, and every `end` is the line after the last. */
export interface Question {
  /** `q1`, `q2`… in file order, those with options first. */
  readonly id: string;
  readonly text: string;
  /** Of its text and options. Callouts, rationales, generated blocks and layout do not change it. */
  readonly hash: string;
  /** The heading of the H2 that holds its first option; empty when there is none. */
  readonly section: string;
  readonly start: number;
  readonly end: number;
  readonly options: readonly Option[];
  /** Set once a callout or a rationale answers it. The label is absent when the answer names none of the options. */
  readonly answered: { readonly label?: string } | undefined;
}

export type OptionForm = 'heading' | 'bold' | 'plain' | 'bullet' | 'numbered' | 'row';

export interface Option {
  /** `A` or `1`: upper case, without the word before it. */
  readonly label: string;
  readonly title: string;
  /** All that the author wrote of it, from its label on. */
  readonly text: string;
  readonly form: OptionForm;
  readonly start: number;
  readonly end: number;
  /** The line before which a `> **Selected:**` callout may stand without breaking a paragraph, list or table. */
  readonly calloutLine: number;
  /** The white space that keeps the callout inside its list item. */
  readonly calloutIndent: string;
}

/** Each question of an implementing agent has an H2 of its own, and a paragraph with this lead. */
export const AGENT_HEADING = 'Question from the Agent';
export const AGENT_LEAD = 'Question: ';
/** What the Session Log calls a question that an agent raised outside a run. */
export const RAISE_COMMAND = 'raise-question';

/** The words of the latest such question, unless it offers options or has been decided. */
export function lastWordedQuestion(text: string): string | undefined {
  // The Session Log has its newest line first.
  const latest = /^- `\/ll:(implement|raise-question|decide-issue)`/m.exec(text)?.[1];
  if (latest === undefined || latest === 'decide-issue') return undefined;
  const { headings, prose } = getPage(text);
  const section = headings.findLast(({ level, text }) => level === 2 && text.startsWith(AGENT_HEADING));
  const lines = section ? prose.slice(section.start + 1, section.end) : [];
  if (lines.some((line) => line.startsWith('**Option '))) return undefined;
  return lines.findLast((line) => line.startsWith(AGENT_LEAD))?.slice(AGENT_LEAD.length);
}
