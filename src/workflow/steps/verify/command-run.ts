// One run of one command: how it ended, what it printed, and its tests.
import { somePaths } from '../../../base/wording.js';
import { projectRedactor } from '../../../hosts/index.js';
import type { ProcessResult } from '../../../platform/run-process.js';
import type { Project } from '../../../project/project.js';
import { runSandboxed } from '../../../project/sandbox/run-sandboxed.js';
import type { Recorder } from './runners/recorder.js';
import { commonTests, type TestResult, testLabel, withOutcome } from './runners/results.js';

export interface ProjectCommand {
  readonly kind: string;
  readonly line: string;
}

export interface CommandRun {
  readonly command: ProjectCommand;
  /** Undefined unless it ended by itself. */
  readonly exitCode: number | undefined;
  /** Such as `exited with 1`. For a set-up, the whole message. */
  readonly ending: string;
  readonly timedOut: boolean;
  /** A program is missing, or the set-up failed. */
  readonly couldNotRun: boolean;
  readonly remedy?: string;
  readonly seconds: number;
  /** Its first and last lines, redacted. */
  readonly output: readonly string[];
  readonly tests: readonly TestResult[];
}

interface CaptureOptions {
  readonly seconds: number;
  /** Takes secrets and local paths out of text. */
  clean(text: string): string;
  readonly recorder?: Recorder;
}

type Launch = (script: string, options: { timeoutMs: number; onLine(line: string): void }) => Promise<ProcessResult>;

// The first lines often hold the cause, and the last ones the summary.
const FIRST_LINES = 30;
const LAST_LINES = 70;
const LINE_CHARACTERS = 300;
const FAILURES_SHOWN = 10;
const FAILURE_LINES = 15;
const NOT_FOUND = 127;
/** What `go test -v` prints of tests that are fine would push out all else. */
const PROGRESS = /^\s*(=== (RUN|PAUSE|CONT|NAME)|--- PASS:) /;

export async function captureRun(
  command: ProjectCommand,
  { seconds, clean, recorder }: CaptureOptions,
  launch: Launch,
): Promise<CommandRun> {
  const { stripVTControlCharacters } = process.getBuiltinModule('node:util');
  const lines: string[] = [];
  let dropped = 0;
  const onLine = (printed: string): void => {
    const text = stripVTControlCharacters(printed);
    recorder?.read(text);
    if (text.trim() === '' || PROGRESS.test(text)) return;
    if (lines.push(text.slice(0, 20 * LINE_CHARACTERS)) <= FIRST_LINES + LAST_LINES) return;
    lines.splice(FIRST_LINES, 1);
    dropped++;
  };
  const started = performance.now();
  let tests: readonly TestResult[] = [];
  const { exitCode, signal, timedOut } = await launch(recorder?.script ?? command.line, {
    timeoutMs: seconds * 1000,
    onLine,
  }).finally(() => {
    tests = recorder?.finish() ?? [];
  });
  if (dropped > 0) lines.splice(FIRST_LINES, 0, `… ${dropped} lines left out …`);
  // Secrets go before lines are shortened, which could cut one in two.
  const tidy = (text: string): string[] =>
    clean(stripVTControlCharacters(text))
      .split('\n')
      .filter((line) => line.trim() !== '')
      .map((line) => line.slice(0, LINE_CHARACTERS).replace(/[^\P{Cc}\t]/gu, ' '));
  const ending = exitCode === undefined ? `was ended by ${signal}` : `exited with ${exitCode}`;
  return {
    command,
    exitCode: timedOut ? undefined : exitCode,
    ending: timedOut ? `timed out after ${seconds} s` : ending,
    timedOut,
    couldNotRun: exitCode === NOT_FOUND,
    seconds: (performance.now() - started) / 1000,
    output: tidy(lines.join('\n')),
    tests: tests.map((test) => ({
      ...test,
      name: clean(test.name),
      output: test.output && tidy(test.output).slice(0, FAILURE_LINES).join('\n'),
    })),
  };
}

/** Runs a command in the user's own checkout, as a loop does. */
export function runInCheckout(project: Project, command: ProjectCommand, signal?: AbortSignal): Promise<CommandRun> {
  const capture = { seconds: project.config.workflow.command_timeout_seconds, clean: projectRedactor(project).content };
  const env = { LL_ISSUE_ID: '', LL_STEP: 'verify' };
  return captureRun(command, capture, (script, options) =>
    runSandboxed(project, script, { ...options, role: 'command', cwd: project.root, env, signal }),
  );
}

/** Code can force an exit code, so names count too. A failure that the `base` has under exit code 0 is the project's way. */
export function isGreen(run: CommandRun, base?: CommandRun): boolean {
  return run.exitCode === 0 && failedTests(run, base ?? run).length === 0;
}

export function failedTests({ tests }: CommandRun, base?: CommandRun): TestResult[] {
  const failed = withOutcome('failed', tests);
  const tolerated = new Set(base?.exitCode === 0 ? commonTests(failed, withOutcome('failed', base.tests)) : []);
  return failed.filter((test) => !tolerated.has(test));
}

/** One line, for a person. */
export function summarizeFailure(run: CommandRun, base?: CommandRun): string {
  const { command, ending, exitCode } = run;
  if (command.kind === 'set-up') return ending;
  const labels = failedTests(run, base).map(testLabel);
  const which = labels.length === 0 ? '' : `${exitCode === 0 ? ', but' : ';'} these tests failed: ${somePaths(labels)}`;
  const hint = run.couldNotRun ? ' (a program was not found)' : '';
  return `the ${command.kind} command \`${command.line}\` ${ending}${hint}${which}`;
}

/** For the agent. Output is indented, so that it cannot pass for our words. */
export function describeFailure(run: CommandRun, base?: CommandRun): string {
  const indented = (lines: readonly string[]): string => lines.map((line) => `    ${line}`).join('\n');
  const failures = failedTests(run, base)
    .slice(0, FAILURES_SHOWN)
    .map((test) => `Failed: ${testLabel(test)}\n\n${indented(test.output?.split('\n') ?? [])}`.trimEnd());
  const printed = run.output.length === 0 ? 'It printed nothing.' : `It printed:\n\n${indented(run.output)}`;
  return [...failures, printed].join('\n\n');
}
