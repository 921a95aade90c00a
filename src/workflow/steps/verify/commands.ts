import { projectRedactor } from '../../../hosts/index.js';
import { NO_REPOSITORY } from '../../../platform/git/run.js';
import { runProcess } from '../../../platform/run-process.js';
import type { Candidate, Objection } from './candidate.js';

export interface ProjectCommand {
  readonly kind: 'type' | 'lint' | 'test';
  readonly line: string;
}

export interface CommandFailure<Command = ProjectCommand> extends Objection {
  readonly command: Command;
  /** Redacted, and without the worktree's own path. */
  readonly output: readonly string[];
}

// The first lines often hold the cause, and the last ones the summary.
const FIRST_LINES = 30;
const LAST_LINES = 70;
const LINE_CHARACTERS = 300;
const NOT_FOUND = 127;

/** The base commit's commands, quickest first. The checkout may add one that the base lacks, and never replace one. */
export function projectCommands({ config, project }: Pick<Candidate, 'config' | 'project'>): ProjectCommand[] {
  const commands = (['type', 'lint', 'test'] as const).flatMap((kind) => {
    const line = config.project[`${kind}_cmd`]?.trim() || project.config.project[`${kind}_cmd`]?.trim();
    return line ? [{ kind, line }] : [];
  });
  return commands.filter(({ line }, index) => commands.findLastIndex((other) => other.line === line) === index);
}

export async function runCommand<Command extends { readonly kind: string; readonly line: string }>(
  { project, work }: Pick<Candidate, 'project'> & { readonly work: Pick<Candidate['work'], 'id' | 'root' | 'path'> },
  command: Command,
  signal: AbortSignal | undefined,
): Promise<CommandFailure<Command> | undefined> {
  const { kind, line } = command;
  const { stripVTControlCharacters } = process.getBuiltinModule('node:util');
  const seconds = project.config.workflow.command_timeout_seconds;
  const lines: string[] = [];
  let dropped = 0;
  const result = await runProcess(line, {
    cwd: work.root,
    env: { ...NO_REPOSITORY, LL_ISSUE_ID: work.id, LL_STEP: 'verify' },
    timeoutMs: seconds * 1000,
    signal,
    onLine(text) {
      if (text.trim() === '' || lines.push(text.slice(0, 20 * LINE_CHARACTERS)) <= FIRST_LINES + LAST_LINES) return;
      lines.splice(FIRST_LINES, 1);
      dropped++;
    },
  });
  const { exitCode, timedOut } = result;
  if (exitCode === 0 && !timedOut) return undefined;
  if (dropped > 0) lines.splice(FIRST_LINES, 0, `… ${dropped} lines left out …`);
  // Secrets go before lines are shortened, which could cut one in two.
  const output = projectRedactor(project)
    .content(stripVTControlCharacters(lines.join('\n')))
    .split('\n')
    .map((text) => `    ${text.slice(0, LINE_CHARACTERS).replace(/[^\P{Cc}\t]/gu, ' ')}`);
  const ending = exitCode === undefined ? `was ended by ${result.signal}` : `exited with ${exitCode}`;
  const hint = exitCode === NOT_FOUND ? ' (a program was not found; workflow.setup_cmd can install it)' : '';
  return {
    command,
    output: lines.length === 0 ? [] : output.map((text) => text.replaceAll(`${work.path}/`, '')),
    reason: `the ${kind} command \`${line}\` ${timedOut ? `timed out after ${seconds} s` : ending}${hint}`,
    advice: lines.length === 0 ? 'It printed nothing.' : `It printed:\n\n${output.join('\n')}`,
  };
}
