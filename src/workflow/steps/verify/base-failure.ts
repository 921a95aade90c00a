// A command that fails without the work, too, is mostly not the agent's to mend, and repairs are paid for.
import { posix } from 'node:path';
import { TiebreakError } from '../../../base/errors.js';
import { projectRedactor } from '../../../hosts/index.js';
import type { Project } from '../../../project/project.js';
import { checkoutGit, type ExactTree, tipOf } from '../../../workspace/index.js';
import type { Candidate, Objection } from './candidate.js';
import { type CommandFailure, type ProjectCommand, runCommand } from './commands.js';

type Failures = ReadonlyMap<string, CommandFailure | undefined>;

const LAST_LINES = 4;
const LINE_CHARACTERS = 100;
const SUBJECTS = {
  test: /\b(tests?|specs?|suites?|ci|builds?)\b/i,
  lint: /\b(\w*lint(er|ing)?|ci|builds?)\b/i,
  type: /\b(typ(es?|ing|e-?check\w*)|tsc|mypy|compil\w+|ci|builds?)\b/i,
};

/** By base commit and commands. A run has one project. */
const known = new WeakMap<Project, Map<string, Failures>>();

const TROUBLE = /fail|error|not ok|not found|cannot|assert|expect|receiv|actual|exception|panic|[✗✘✕✖×●]|^\s*E\s/i;
/** What differs between two runs that fail alike: times, addresses, line numbers, and how much else passed. */
const NOISE = [
  /\d+(\.\d+)?\s?(m?s|sec(ond)?s?|%)(?!\w)/g,
  /\b0x[\da-f]+/gi,
  /:\d+|\(\d+(,\d+)?\)|\bline \d+/g,
  /\d+ (passed|passing|skipped|total|tests?|files?|source files?|lines left out)\b/g,
  /(?<=^\s*(not )?ok )\d+/g,
];

/** Says of each failure whether the base has it too. One that no repair is likely to mend is thrown. */
export async function comparedWithBase(
  candidate: Candidate,
  tree: ExactTree,
  commands: readonly ProjectCommand[],
  failures: readonly CommandFailure[],
  signal: AbortSignal | undefined,
): Promise<Objection[]> {
  const { project, work } = candidate;
  const last = failures.at(-1);
  if (!last) return [];
  // An earlier command may build what a later one needs.
  const onBase = await failuresOnBase(candidate, tree, commands.slice(0, commands.indexOf(last.command) + 1), signal);
  const base = `${work.target} (${work.base.slice(0, 7)})`;
  // A repair merges the target in, which may have been mended meanwhile.
  const isCurrent = async (): Promise<boolean> => (await tipOf(checkoutGit(project), work.target)) === work.base;
  const objections: Objection[] = [];
  for (const failure of failures) {
    const before = onBase.get(failure.command.line);
    if (before && isSame(failure, before) && !isToBeMended(candidate, failure) && (await isCurrent())) {
      const { kind } = failure.command;
      throw new TiebreakError(
        `${projectRedactor(project).content(failure.reason)}, and fails in the same way on ${base} without the work, so no repair is tried${ending(failure)}`,
        {
          remedy: `Make it pass on ${work.target}, or mend project.${kind}_cmd or workflow.setup_cmd; commit, and run again. If this issue is to mend it, name the command in the issue.`,
        },
      );
    }
    const note = `It also fails on ${base}, without your work, and must pass all the same.\n\n`;
    const hint = `It also fails on ${base} without the work${ending(failure)}`;
    objections.push(before ? { ...failure, hint, advice: note + failure.advice } : failure);
  }
  return objections;
}

async function failuresOnBase(
  candidate: Candidate,
  tree: ExactTree,
  commands: readonly ProjectCommand[],
  signal: AbortSignal | undefined,
): Promise<Failures> {
  const { project, work } = candidate;
  const cache = known.get(project) ?? new Map<string, Failures>();
  known.set(project, cache);
  const key = JSON.stringify([work.base, commands]);
  const cached = cache.get(key);
  if (cached) return cached;
  const failures = new Map<string, CommandFailure | undefined>();
  await tree.dropOutput();
  try {
    for (const command of commands) {
      await tree.showBase();
      failures.set(command.line, await runCommand(candidate, command, signal));
    }
  } finally {
    await tree.dropOutput();
  }
  cache.set(key, failures);
  return failures;
}

/** Of two silent failures nobody can tell. */
function isSame(one: CommandFailure, other: CommandFailure): boolean {
  const trouble = troubleIn(one.output);
  return one.reason === other.reason && trouble !== '' && trouble === troubleIn(other.output);
}

/** Whether the issue may exist to make this command pass. In doubt it does, which costs no more than the repairs. */
function isToBeMended({ issue, rows, lists }: Candidate, { command, output }: CommandFailure): boolean {
  if (SUBJECTS[command.kind].test(issue.title) || issue.text.includes(command.line)) return true;
  const stemOf = (path: string): string => posix.basename(path).replace(/^test_|(_test)?\..*$/g, '');
  const changed = new Set(rows.map(({ path }) => stemOf(path)));
  const named = troubleIn(output).match(/[\w./-]*\w\.[a-z]\w*/gi) ?? [];
  return named.some((path) => lists(path) || issue.text.includes(posix.basename(path)) || changed.has(stemOf(path)));
}

function ending({ output }: CommandFailure): string {
  const lines = output.slice(-LAST_LINES).map((line) => line.trim().slice(0, LINE_CHARACTERS));
  return lines.length === 0 ? '' : `; its last lines: ${lines.join(' | ')}`;
}

/** The lines of a failed command's output that say what is wrong, in a form in which two runs can be compared. */
export function troubleIn(output: readonly string[]): string {
  const telling = output.filter((line) => TROUBLE.test(line) && !/^\s*(ok\b|[✓✔√]|PASS\b)/.test(line));
  return (telling.length > 0 ? telling : output)
    .map((line) => NOISE.reduce((text, noise) => text.replace(noise, ''), line).replace(/=+|\s+/g, ' '))
    .sort()
    .join('\n');
}
