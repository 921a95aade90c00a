import { spawn } from 'node:child_process';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { TiebreakError, UsageError } from '../../base/errors.js';
import { counted, truncated } from '../../base/wording.js';
import { shellWord } from '../../formats/shell.js';
import { oneLine } from '../../formats/text.js';
import { claimLog, type LoopEvent, type LoopResult, newLog, type RunSettings, type Watch } from '../../loops/index.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';
import { commonOptions, EXIT, loadProject, report } from '../command.js';
import { refuseFlags } from '../little-loops/flags.js';
import { note, print, styled } from '../output.js';
import { interruptible } from '../run/interrupt.js';
import { chooseExitCode, isLegacy, programName } from './program.js';
import { duration, formatStanding } from './run-text.js';

export interface RunFlags extends RunSettings {
  readonly lock?: boolean;
  readonly llm?: boolean;
  readonly background?: boolean;
  readonly quiet?: boolean;
  readonly verbose?: boolean;
  readonly follow?: boolean;
}

const LOG_VARIABLE = 'TIEBREAK_LOOP_LOG';

interface Started {
  readonly loop: string;
  /** Null while it may still be queued behind another loop. */
  readonly instance: string | null;
}

type Launch =
  | (Started & { readonly pid: number | undefined; readonly log_file: string })
  | { readonly refusal: string; readonly exitCode: number | null };

const SHOWN_LINES = 20;
const LINE_WIDTH = 200;

/** The flags that `run` and `resume` share. */
export function addRunFlags(command: Command): Command {
  refuseFlags(command, {
    '--effort [level]': "Set it in the agent CLI's own settings.",
    '--worktree': 'Make one with `git worktree add`, and give it as -C. Issues are implemented in worktrees anyway.',
  });
  return command
    .option('--context <key=value>', 'set a context value or a parameter; may be repeated', contextPair)
    .option('--delay <seconds>', 'wait this long between steps', seconds)
    .option('--host <name>', 'builtin (the default), openai, claude-code, codex, opencode, gemini or command')
    .option('--model <name>', "in place of the host's model")
    .option('--llm-model <name>', 'the model that judges output')
    .option('--no-llm', 'ask no model and start no agent')
    .option('-b, --background', 'return once it has begun; its output goes to a log')
    .option('-q, --queue', 'wait for a loop whose scope overlaps, instead of failing')
    .option('--no-lock', 'run beside loops whose scope overlaps')
    .option('--quiet', 'show no progress')
    .option('-v, --verbose', 'show each action and all that it prints')
    .addOption(new Option('-f, --follow', 'print the progress to stdout').conflicts(['background', 'quiet']));
}

export function readRunSettings(command: Command, flags: RunFlags): RunSettings {
  const noLlm = flags.llm === false || undefined;
  return { ...flags, noLock: flags.lock === false, noLlm, legacyFallback: isLegacy(command) || undefined };
}

/** Does a run here or in the background, shows it, and sets the exit code. */
export async function attend(
  command: Command,
  flags: RunFlags,
  work: (project: Project, watch: Watch) => Promise<LoopResult>,
): Promise<void> {
  const tell = launcher();
  const project = await loadProject(command);
  if (flags.background && !tell) return sendToBackground(command, project);

  const write = flags.follow && !commonOptions(command).json ? print : note;
  const show = flags.quiet ? undefined : progressView(write, flags.verbose);
  const watch: Watch = {
    onQueue(loop) {
      tell?.({ loop, instance: null });
      if (!flags.quiet) note('Waiting for a loop whose scope overlaps…');
    },
    onEvent(event) {
      if ('instance' in event && event.depth === 0) tell?.({ loop: event.loop, instance: event.instance });
      show?.(event);
    },
  };
  const result = await interruptible((signal) => work(project, { ...watch, signal })).catch((error: unknown) => {
    // From `ll-loop run`, 2 would read as a failure terminal.
    throw isLegacy(command) && error instanceof UsageError ? new TiebreakError(error.message) : error;
  });
  const resumable = ['stopped', 'handoff', 'waiting'].includes(result.status);
  report(command, result, () => formatStanding({ ...result, resumable }, programName(command)));
  if (result.needs_person && !result.ask) note(await personHint(project));
  process.exitCode = chooseExitCode(result, isLegacy(command));
}

/** An issue that is not ready needs a person too, but puts no question in the inbox. */
async function personHint(project: Project): Promise<string> {
  const { listInbox } = await import('../../inbox/index.js');
  const { questions } = await listInbox(project);
  const inbox = questions.length > 0 ? '`tiebreak inbox` lists the questions that wait.' : 'No question waits.';
  return `A step left something for a person, and its output says what. ${inbox}`;
}

async function sendToBackground(command: Command, project: Project): Promise<void> {
  const launched = await launch(project);
  if ('refusal' in launched) {
    note(launched.refusal || 'The background process ended before the run began.');
    process.exitCode = launched.exitCode ?? EXIT.failed;
    return;
  }
  report(command, launched, ({ loop, pid, log_file }) =>
    [
      `${loop} is in the background, as process ${pid}.`,
      `Log:    ${log_file}`,
      `Status: ${programName(command)} status ${shellWord(loop)}`,
      `Stop:   ${programName(command)} stop ${shellWord(loop)}`,
    ].join('\n'),
  );
}

function contextPair(pair: string, earlier: Readonly<Record<string, string>> = {}): Record<string, string> {
  const at = pair.indexOf('=');
  const key = pair.slice(0, Math.max(at, 0)).trim();
  if (key === '') throw new InvalidArgumentError('Give KEY=VALUE, such as target=src.');
  return { ...earlier, [key]: pair.slice(at + 1) };
}

function seconds(value: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a number of seconds, such as 2 or 0.5.');
}

// A background run is this same command line, started again in a session of its own with its output in a log.
/** Waits until the run has begun or was refused, so that a refusal reaches the caller and not only the log. */
async function launch(project: Project): Promise<Launch> {
  const log = newLog(project);
  const output = fs.openSync(log, 'a');
  const child = spawn(process.execPath, process.argv.slice(1), {
    detached: true,
    stdio: ['ignore', output, output, 'ipc'],
    env: { ...process.env, [LOG_VARIABLE]: log },
  });
  fs.closeSync(output);
  return new Promise((resolve, reject) => {
    const refused = (exitCode: number | null): void => {
      resolve({ refusal: fs.readFileSync(log, 'utf8').trim(), exitCode });
      fs.rmSync(log, { force: true });
    };
    child.once('error', reject).once('close', refused);
    child.once('message', (started: Started) => {
      child.off('close', refused).unref();
      if (child.connected) child.disconnect();
      resolve({ ...started, pid: child.pid, log_file: log });
    });
  });
}

/** In a process that `launch` started, gives the way to report back. Call it before any child can inherit the mark. */
function launcher(): ((started: Started) => void) | undefined {
  const log = process.env[LOG_VARIABLE];
  delete process.env[LOG_VARIABLE];
  if (log === undefined || !process.send) return undefined;
  return (started) => {
    if (started.instance !== null) claimLog(log, started.instance);
    // The caller may be gone, which is no reason to end the run.
    if (process.connected) process.send?.(started, () => undefined);
  };
}

/** Tells a run as it goes: each state, the start of what it prints, its verdict, and where that leads. */
function progressView(write: (text: string) => void, verbose = false): (event: LoopEvent) => void {
  let printed = 0;
  let outcome: string[] = [];
  return (event) => {
    const say = (text: string): void => write(`${'    '.repeat(event.depth)}${text}`);
    switch (event.event) {
      case 'loop_resume':
        return say(`Resuming ${oneLine(event.instance)}.`);
      case 'state_enter':
        printed = 0;
        outcome = [];
        return say(`${styled('dim', `[${event.iteration}]`)} ${styled('cyan', oneLine(event.state))}`);
      case 'action_start':
        if (verbose) for (const line of event.action.trim().split('\n')) say(styled('dim', `  > ${line}`));
        return;
      case 'action_output':
        printed += 1;
        if (verbose) say(`  | ${event.line}`);
        else if (printed <= SHOWN_LINES) say(`  | ${clipped(event.line)}`);
        return;
      case 'action_complete':
        if (!verbose && printed > SHOWN_LINES) {
          say(styled('dim', `  … ${counted(printed - SHOWN_LINES, 'more line')}; --verbose shows all`));
        }
        printed = 0;
        outcome = [...(event.exit_code === 0 ? [] : [`exit ${event.exit_code}`]), duration(event.duration_ms)];
        return;
      case 'evaluate':
        outcome.unshift(oneLine(event.verdict));
        return;
      case 'route':
        say(`  → ${oneLine(event.to)}${outcome.length > 0 ? styled('dim', ` (${outcome.join(', ')})`) : ''}`);
        outcome = [];
        return;
      case 'wait':
        return say(styled('yellow', `  Waiting until ${event.until}: ${oneLine(event.reason)}`));
    }
  };
}

/** Keeps the spaces, since output is often laid out in columns. */
function clipped(line: string): string {
  return truncated(line, LINE_WIDTH);
}
