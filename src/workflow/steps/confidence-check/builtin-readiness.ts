import { listFirst } from '../../../base/wording.js';
import { codeSpan } from '../../../formats/markdown-text.js';
import type { Plan, Research } from '../../../issues/index.js';
import type { Mark, Marks, READINESS } from './criteria.js';
import type { Surroundings } from './surroundings.js';

const SUMMARY = /^(summary|overview|description|problem|goal)/i;
const BACKGROUND =
  /^((current|actual) behaviou?r|motivation|root cause|steps to reproduce|context|background|use case|user story|why)/i;
const EXPECTED = /^(expected|desired) (behaviou?r|result|outcome)/i;
const SOLUTION = /^(proposed|solution|fix|implementation|approach|design|program design)/i;
const ACCEPTANCE = /^(acceptance|success (criteria|metrics)|done when|definition of done)/i;
const PLACEHOLDER = /^\W*(tbd|todo|to be (determined|decided|written)|n\/a)\b|^\s*(- (\[ \] )?)?\[[^\]]*\]\s*$/i;
const NO_CODE = 'The repository holds no code to check this against.';

/** Which parts of an issue its author has filled in. */
export interface Parts {
  readonly words: number;
  readonly summary: boolean;
  readonly background: boolean;
  readonly expected: boolean;
  readonly solution: boolean;
  readonly acceptance: boolean;
}

export function surveyPlan(plan: Plan): Parts {
  const has = (heading: RegExp): boolean => wordsIn(plan.under(heading)) >= 2;
  return {
    words: wordsIn(plan.lines.slice(1)),
    summary: has(SUMMARY) || wordsIn(plan.outside(/./).slice(1)) >= 8,
    background: has(BACKGROUND),
    expected: has(EXPECTED),
    solution: has(SOLUTION),
    acceptance: has(ACCEPTANCE),
  };
}

export function readinessMarks(
  research: Research,
  parts: Parts,
  { waitsFor, namesakes, isBug }: Surroundings,
): Pick<Marks, keyof typeof READINESS> {
  return {
    no_duplicate: noDuplicate(research, namesakes),
    architecture: architecture(research, isBug),
    understanding: understanding(parts),
    specification: specification(parts),
    dependencies:
      waitsFor.length > 0
        ? { points: 0, reason: `It waits for ${listFirst(waitsFor)}.` }
        : { points: 20, reason: 'No prerequisite is unfinished.' },
  };
}

function noDuplicate({ repository, planned, found, symbols }: Research, namesakes: readonly string[]): Mark {
  const present = planned.filter(({ listed, exists }) => listed === 'create' && exists).map(({ path }) => path);
  if (present.length > 0)
    return { points: 0, reason: `Listed as new, but there: ${listFirst(present.map(codeSpan))}.` };
  if (namesakes.length > 0) return { points: 10, reason: `${listFirst(namesakes)} is done and has the same title.` };
  if (found.length + symbols.length > 0 || (repository.hasCode && planned.length > 0)) {
    return { points: 20, reason: 'No finished issue has its title, and no file that it would create is there.' };
  }
  return { points: 15, reason: repository.hasCode ? 'It names no code in which to look for earlier work.' : NO_CODE };
}

function architecture({ repository, planned, found, missing, symbols }: Research, isBug: boolean): Mark {
  const known = [...found, ...symbols.map(({ name }) => name)];
  if (known.length + missing.length === 0) {
    return { points: 10, reason: 'It names no file or symbol of the project; say where the change goes.' };
  }
  if (!repository.hasCode && known.length === 0) return { points: 15, reason: NO_CODE };
  // A bug lies in code that is there; other issues may name files that they will add.
  const lost = planned.filter(({ exists, listed }) => !exists && (listed === 'modify' || (isBug && !listed)));
  if (lost.length > 0) {
    const reason = `Meant to change, but not found: ${listFirst(lost.map(({ path }) => codeSpan(path)))}.`;
    return { points: known.length > 0 ? 15 : 0, reason };
  }
  if (known.length > 0) return { points: 20, reason: `It builds on ${listFirst(known.map(codeSpan), 3)}.` };
  return { points: 15, reason: `It names only new files: ${listFirst(missing.map(codeSpan), 3)}.` };
}

function understanding({ words, summary, background, expected }: Parts): Mark {
  if (words < 12) return { points: 0, reason: 'It has hardly any text; say what is wrong or wanted, and why.' };
  if (summary && (background || expected)) {
    return {
      points: 20,
      reason: `It has a summary and gives the ${background ? 'background' : 'expected behaviour'}.`,
    };
  }
  const lack = summary ? 'the current behaviour, cause or motivation' : 'a summary';
  return { points: words >= 40 ? 15 : 10, reason: `It lacks ${lack}.` };
}

function specification({ acceptance, expected, solution }: Parts): Mark {
  if (acceptance && (expected || solution)) {
    return { points: 20, reason: `It has acceptance criteria and ${expected ? 'expected behaviour' : 'a solution'}.` };
  }
  if (acceptance) return { points: 15, reason: 'It has acceptance criteria, but no expected behaviour or solution.' };
  if (!expected && !solution) {
    return { points: 0, reason: 'It has no acceptance criteria, expected behaviour or proposed solution.' };
  }
  return { points: expected && solution ? 15 : 10, reason: 'It has no acceptance criteria.' };
}

function wordsIn(lines: readonly string[]): number {
  const said = lines.filter((line) => !line.startsWith('#') && !PLACEHOLDER.test(line.slice(0, 200)));
  return said.join(' ').match(/\p{Script=Han}|[\p{L}\p{N}]+/gu)?.length ?? 0;
}
