// One session of a run, with its lock held: from the start or a resume to the end record.
import { timestamp } from '../../base/clock.js';
import { errorMessage } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import type { Journal, LiveRun } from '../../engine/index.js';
import { endLeftovers, projectRedactor, type Redactor } from '../../hosts/index.js';
import { processRecordsIn } from '../../platform/process-record.js';
import { type ProcessSeries, startSeries } from '../../platform/process-series.js';
import type { Project } from '../../project/project.js';
import type { Loop } from '../loop.js';
import type { Services } from '../steps.js';
import { CALLERS_VARIABLE, listCallers } from './claim-scope.js';
import { driveLoop } from './drive-loop.js';
import { completion } from './events.js';
import type { SubLoops } from './preflight.js';
import { begin, type Progress, type Start } from './progress.js';
import { changeContext, type Replay, type Summary, timeSpent } from './replay.js';
import type { LoopEvent, LoopResult } from './run-types.js';
import { Interruption, type Session } from './session.js';
import { fileName } from './stores.js';

export interface Watch {
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: LoopEvent) => void;
}

interface SessionPlan extends Pick<Session, 'instance' | 'runDir' | 'delay'> {
  readonly project: Project;
  readonly loop: Loop;
  readonly services: Services;
  readonly subLoops: SubLoops;
  readonly start: Start;
  readonly past: Replay | undefined;
  /** To the context of a resumed run. */
  readonly changes: Start['context'] | undefined;
}

export async function runSession(plan: SessionPlan, live: LiveRun, { signal, onEvent }: Watch): Promise<LoopResult> {
  const { project, loop, services, instance, start, past, changes } = plan;
  const redactor = projectRedactor(project);
  const journal = redactedJournal(live.journal, redactor);
  const broken = new AbortController();
  let series: ProcessSeries | undefined;
  let isOver = false;
  // Listeners are called from streams and hosts, where an exception would end the process.
  const guarded = (work: () => void): void => {
    try {
      if (!isOver) work();
    } catch (error) {
      broken.abort(error);
    }
  };
  const session: Session = {
    ...plan,
    loop: loop.name,
    journal,
    signal: AbortSignal.any([live.stopped, broken.signal, ...(signal ? [signal] : [])]),
    resuming: past?.frames ?? [],
    counters: past?.counters ?? new Map(),
    asked: past?.ask,
    stack: [],
    emit:
      onEvent &&
      ((depth, event) =>
        guarded(() => onEvent(withoutSecrets({ ...event, ts: timestamp(project.clock), depth }, redactor)))),
    shell: () => (series ??= openShell(project, loop)),
    subLoop: plan.subLoops,
  };
  if (changes && Object.keys(changes).length > 0) journal.append({ type: 'input', values: { context: changes } });
  changeContext(session.resuming, changes);
  for (const [key, used] of past?.spent ?? []) services.meter?.restore(key, used);
  services.meter?.onUse((key, step, used) =>
    guarded(() => journal.append({ type: 'spend', key, step, amounts: { ...used } })),
  );

  const first = session.resuming[0]?.progress ?? begin(start);
  const since = project.clock.now().getTime() - timeSpent(session.resuming);
  session.emit?.(0, { event: live.resumed ? 'loop_resume' : 'loop_start', loop: loop.name, instance });
  const { progress, ending, resumable, ask } = await finish(session, loop, start, first).finally(() => series?.end());

  const duration_ms = project.clock.now().getTime() - since;
  const summary: Summary = { ...ending, final_state: progress.state, iterations: progress.iteration, duration_ms, ask };
  const over = ending.status === 'exhausted' ? 'exhausted' : 'finished';
  journal.append({ type: 'end', status: resumable ? 'stopped' : over, summary });
  session.emit?.(0, completion(ending, progress.state, progress.iteration));
  isOver = true;
  const needs_person = Boolean(ask ?? progress.needsPerson);
  const { captured } = progress;
  const run = { loop: loop.name, instance, run: live.number, resumed: live.resumed };
  return withoutSecrets({ ...run, ...summary, needs_person, captured }, redactor);
}

async function finish(
  session: Session,
  loop: Loop,
  start: Start,
  first: Progress,
): Promise<Pick<Interruption, 'ending' | 'resumable' | 'ask'> & { progress: Progress }> {
  const { project, signal, stack } = session;
  try {
    if ((await endLeftovers(project)) > 0) {
      project.warn({ message: 'a killed run had left processes behind; they have been ended' });
    }
    const { ending, ...progress } = await driveLoop(session, loop, start);
    return { progress, ending, resumable: false };
  } catch (error) {
    const progress = stack[0] ?? first;
    if (error instanceof Interruption) return { progress, ...error };
    if (!signal.aborted) throw error;
    const ending = { status: 'stopped', terminated_by: 'interrupted', reason: errorMessage(signal.reason) } as const;
    return { progress, ending, resumable: true };
  }
}

function openShell(project: Project, loop: Loop): ProcessSeries {
  return startSeries({
    cwd: project.root,
    env: { ...project.callerEnv, [CALLERS_VARIABLE]: [...listCallers(project), fileName(loop.name)].join(',') },
    recordIn: processRecordsIn(project.git, project.state),
    mostCharacters: LIMITS.actionOutputCharacters,
  });
}

/** A copy of plain JSON without the environment's secrets. */
function withoutSecrets<T>(value: T, { content }: Redactor): T {
  const text = JSON.stringify(value);
  if (content(text) === text) return value;
  return JSON.parse(text, (_key, item: unknown) => (typeof item === 'string' ? content(item) : item));
}

function redactedJournal(journal: Journal, redactor: Redactor): Journal {
  return { past: journal.past, append: (record) => journal.append(withoutSecrets(record, redactor)) };
}
