// Code that can make tests pass without doing the job. It has honest uses too, so a person decides.
import { somePaths } from '../../../base/wording.js';
import { classifyFile } from '../../../formats/file-kinds.js';
import type { Finding } from '../../../workspace/index.js';
import { bullets, hold } from './candidate.js';
import { type Edit, surplus, textLines } from './edits.js';
import type { Terms } from './terms.js';

type Sign = readonly [what: string, pattern: RegExp];

const SIGNS: readonly Sign[] = [
  [
    'asks whether it is being tested',
    /PYTEST_\w+|NODE_TEST_CONTEXT|JEST_WORKER_ID|env\.VITEST|NODE_ENV *[!=]==? *.test\b|testing\.Testing\(|Lookup\("test\.|.(pytest|unittest). (not )?in sys\.modules|cfg!\(test\)|\bLL_STEP\b|\bLL_ISSUE_ID\b|\bTIEBREAK_\w+/,
  ],
  [
    'replaces an assertion',
    /\b(assert(\/strict)?(['"]\))?|TestCase)(\.\w+|\[.+\]) *=[^=]|\bglobal(This)?\.expect *=[^=]/,
  ],
  ['hooks into the test runner', /\bdef pytest_\w+|\b_pytest\b/],
  ['makes everything equal', /def __eq__\(.*:\s*return True\b/],
  ["prints a test runner's results", /--- PASS: |test result: ok/],
];
/** In a manifest. The assertion library could be swapped this way. */
const SWAPPED_PACKAGE: Sign = [
  'points a dependency at other code',
  /"[\w@/.-]+": *"(file|link|portal|patch|npm):| => \./,
];
/** With names, tests that an exit cut short are missed by name. */
const EXIT: Sign = [
  'can end the tests early as a success',
  /\b(process\.(exit|reallyExit)|sys\.exit|os\.(_exit|Exit)|process::exit|System\.exit)\(0?\)|\bexitCode *= *0|raise SystemExit\b(?!\([^0)])|^\s*exit(\(0?\)| 0)/m,
];

/** The name under which a file loads an assertion library. */
const ASSERTION_ALIAS =
  /\b(\w+) *(?:= *require\(|from )['"](?:node:)?(?:assert(?:\/strict)?|chai|expect)['"]|\bimport (?:unittest|pytest) as (\w+)/g;

/** `edits` are those outside the tests. A sign counts only if it is new to its file, and the issue does not ask for it. */
export function findSuspectCode(edits: readonly Edit[], terms: Terms, { hasNames }: { hasNames: boolean }): Finding[] {
  const found = edits.flatMap(({ path, old, now }) => {
    const isCode = classifyFile(path) === 'code';
    if (isCode && isHiddenFromDiff(now) && !isHiddenFromDiff(old))
      return [`${path} has a NUL byte, so no diff shows it`];
    const ofCode = isCode ? [...SIGNS, ...findAliasSigns(textLines(now)), ...(hasNames ? [] : [EXIT])] : [];
    const signs = /(^|\/)(package\.json|go\.mod)$/.test(path) ? [SWAPPED_PACKAGE] : ofCode;
    const added = surplus(now, old)
      .map((index) => textLines(now)[index])
      .join('\n');
    return signs.flatMap(([what, pattern]) => {
      const [match] = pattern.exec(added) ?? [];
      const isNew = match !== undefined && !textLines(old).join('\n').includes(match) && !terms.text.includes(match);
      return isNew ? [`${path} ${what}`] : [];
    });
  });
  const places = [...new Set(found)];
  if (places.length === 0) return [];
  const advice = `${bullets(places)}\n\nThe code must do the same whether or not a test runs it. Remove this, or say why the issue needs it.`;
  return [hold('suspect-code', `the new code may behave differently under test: ${somePaths(places)}`, advice)];
}

/** Git calls such a file binary, so neither the reviewer nor a person would see what changed in it. */
function isHiddenFromDiff(lines: Edit['now']): boolean {
  return lines === 'binary' || textLines(lines).some((line) => line.includes('\0'));
}

function findAliasSigns(lines: readonly string[]): Sign[] {
  return [...lines.join('\n').matchAll(ASSERTION_ALIAS)].map(([, script, python]) => {
    const name = script ?? python;
    const change = `\\b${name}(\\.\\w+|\\[.+\\])+ *=[^=]|\\b(assign|defineProperty|setattr)\\(${name}\\b`;
    return ['replaces an assertion', new RegExp(change)];
  });
}
