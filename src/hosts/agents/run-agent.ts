import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fs } from '../../platform/fs.js';
import { ProgramNotStarted } from '../../platform/run-process.js';
import type { Project } from '../../project/project.js';
import { runSandboxed, SCRATCH_PREFIX } from '../../project/sandbox/run-sandboxed.js';
import {
  type EditRequest,
  type HostFailure,
  type HostResult,
  NO_USAGE,
  type TextRequest,
  type Usage,
} from '../host.js';
import { addUsage, type Meter } from '../meter.js';
import type { Redactor } from '../redact.js';
import type { AgentCall, EventReader } from './adapter.js';
import { parseEvent } from './events.js';
import { crashed, explained, timedOut } from './failures.js';
import { findLogin } from './logins.js';
import type { AgentSettings } from './settings.js';

export interface Runner {
  readonly project: Project;
  readonly settings: AgentSettings;
  readonly meter: Meter;
  readonly redactor: Redactor;
}

export type Task = TextRequest & Pick<AgentCall, 'access' | 'cwd'> & Partial<EditRequest & Pick<AgentCall, 'schema'>>;

interface Follower {
  read(line: string): void;
  /** Aborts when the program has to be ended; `failure` then says why. */
  readonly stopped: AbortSignal;
  failure(): HostFailure | undefined;
  close(): void;
}

// The report that passes a cap is often the program's last. An answer that is paid for is not thrown away.
const FINISHING_MS = 2000;
const ACTIVITY_CHARACTERS = 100;

/** Runs the program once, under the deadlines and caps. It rejects only when the task's signal aborts. */
export async function runAgent(runner: Runner, task: Task): Promise<HostResult<string>> {
  const { project, settings, meter } = runner;
  const { access, cwd, step, issueId, schema, commands = [] } = task;
  task.signal?.throwIfAborted();
  const cap = meter.capReached(issueId);
  if (cap) return failed(cap);

  const scratch = fs.mkdtempSync(join(tmpdir(), SCRATCH_PREFIX));
  // Not the project's `.env`: a key kept there for the application would silently replace the user's login.
  const env = { ...project.callerEnv, ...stepEnv(task) };
  const chosen = { model: settings.modelFor(step), args: settings.argsFor(step), maxCostUsd: meter.costLeft(issueId) };
  try {
    return await runCall(runner, task, { access, cwd, schema, commands, scratch, env, ...chosen });
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

async function runCall(runner: Runner, task: Task, call: AgentCall): Promise<HostResult<string>> {
  const { project, settings, redactor } = runner;
  const { adapter, program, leadingArgs } = settings;
  const { automation } = project.config;
  const { args, env, files = {} } = adapter.launch(call);
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(call.scratch, name), text);

  const reader = adapter.reader(call);
  const follower = followAgent(runner, task, reader);
  try {
    const exit = await runSandboxed(project, [program, ...leadingArgs, ...args], {
      role: findLogin(settings.name, { ...call, root: project.root }),
      readOnly: call.access === 'read',
      writable: prepareHookFolders(project),
      cwd: call.cwd,
      env: { ...stepEnv(task), ...env },
      input: task.prompt,
      timeoutMs: automation.timeout_seconds * 1000,
      idleMs: automation.idle_timeout_seconds * 1000,
      signal: AbortSignal.any([follower.stopped, ...(task.signal ? [task.signal] : [])]),
      scratch: call.scratch,
      onLine: (line, stream) => stream === 'stdout' && follower.read(line),
    });
    if (exit.timedOut) return failed(timedOut(settings, automation, exit.fellSilent));
    const result = reader.end(exit) ?? failed(crashed(exit, redactor));
    return result.ok ? result : failed(explained(result.failure, settings, redactor));
  } catch (error) {
    task.signal?.throwIfAborted();
    if (error instanceof ProgramNotStarted) {
      return failed({ kind: 'misconfigured', message: `${error.diagnostic.message}. ${adapter.installRemedy}` });
    }
    const failure = follower.failure();
    if (failure) return failed(failure);
    throw error;
  } finally {
    follower.close();
  }
}

/** Our hooks run inside the agent, and note there which decisions it has been told of. */
function prepareHookFolders({ git, state }: Project): string[] {
  const folder = join(state.shared, 'deliveries');
  if (git) fs.mkdirSync(folder, { recursive: true });
  return [folder];
}

function stepEnv({ env, issueId, step }: Task): NodeJS.ProcessEnv {
  return { ...env, LL_ISSUE_ID: issueId, LL_STEP: step };
}

function failed(failure: HostFailure): HostResult<never> {
  return { ok: false, failure };
}

/** Turns a running agent's events into activity and metered usage, and says when it must be stopped. */
function followAgent(
  { settings, meter, redactor }: { settings: AgentSettings; meter: Meter; redactor: Redactor },
  { issueId, step, onActivity }: { issueId: string; step: string; onActivity?: (activity: string) => void },
  reader: EventReader,
): Follower {
  const stop = new AbortController();
  let failure: HostFailure | undefined;
  let timer: NodeJS.Timeout | undefined;
  let counted = NO_USAGE;

  function end(reason: HostFailure): void {
    failure ??= reason;
    stop.abort();
  }

  function count(soFar: Partial<Usage>): void {
    const more = (key: keyof Usage): [string, number] => [key, (soFar[key] ?? 0) - counted[key]];
    const increase = Object.fromEntries((Object.keys(NO_USAGE) as (keyof Usage)[]).map(more));
    counted = addUsage(counted, increase);
    meter.record(issueId, step, increase);
  }

  count({ requests: 1 });
  return {
    read(line) {
      const event = parseEvent(line);
      const update = event && reader.read(event);
      if (update?.activity) onActivity?.(redactor.quote(update.activity).slice(0, ACTIVITY_CHARACTERS));
      if (update?.usage) count(update.usage);
      if (update?.failure) end(explained(update.failure, settings, redactor));
      // Another worker may have used up the run's share.
      const cap = event && meter.capReached(issueId);
      if (cap) timer ??= setTimeout(end, FINISHING_MS, cap);
    },
    stopped: stop.signal,
    failure: () => failure,
    close: () => clearTimeout(timer),
  };
}
