import type { TimelineEvent } from '../../../inbox/index.js';
import { sentenceCase } from '../decisions/wording.js';
import type { Tone } from '../ui/badge.js';
import { Part } from '../ui/part.js';
import { InlineText } from '../ui/text.js';
import { clock, duration, moment, toneOf } from './wording.js';

const EVENTS: Readonly<Record<string, readonly [string, Tone?]>> = {
  SCORED: ['Confidence scored'],
  GATE_READ: ['Gate read'],
  UNDECIDED: ['Left for a person to decide', 'warn'],
  PROVEN: ['Checks passed'],
  REJECTED: ['Work rejected', 'bad'],
  RECALLED: ['Called back to the gate', 'warn'],
  OBSTRUCTED: ['Could not land', 'warn'],
  RATE_LIMITED: ['Rate limited', 'warn'],
  FAILED: ['Step failed', 'bad'],
};

/** The latest run first, and each run's steps in their order. */
export function Timeline({ events }: { events: readonly TimelineEvent[] }) {
  const runs = [...new Set(events.map(({ run }) => run))].reverse();
  return (
    <div class="stack">
      {runs.map((run) => {
        const own = events.filter((event) => event.run === run);
        return (
          <Part key={run} title={`Run ${run} · ${moment(own[0]?.at ?? null)}`}>
            <ol class="steps">
              {own.map((event, index) => (
                <Step key={index} event={event} next={own[index + 1]} />
              ))}
            </ol>
          </Part>
        );
      })}
    </div>
  );
}

function Step({ event, next }: { event: TimelineEvent; next: TimelineEvent | undefined }) {
  const { kind, at, to, reason, seconds } = event;
  const [name, tone] = describe(event);
  // A result repeats the reason of the step that led to it.
  const isRepeated = reason && next?.kind === 'result' && next.reason?.includes(reason);
  return (
    <li class={tone && `tone-${tone}`}>
      <div class="row timeline-step">
        <strong>{name}</strong>
        {kind === 'step' && <span class="small muted">→ {sentenceCase(to).toLowerCase()}</span>}
        <time class="small muted" dateTime={at}>
          {seconds !== null && `${duration(seconds)} · `}
          {clock(at)}
        </time>
      </div>
      {reason && !isRepeated && (
        <p class="small muted prose">
          <InlineText text={reason} />
        </p>
      )}
    </li>
  );
}

function describe({ kind, event, to }: TimelineEvent): readonly [string, Tone?] {
  if (kind === 'result') return [sentenceCase(to), toneOf(to)];
  if (event === null) return ['Started'];
  return EVENTS[event] ?? [sentenceCase(event.toLowerCase())];
}
