import { somePaths } from '../../../base/wording.js';
import { oneLine } from '../../../formats/text.js';
import { type Issue, readPlan } from '../../../issues/index.js';
import type { AnswerSummary, UncheckedRule } from '../../../rules/index.js';

/** One thing on which the reviewer must give a verdict. */
export interface Check {
  /** Such as `C1`, by which the reply names it. */
  readonly id: string;
  readonly kind: 'criterion' | 'answer' | 'rule';
  /** As the record shows it. */
  readonly text: string;
  /** As a finding names it. */
  readonly name: string;
  /** As the reviewer is asked. */
  readonly question: string;
}

const CRITERIA_HEADING = /^\W*(acceptance|success (criteria|metrics)|done when|definition of done)/i;
const ITEM = /^\s*(?:[-*+]|\d+[.)])(?:\s+|$)(?:\[[ xX]\]\s*)?/;

/** The issue's acceptance criteria, its answers, and the required rules that no check covers. */
export function listChecks(issue: Issue, answers: readonly AnswerSummary[], rules: readonly UncheckedRule[]): Check[] {
  const numbered = (letter: string, checks: readonly Omit<Check, 'id'>[]): Check[] =>
    checks.map((check, index) => ({ ...check, id: `${letter}${index + 1}` }));
  return [
    ...numbered('C', listCriteria(issue).map(criterionCheck)),
    ...numbered('A', answers.map(answerCheck)),
    ...numbered('R', rules.map(ruleCheck)),
  ];
}

/** Each list item and paragraph under such a heading. An issue with none has one: that the work does what it asks. */
export function listCriteria(issue: Pick<Issue, 'text' | 'title'>): string[] {
  const parts = [''];
  for (const line of readPlan(issue).under(CRITERIA_HEADING)) {
    if (line.trim() === '' || ITEM.test(line)) parts.push('');
    parts.push(`${parts.pop()} ${line.replace(ITEM, '')}`);
  }
  const criteria: string[] = [];
  let lead = '';
  for (const part of parts.map(oneLine).filter((text) => /[\p{L}\d]/u.test(text))) {
    // "The export handles:" says nothing alone, and belongs to what follows.
    if (part.endsWith(':')) lead = `${lead}${part} `;
    else {
      criteria.push(lead + part);
      lead = '';
    }
  }
  if (lead) criteria.push(lead.trim());
  return criteria.length > 0 ? [...new Set(criteria)] : [`The work does what the issue asks: ${oneLine(issue.title)}`];
}

function criterionCheck(text: string): Omit<Check, 'id'> {
  return { kind: 'criterion', text, name: `the criterion "${text}"`, question: `Criterion: ${text}` };
}

function answerCheck({ question, chosen, rejected }: AnswerSummary): Omit<Check, 'id'> {
  const others = rejected.length > 0 ? `, and none of these: ${rejected.map((one) => `"${one}"`).join(', ')}` : '';
  return {
    kind: 'answer',
    text: `${question} → ${chosen}`,
    name: `the answer "${chosen}"`,
    question: `Answer: on the question "${question}", the work follows "${chosen}"${others}.`,
  };
}

function ruleCheck({ id, rule, reason, paths }: UncheckedRule): Omit<Check, 'id'> {
  return {
    kind: 'rule',
    text: `Rule ${id}: ${rule}`,
    name: `the required rule ${id} ("${rule}")`,
    question: `Rule: nothing that the work adds to ${paths.length > 30 ? somePaths(paths) : paths.join(', ')} breaks "${rule}"${reason ? ` (Why: ${reason})` : ''}.`,
  };
}
