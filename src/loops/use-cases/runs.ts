// A loop's runs: finding them, their status, events and logs, and stopping one.

import { basename, dirname, join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { type StopReport, stopRun } from '../../engine/index.js';
import { endLeftovers } from '../../hosts/index.js';
import { fileError, listNames } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';
import { STEP_CATALOGUE } from '../actions/catalogue.js';
import { findLoop, loadLoop } from '../definition/load-loop.js';
import { latestLoopRuns, listLoopRuns, loopEvents, loopRunName, readLoopRun } from '../run/run-state.js';
import type { LoopEvent, LoopRunState } from '../run/run-types.js';

export interface EventFilter {
  /** Keeps the last so many; 0 keeps all. */
  readonly tail?: number;
  readonly event?: string;
  readonly state?: string;
  /** Milliseconds since the epoch. */
  readonly since?: number;
  /** Lines of output would crowd out the rest, so they are left out unless this or `event` asks for them. */
  readonly withOutput?: boolean;
}

export interface LoopStatusReport extends LoopRunState {
  readonly loop_name: string;
  readonly pid_source: 'lock_file' | null;
  readonly log_file: string | null;
  readonly log_updated_ago: string | null;
  readonly last_event: string | null;
  readonly events_file: string;
}

const KEPT_FILES = 100;

const logFolder = (project: Project): string => join(project.state.own, 'loop-logs');
const logLink = (folder: string, instance: string): string => join(folder, `${encodeURIComponent(instance)}.log`);

/** Runs are kept under a loop's `name`, and a user may give its file instead. The file may be broken or gone by now. */
export function findLatestRun(project: Project, typed: string): LoopRunState | undefined {
  const named = readLoopRun(project, typed);
  const file = named ? undefined : findLoop(project, typed);
  if (!file) return named;
  const { loop } = loadLoop(project, typed, { steps: STEP_CATALOGUE });
  return loop ? readLoopRun(project, loop.name) : latestLoopRuns(project).find(({ path }) => path === file.path);
}

export function requireLatestRun(project: Project, typed: string): LoopRunState {
  const run = findLatestRun(project, typed);
  if (run) return run;
  throw new TiebreakError(`no loop named ${JSON.stringify(typed)} has run here`, {
    remedy: '`tiebreak loop status` lists those that have.',
  });
}

/** Newest first. */
export function listRunsOfLoop(project: Project, typed: string): LoopRunState[] {
  const latest = findLatestRun(project, typed);
  return latest ? listLoopRuns(project, latest.loop) : [];
}

/** Takes a run's instance id, its number, or `latest`. */
export function requireRun(project: Project, typed: string, id: string): LoopRunState {
  const run = listRunsOfLoop(project, typed).find(
    ({ instance, run: number }) => id === 'latest' || id === instance || id === String(number),
  );
  if (run) return run;
  throw new TiebreakError(`${typed} has no run ${JSON.stringify(id)}`, {
    remedy: '`tiebreak loop history LOOP` lists its runs.',
  });
}

export function isUnfinished({ status, resumable }: LoopRunState): boolean {
  return status === 'running' || resumable;
}

/** Ends a loop's live run so that it can be resumed, and whatever a killed runner left at work. */
export async function stopLoop(
  project: Project,
  typed: string,
): Promise<StopReport & { readonly loop: string; readonly leftovers: number }> {
  const loop = findLatestRun(project, typed)?.loop ?? typed;
  const report = await stopRun(project, loopRunName(loop));
  return { loop, ...report, leftovers: await endLeftovers(project) };
}

export function readLoopEvents(run: LoopRunState, filter: EventFilter = {}): LoopEvent[] {
  const { tail = 0, event, state, since, withOutput } = filter;
  let kept: LoopEvent[] = [];
  for (const found of loopEvents(run, withOutput || event === 'action_output')) {
    if (event !== undefined && found.event !== event) continue;
    if (state !== undefined && !statesIn(found).includes(state)) continue;
    if (since !== undefined && Date.parse(found.ts) < since) continue;
    kept.push(found);
    // A long run's events are never all in memory.
    if (tail > 0 && kept.length > 2 * tail) kept = kept.slice(-tail);
  }
  return kept.slice(-tail);
}

function statesIn(event: LoopEvent): string[] {
  if (event.event === 'route') return [event.from, event.to];
  if (event.event === 'loop_complete') return [event.final_state];
  return 'state' in event ? [event.state] : [];
}

/** A run's state, with the keys that little-loops adds to it. */
export function reportLoopStatus(project: Project, run: LoopRunState): LoopStatusReport {
  const log = findLog(project, run.instance);
  const age = log && Math.max(0, Math.round((project.clock.now().getTime() - log.writtenAt) / 1000));
  return {
    ...run,
    loop_name: run.loop,
    pid_source: run.pid === null ? null : 'lock_file',
    log_file: log?.path ?? null,
    log_updated_ago: age === undefined ? null : `${age}s ago`,
    last_event: readLoopEvents(run, { tail: 1 })[0]?.event ?? null,
    events_file: run.journal,
  };
}

// What a background run prints. A launch gets its file before it has an instance id, which then becomes a link to it.
/** Creates an empty log, and drops those that were written longest ago. */
export function newLog(project: Project): string {
  const folder = logFolder(project);
  const path = join(folder, `${project.clock.now().getTime()}-${process.pid}.log`);
  try {
    project.state.prepare();
    fs.mkdirSync(folder, { recursive: true });
    const newestFirst = listNames(folder)
      .map((name) => ({ file: join(folder, name), at: writtenAt(join(folder, name)) ?? 0 }))
      .sort((a, b) => b.at - a.at);
    for (const { file } of newestFirst.slice(KEPT_FILES)) fs.rmSync(file, { force: true });
    fs.writeFileSync(path, '', { mode: 0o600 });
  } catch (error) {
    throw fileError(error, 'write', path);
  }
  return path;
}

export function claimLog(path: string, instance: string): void {
  const link = logLink(dirname(path), instance);
  fs.rmSync(link, { force: true });
  fs.symlinkSync(basename(path), link);
}

/** The log of a run's latest time in the background. */
function findLog(project: Project, instance: string): { path: string; writtenAt: number } | undefined {
  const link = logLink(logFolder(project), instance);
  const at = writtenAt(link);
  return at === undefined ? undefined : { path: fs.realpathSync(link), writtenAt: at };
}

function writtenAt(path: string): number | undefined {
  return fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs;
}
