import { counted } from '../../base/wording.js';
import { shellWord } from '../../formats/shell.js';
import { oneLine } from '../../formats/text.js';
import type { Ask, LoopResult, LoopRunState } from '../../loops/index.js';
import { withCommand } from '../../loops/index.js';
import { type Style, styled } from '../output.js';

type Status = LoopRunState['status'];

const STATUSES: Readonly<Record<Status, readonly [Style, phrase: string]>> = {
  running: ['cyan', 'is running'],
  succeeded: ['green', 'succeeded'],
  failed: ['red', 'failed'],
  exhausted: ['red', 'is exhausted'],
  timed_out: ['red', 'timed out'],
  error: ['red', 'ended in an error'],
  stopped: ['yellow', 'stopped'],
  interrupted: ['yellow', 'was interrupted'],
  handoff: ['yellow', 'handed off'],
  waiting: ['yellow', 'is waiting'],
};

export function styledStatus(status: Status): string {
  return styled(STATUSES[status][0], status);
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 60) return `${minutes} min ${Math.floor(milliseconds / 1000) % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

interface Standing extends Pick<LoopResult, 'loop' | 'final_state' | 'iterations' | 'duration_ms' | 'reason' | 'ask'> {
  readonly status: Status;
  readonly resumable: boolean;
}

/** Where a run stands, why, and the command that takes it further. */
export function formatStanding(run: Standing, program: string): string {
  const [style, phrase] = STATUSES[run.status];
  const spent = `${counted(run.iterations, 'step')}, ${duration(run.duration_ms)}`;
  const headline = `${oneLine(run.loop)} ${styled(style, phrase)} at ${oneLine(run.final_state)} (${spent}).`;
  if (run.ask && run.ask.answer === undefined) return `${headline}\n\n${formatAsk(run.ask)}`;
  const why = run.ask ? `Answered: ${run.ask.answer}` : run.reason;
  return [headline, why, run.resumable && resumeHint(program, run.loop)].filter(Boolean).join('\n');
}

export function resumeHint(program: string, loop: string): string {
  return `\`${program} resume ${shellWord(loop)}\` goes on with it.`;
}

export function formatAsk(ask: Ask): string {
  return [
    `${styled('bold', oneLine(`Loop ${ask.loop}, ${ask.state}:`))} ${ask.question.trim()}`,
    ...(ask.options.length > 0 ? [`Options: ${ask.options.map(oneLine).join(', ')}`] : []),
    `Answer: ${withCommand(ask).command}`,
  ].join('\n  ');
}
