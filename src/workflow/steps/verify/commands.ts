// Runs the project's commands on a tree, in a clean room.
import { shellLine } from '../../../formats/shell.js';
import { projectRedactor } from '../../../hosts/index.js';
import { splitOnNul } from '../../../platform/git/run.js';
import type { Config } from '../../../project/config.js';
import type { Project } from '../../../project/project.js';
import type { CleanRoom } from '../../../workspace/index.js';
import { SetUpError } from '../../../workspace/index.js';
import { type CommandRun, captureRun, failedTests, isGreen, type ProjectCommand } from './command-run.js';
import { recordTests } from './runners/recorder.js';
import { commonTests, testLabel, withOutcome } from './runners/results.js';

/** Where and how commands run, and what has been learnt while they did. */
export interface Bench {
  readonly project: Project;
  readonly room: CleanRoom;
  readonly commands: readonly ProjectCommand[];
  readonly issueId?: string;
  /** False leaves the test command exactly as it is written. */
  readonly readsNames: boolean;
  readonly report: string | undefined;
  readonly flaky: Set<string>;
  /** The commands that leave files behind, which the tests may need. */
  readonly builders: Set<ProjectCommand>;
  testRuns: number;
}

interface RunOptions {
  readonly commands?: readonly ProjectCommand[];
  readonly seconds?: number;
  readonly isRerun?: boolean;
}

const CACHE = /cache|\.tsbuildinfo$|(^|\/)(target|\.gradle)\/$/i;
/** Old code may hang on a new test. It gets this many times what the work took, and at least this long. */
const PATIENCE = { factor: 10, seconds: 120 };

/** The base commit's commands, quickest first. The checkout may add one that the base lacks, and never replace one. */
export function projectCommands({ config, project }: { config: Config; project: Project }): ProjectCommand[] {
  const commands = (['type', 'lint', 'test'] as const).flatMap((kind) => {
    const line = config.project[`${kind}_cmd`]?.trim() || project.config.project[`${kind}_cmd`]?.trim();
    return line ? [{ kind, line }] : [];
  });
  return commands.filter(({ line }, index) => commands.findLastIndex((other) => other.line === line) === index);
}

export function createBench(
  { project, config }: { project: Project; config: Config },
  room: CleanRoom,
  options: Pick<Bench, 'readsNames' | 'issueId'>,
): Bench {
  const report = config.project.test_report?.trim() || project.config.project.test_report?.trim() || undefined;
  const commands = projectCommands({ project, config });
  return { project, room, commands, report, ...options, flaky: new Set(), builders: new Set(), testRuns: 0 };
}

/** Sets a commit or tree up and runs each command once. If the set-up fails, that is the only run. */
export async function runCommands(bench: Bench, revision: string, options: RunOptions = {}): Promise<CommandRun[]> {
  const { room } = bench;
  const { commands = bench.commands } = options;
  try {
    await room.checkout(revision);
  } catch (error) {
    if (!(error instanceof SetUpError)) throw error;
    const { message, remedy } = error.diagnostic;
    const ending = { ending: message, remedy, exitCode: undefined, couldNotRun: true, timedOut: false, seconds: 0 };
    return [
      { command: { kind: 'set-up', line: error.command }, ...ending, output: error.output.split('\n'), tests: [] },
    ];
  }
  const runs: CommandRun[] = [];
  let status = commands.length > 1 ? await readStatus(room) : [];
  for (const command of commands) {
    runs.push(await runOne(bench, command, options));
    if (command !== commands.at(-1)) status = await undoEdits(bench, command, status);
  }
  return runs;
}

/** The test command alone, after only those commands that build something. `like` is a run that passed. */
export async function runTests(
  bench: Bench,
  revision: string,
  like?: CommandRun,
  isRerun = false,
): Promise<CommandRun> {
  const commands = bench.commands.filter((command) => command.kind === 'test' || bench.builders.has(command));
  const seconds = like && Math.ceil(Math.max(PATIENCE.seconds, PATIENCE.factor * like.seconds));
  const run = (await runCommands(bench, revision, { commands, seconds, isRerun })).at(-1);
  if (!run) throw new Error('there is no test command');
  return run;
}

/** Runs the tests again if only such tests failed as passed on the `base`, and gives the run that counts. */
export async function withRerun(
  bench: Bench,
  revision: string,
  run: CommandRun,
  base?: CommandRun,
): Promise<CommandRun> {
  if (!bench.readsNames || run.command.kind !== 'test' || isGreen(run, base) || run.timedOut || run.couldNotRun)
    return run;
  const failed = failedTests(run, base);
  const wasSound =
    !base || (isGreen(base, base) && commonTests(failed, withOutcome('passed', base.tests)).length === failed.length);
  if (!wasSound) return run;
  const again = await runTests(bench, revision, undefined, true);
  // Ending early is no way to pass.
  if (!isGreen(again, base) || commonTests(failed, withOutcome('passed', again.tests)).length < failed.length)
    return run;
  for (const name of failed.length > 0 ? failed.map(testLabel) : [run.command.line]) bench.flaky.add(name);
  return again;
}

async function runOne(bench: Bench, command: ProjectCommand, { seconds, isRerun }: RunOptions): Promise<CommandRun> {
  const { project, room, report } = bench;
  const isTest = command.kind === 'test';
  if (isTest) bench.testRuns++;
  const recorder = isTest && bench.readsNames ? recordTests(command.line, { ...room, report, isRerun }) : undefined;
  const env = { LL_ISSUE_ID: bench.issueId ?? '', LL_STEP: 'verify' };
  const { content } = projectRedactor(project);
  const clean = (text: string): string => content(text).replaceAll(`${room.path}/`, '');
  const limit = Math.min(seconds ?? Infinity, project.config.workflow.command_timeout_seconds);
  return captureRun(command, { seconds: limit, clean, recorder }, (script, options) =>
    room.run(script, { ...options, env }),
  );
}

/** The commit, and then a row for each file that differs from it. */
async function readStatus(room: CleanRoom): Promise<string[]> {
  const line = "git rev-parse HEAD | tr '\\n' '\\0'; git status --porcelain -z --no-renames --ignored";
  return splitOnNul((await room.run(line)).stdout);
}

/** A linter's `--fix` does not land, so the tests must not see it. Ignored files stay: they may be a build. */
async function undoEdits(bench: Bench, command: ProjectCommand, before: string[]): Promise<string[]> {
  const rows = (await readStatus(bench.room)).filter((row) => !before.includes(row));
  const ignored = rows.filter((row) => row.startsWith('!!'));
  if (ignored.some((row) => !CACHE.test(row.slice(3)))) bench.builders.add(command);
  if (rows.length > ignored.length) {
    const added = rows.filter((row) => row.startsWith('??')).map((row) => row.slice(3));
    await bench.room.run(
      `${shellLine(['git', 'reset', '--hard', before[0] ?? 'HEAD'])}; ${shellLine(['rm', '-rf', '--', ...added.map((path) => `${bench.room.path}/${path}`)])}`,
    );
  }
  return [...before, ...ignored];
}
