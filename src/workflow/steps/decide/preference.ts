import type { Log } from '../../../decisions/index.js';
import type { Issue, Option, Question } from '../../../issues/index.js';
import type { Answer } from './draft.js';
import { statedPreference } from './scoring/stated-preference.js';
import { vetoesOf } from './scoring/vetoes.js';

interface Preferred {
  readonly answer?: Answer;
  /** Why a preference that is there cannot be followed. */
  readonly objection?: string;
}

/** The answer that an issue without options gives in its own prose. The log may veto it like any option. */
export function preferredAnswer(issue: Issue, question: Question, log: Log, now: Date): Preferred {
  const preference = statedPreference(issue.text);
  if (!preference) return {};
  const { choice, quote, line } = preference;
  const place = { start: line, end: line + 1, calloutLine: line + 1, calloutIndent: '' };
  const option: Option = { label: 'A', title: choice, text: quote, form: 'plain', ...place };
  const vetoes = vetoesOf({ issue, question, log }, option, now);
  if (vetoes.length > 0) return { objection: `What it prefers, "${choice}", is vetoed: ${vetoes.join('; ')}.` };
  const reason = `The issue lists no options, and states a preference: "${quote}"`;
  return { answer: { choice, reason, by: { kind: 'host', host: 'builtin' } } };
}
