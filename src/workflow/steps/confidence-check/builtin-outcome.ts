import { counted, listFirst } from '../../../base/wording.js';
import { classifyFile } from '../../../formats/file-kinds.js';
import { codeSpan } from '../../../formats/markdown-text.js';
import type { Issue, Research } from '../../../issues/index.js';
import type { Parts } from './builtin-readiness.js';
import { type Mark, type Marks, type OUTCOME, sumComplexity } from './criteria.js';

const MECHANICAL = /\b(typo|spelling|rename|reword|bump|docs?|documentation|readme)\b/i;
const DEEP = /\b(redesign|rewrite|re-?architect|overhaul)\b/i;
const MODERATE = /\b(refactor|migrat\w+|concurren\w+|race|deadlock|protocol)\b/i;
const UNSETTLED = /\b(TBD|to be (determined|decided)|not sure|somehow)\b|\?\?\?/i;

export function outcomeMarks(research: Research, parts: Parts, issue: Issue): Pick<Marks, keyof typeof OUTCOME> {
  const isVague = parts.words < 12 || !(parts.acceptance || parts.expected || parts.solution);
  // With no file named, only a full description gives grounds to think that the change is contained.
  const isBlind = research.planned.length === 0 && (isVague || parts.words < 40);
  return {
    complexity: sumComplexity(breadth(research, isBlind), depth(research, isBlind)),
    test_coverage: testCoverage(research, parts),
    ambiguity: ambiguity(research, isVague, issue),
    change_surface: changeSurface(research, isBlind),
  };
}

function breadth({ planned }: Research, isBlind: boolean): Mark {
  if (planned.length === 0) return { points: isBlind ? 5 : 9, reason: 'It names no file to change.' };
  return {
    points: band(planned.length, [2, 5, 15], [12, 9, 5]),
    reason: `${counted(planned.length, 'file')} to change.`,
  };
}

function depth({ plan }: Research, isBlind: boolean): Mark {
  const [title = ''] = plan.lines;
  if (DEEP.test(title)) return { points: 0, reason: 'The title suggests a deep change.' };
  if (MODERATE.test(title)) return { points: 5, reason: 'The title suggests a change across modules.' };
  if (isBlind) return { points: 5, reason: 'Its depth cannot be told.' };
  if (MECHANICAL.test(title)) return { points: 13, reason: 'The title suggests a mechanical change.' };
  return { points: 9, reason: 'Taken to be a local change.' };
}

function testCoverage({ planned, links }: Research, { acceptance }: Parts): Mark {
  const modules = planned.filter(({ path, exists }) => exists && classifyFile(path) === 'code').map(({ path }) => path);
  if (
    planned.length > 0 &&
    planned.every(({ path }) => classifyFile(path) === 'doc' || classifyFile(path) === 'test')
  ) {
    return { points: 25, reason: 'Only documents or tests change.' };
  }
  if (modules.length === 0) return { points: 10, reason: 'No existing module is named whose tests could be counted.' };
  const untested = modules.filter((path) => !links.some(({ role, target }) => role === 'test' && target === path));
  if (untested.length === 0) return { points: 25, reason: 'Every module to change has a test.' };
  const reason = `No test was found for ${listFirst(untested.map(codeSpan))}`;
  if (untested.length < modules.length)
    return { points: untested.length * 2 < modules.length ? 18 : 10, reason: `${reason}.` };
  return acceptance
    ? { points: 10, reason: `${reason}, but the acceptance criteria say what to test.` }
    : { points: 0, reason: `${reason}.` };
}

function ambiguity({ plan }: Research, isVague: boolean, { decisionNeeded }: Issue): Mark {
  if (isVague) return { points: 0, reason: 'It does not say what the result should be.' };
  if (decisionNeeded) return { points: 10, reason: 'A choice has yet to be made.' };
  const unsettled = plan.lines.filter((line) => UNSETTLED.test(line)).length;
  if (unsettled === 0) return { points: 25, reason: 'Nothing is marked as unsettled.' };
  return { points: unsettled > 3 ? 10 : 18, reason: `${counted(unsettled, 'line')} with "TBD" or the like.` };
}

function changeSurface({ planned, links, symbols }: Research, isBlind: boolean): Mark {
  const existing = planned.filter(({ exists }) => exists).map(({ path }) => path);
  if (existing.length === 0)
    return { points: isBlind ? 10 : 18, reason: 'No existing code is named to count callers of.' };
  const dependents = links.filter(
    ({ role, target }) => existing.includes(target) && (role === 'dependent' || role === 'registration'),
  );
  const namesSymbol = symbols.some(({ definitions }) => definitions.some(({ path }) => existing.includes(path)));
  const count = new Set(dependents.filter(({ how }) => !namesSymbol || how === 'uses').map(({ path }) => path)).size;
  const points = band(count, [2, 5, 10], [25, 18, 10]);
  // Not every importer of a file calls the part that changes.
  return namesSymbol
    ? { points, reason: `The symbols named are used in ${counted(count, 'other file')}.` }
    : { points: Math.max(points, 10), reason: `The files to change are imported by ${counted(count, 'file')}.` };
}

/** The points of the first limit that the count is within, else none. */
function band(count: number, limits: readonly number[], points: readonly number[]): number {
  return points[limits.findIndex((limit) => count <= limit)] ?? 0;
}
