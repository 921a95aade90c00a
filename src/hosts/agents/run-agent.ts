import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fs } from '../../platform/fs.js';
import { ProgramNotStarted } from '../../platform/run-process.js';
import type { Project } from '../../project/project.js';
import { runSandboxed, SCRATCH_PREFIX } from '../../project/sandbox/run-sandboxed.js';
import type { EditRequest, HostFailure, HostResult, TextRequest } from '../host.js';
import type { Meter } from '../meter.js';
import type { Redactor } from '../redact.js';
import type { AgentCall } from './adapter.js';
import { crashed, explained, timedOut } from './failures.js';
import { followAgent } from './follow-agent.js';
import { findLogin } from './logins.js';
import type { AgentSettings } from './settings.js';

export interface Runner {
  readonly project: Project;
  readonly settings: AgentSettings;
  readonly meter: Meter;
  readonly redactor: Redactor;
}

export type Task = TextRequest & Pick<AgentCall, 'access' | 'cwd'> & Partial<EditRequest & Pick<AgentCall, 'schema'>>;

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

function stepEnv({ env, issueId, step }: Task): NodeJS.ProcessEnv {
  return { ...env, LL_ISSUE_ID: issueId, LL_STEP: step };
}

function failed(failure: HostFailure): HostResult<never> {
  return { ok: false, failure };
}
