import type { Project } from '../../project/project.js';
import { loopEvents } from '../run/run-state.js';
import type { LoopEvent, LoopRunState } from '../run/run-types.js';
import { logOf } from './logs.js';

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

export function eventsOf(run: LoopRunState, filter: EventFilter = {}): LoopEvent[] {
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

export interface LoopStatusReport extends LoopRunState {
  readonly loop_name: string;
  readonly pid_source: 'lock_file' | null;
  readonly log_file: string | null;
  readonly log_updated_ago: string | null;
  readonly last_event: string | null;
  readonly events_file: string;
}

/** A run's state, with the keys that little-loops adds to it. */
export function statusOf(project: Project, run: LoopRunState): LoopStatusReport {
  const log = logOf(project, run.instance);
  const age = log && Math.max(0, Math.round((project.clock.now().getTime() - log.writtenAt) / 1000));
  return {
    ...run,
    loop_name: run.loop,
    pid_source: run.pid === null ? null : 'lock_file',
    log_file: log?.path ?? null,
    log_updated_ago: age === undefined ? null : `${age}s ago`,
    last_event: eventsOf(run, { tail: 1 })[0]?.event ?? null,
    events_file: run.journal,
  };
}
