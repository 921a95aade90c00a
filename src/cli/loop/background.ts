// A background run is this same command line, started again in a session of its own with its output in a log.
import { spawn } from 'node:child_process';
import { claimLog, newLog } from '../../loops/index.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';

const LOG_VARIABLE = 'TIEBREAK_LOOP_LOG';

interface Started {
  readonly loop: string;
  /** Null while it may still be queued behind another loop. */
  readonly instance: string | null;
}

export type Launch =
  | (Started & { readonly pid: number | undefined; readonly log_file: string })
  | { readonly refusal: string; readonly exitCode: number | null };

/** Waits until the run has begun or was refused, so that a refusal reaches the caller and not only the log. */
export async function launch(project: Project): Promise<Launch> {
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
export function launcher(): ((started: Started) => void) | undefined {
  const log = process.env[LOG_VARIABLE];
  delete process.env[LOG_VARIABLE];
  if (log === undefined || !process.send) return undefined;
  return (started) => {
    if (started.instance !== null) claimLog(log, started.instance);
    // The caller may be gone, which is no reason to end the run.
    if (process.connected) process.send?.(started, () => undefined);
  };
}
