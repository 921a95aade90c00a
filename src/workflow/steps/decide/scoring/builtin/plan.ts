import type { Question } from '../../../../../issues/index.js';
import { mentionsIn, type Remark } from './remarks.js';
import { quoted, type Signal } from './signal.js';

const PLAN =
  /\b(?:steps|wiring|acceptance|files to|tests|integration map|scope|design|api|documentation|configuration|impact|dependent files)\b/i;
const CONDITION = /\b(?:if|unless|whether|either|only|depending|decide|choose|pick|vs|not|no)\b/i;

/** An issue whose steps and criteria are written for one option, and never for another, leans on that option. */
export function planSignals(question: Question, remarks: readonly Remark[]): Signal[] {
  const planned = remarks
    .filter(({ within, heading }) => !within && PLAN.test(heading))
    .flatMap(({ text }) =>
      mentionsIn(text, question)
        .filter(({ start, end }) => end - start > 3)
        .map(({ label, start }) => ({ label, text, start })),
    );
  const [first] = planned;
  if (!first || planned.some(({ label }) => label !== first.label)) return [];
  const plain = planned.filter(({ text, start }) => !CONDITION.test(text.slice(Math.max(0, start - 30), start + 20)));
  const [example] = plain;
  if (!example || plain.length <= planned.length / 2) return [];
  const evidence = `The issue's plan is written for it alone: ${quoted(example.text)}`;
  return [{ label: first.label, points: { consistency: plain.length > 1 ? 2 : 1 }, firm: plain.length > 1, evidence }];
}
