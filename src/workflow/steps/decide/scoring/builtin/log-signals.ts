import { type Entry, isProvisional, isRequiredRule } from '../../../../../decisions/index.js';
import type { Option } from '../../../../../issues/index.js';
import { precedentsFor } from '../../../../precedents.js';
import { namesWhole, repeatsChoice } from '../decision-wording.js';
import { breaksWording, followsWording } from '../rule-wording.js';
import { type Subject, toSearchText } from '../scorecard.js';
import { cite } from '../vetoes.js';
import type { Signal } from './signal.js';

/** What rules and earlier decisions say for or against each option, short of a veto. */
export function logSignals(subject: Subject): Signal[] {
  const { issue, question, log } = subject;
  const { rules, decisions } = precedentsFor(log, issue, toSearchText(question));
  // One unconfirmed choice of a host must not decide the next five.
  const precedents = decisions.filter((entry) => !isProvisional(entry));
  // An entry that fits every option sets none apart.
  const singlingOut = (
    entries: readonly Entry[],
    fits: (entry: Entry, option: Option) => boolean,
    option: Option,
  ): Entry | undefined =>
    entries.find((entry) => fits(entry, option) && !question.options.every((other) => fits(entry, other)));
  return question.options.flatMap((option): Signal[] => {
    const { label } = option;
    const precedent = singlingOut(precedents, (entry, other) => repeatsChoice(entry, other, subject), option);
    const followed = singlingOut(rules, followsWording, option);
    const advisory = rules.filter((rule) => !isRequiredRule(rule));
    const broken = singlingOut(advisory, (entry, other) => breaksWording(entry, other, subject), option);
    return [
      ...(precedent
        ? [
            {
              label,
              points: { consistency: 2 },
              firm: namesWhole(precedent, option),
              evidence: `Repeats decision ${cite(precedent)}`,
            },
          ]
        : []),
      ...(followed ? [{ label, points: { consistency: 1 }, evidence: `Follows rule ${cite(followed)}` }] : []),
      ...(broken
        ? [{ label, points: { consistency: -1 }, evidence: `Goes against advisory rule ${cite(broken)}` }]
        : []),
    ];
  });
}
