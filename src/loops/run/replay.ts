// Reads a loop's journal down to where the run stands, in memory that does not grow with its length.
import { type JournalRecord, streamJournal } from '../../engine/index.js';
import type { StepRecord } from '../../formats/generated/journal-record.js';
import { addUsage, NO_USAGE, type Usage } from '../../hosts/index.js';
import { advance, begin, type Ending, type Progress, type Start, type Visit } from './progress.js';
import type { Ask } from './run-types.js';

export interface Frame {
  readonly progress: Progress;
  readonly wakeAt?: string;
}

/** The `request` of a loop's start record. */
export type RunHeader = {
  readonly loop: string;
  readonly path: string;
  readonly instance: string;
  readonly delay?: number;
  readonly options: Readonly<Record<string, unknown>>;
};

/** The `summary` of its end record. */
export type Summary = Pick<Ending, keyof Ending> & {
  readonly final_state: string;
  readonly iterations: number;
  readonly duration_ms: number;
  readonly ask?: Ask;
};

/** The `values` of an input record. */
type Input = { readonly ask?: Ask; readonly context?: Readonly<Record<string, unknown>> };

export interface Replay {
  heading?: RunHeader;
  definition?: string;
  started_at: string;
  updated_at: string;
  /** The loop and the sub-loops that it is in, outermost first. */
  readonly frames: Frame[];
  readonly counters: Map<string, number>;
  readonly spent: Map<string, Usage>;
  ask?: Ask;
  /** Absent while it runs, and after a kill. */
  end?: Summary;
  over: boolean;
}

export function frameKey(depth: number, loop: string): string {
  return `${depth}:${loop}`;
}

/** A loop's own figure does not yet hold the time of the sub-loop that it is in. */
export function timeSpent(frames: readonly Frame[]): number {
  return frames.reduce((sum, { progress }) => sum + progress.elapsed_ms, 0);
}

export function emptyReplay(): Replay {
  return { started_at: '', updated_at: '', frames: [], counters: new Map(), spent: new Map(), over: false };
}

export function replayJournal(path: string): Replay {
  const fold = emptyReplay();
  for (const record of streamJournal(path)) replayRecord(fold, record);
  return fold;
}

export function replayRecord(fold: Replay, record: JournalRecord): void {
  const { frames } = fold;
  fold.updated_at = record.at;
  fold.ask = askIn(record) ?? fold.ask;
  if (record.type === 'start') {
    Object.assign(fold, { heading: record.request, definition: record.definition, started_at: record.at });
  } else if (record.type === 'begin') {
    frames.length = Number.parseInt(record.key, 10);
    frames.push({ progress: begin(record.input as Start) });
  } else if (record.type === 'step') {
    const visit = toVisit(record);
    const [frame] = frames.splice(Number.parseInt(record.key, 10));
    if (frame) frames.push({ progress: advance(frame.progress, visit), wakeAt: visit.wakeAt });
    if (visit.counter) fold.counters.set(visit.counter.key, visit.counter.count);
    fold.ask = undefined;
  } else if (record.type === 'input') changeContext(frames, (record.values as Input).context);
  else if (record.type === 'spend') {
    fold.spent.set(record.key, addUsage(fold.spent.get(record.key) ?? NO_USAGE, record.amounts));
  } else if (record.type === 'resume') fold.end = undefined;
  else if (record.type === 'end') Object.assign(fold, { end: record.summary, over: record.status !== 'stopped' });
}

/** The question that a record asks or answers. */
export function askIn(record: JournalRecord | undefined): Ask | undefined {
  if (record?.type === 'end') return (record.summary as Summary).ask;
  return record?.type === 'input' ? (record.values as Input).ask : undefined;
}

export function toVisit(record: StepRecord): Visit {
  return record.event as Visit;
}

export function changeContext(frames: Frame[], changes: Input['context']): void {
  const [root] = frames;
  if (!root || !changes) return;
  frames[0] = { ...root, progress: { ...root.progress, context: { ...root.progress.context, ...changes } } };
}
