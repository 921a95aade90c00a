import { somePaths } from '../../base/wording.js';
import type { Entry } from '../../decisions/index.js';
import { pathsInScope } from './scope.js';
import {
  type Case,
  type Commands,
  getLevel,
  notCheckable,
  splitByExceptions,
  toVerdict,
  type Verdict,
} from './verdict.js';

const LINES_SHOWN = 20;
const CHARACTERS_SHOWN = 300;

/** Runs a rule's command, unless the rule has paths and nothing under them changes. */
export async function checkCommand(rule: Entry, command: string, given: Case): Promise<Verdict> {
  const { commands } = given;
  const inScope = pathsInScope(rule, given);
  const applies = inScope.length > 0 || !rule.check?.paths?.length;
  const { bound, lifted } = splitByExceptions(rule, inScope.length > 0 ? inScope : ['.'], given);
  if (applies && bound.length === 0) return toVerdict(rule, [], lifted.values());
  if (!commands) return notCheckable(rule, 'its command is run only by `tiebreak audit`, on a diff');
  if (!commands.trusted.has(command)) {
    const why = `its command was not run, since the base revision's log does not have it: ${command}`;
    return notCheckable(rule, why, applies ? [{ level: 'warning', detail: why }] : []);
  }
  if (!applies) return toVerdict(rule, []);

  const differing = await commands.differing();
  const { failure, timedOut, output } = await run(command, commands, given.issue);
  const elsewhere = `in the working tree, which differs from what is judged in ${somePaths(differing)}`;
  if (failure === undefined) {
    if (differing.length === 0) return toVerdict(rule, []);
    const why = `its command succeeded, but ${elsewhere}`;
    return notCheckable(rule, why, [{ level: 'warning', detail: why }]);
  }
  const detail = `the command \`${command}\` ${failure}${differing.length > 0 ? ` ${elsewhere}` : ''}`;
  const problems = [{ level: getLevel(rule), detail, output, causes: bound }];
  return { entry: rule, state: timedOut ? 'broken' : 'violated', problems };
}

async function run(
  command: string,
  { base, timeoutSeconds, run: runLine }: Commands,
  issue: string | undefined,
): Promise<{ failure: string | undefined; timedOut: boolean; output: string }> {
  const { stripVTControlCharacters } = process.getBuiltinModule('node:util');
  const lines: string[] = [];
  const { exitCode, signal, timedOut } = await runLine(command, {
    env: { LL_ISSUE_ID: issue, TIEBREAK_BASE: base },
    timeoutMs: timeoutSeconds * 1000,
    onLine(line) {
      if (line.trim() !== '' && lines.push(line.slice(0, CHARACTERS_SHOWN)) > LINES_SHOWN) lines.shift();
    },
  });
  const ending = exitCode === undefined ? `was ended by ${signal}` : `exited with ${exitCode}`;
  const failure = timedOut ? `timed out after ${timeoutSeconds} s` : exitCode === 0 ? undefined : ending;
  return { failure, timedOut, output: stripVTControlCharacters(lines.join('\n')) };
}
