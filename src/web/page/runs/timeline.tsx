import type { TimelineEvent } from '../../../inbox/index.js';
import { sentenceCase } from '../decisions/wording.js';
import type { Tone } from '../ui/badge.js';
import { Message } from '../ui/message.js';
import { Part } from '../ui/part.js';
import { chooseTone, clock, duration, formatTime } from './wording.js';

const EVENTS: Readonly<Record<string, readonly [string, Tone?]>> = {
  SCORED: ['Confidence scored'],
  GATE_READ: ['Gate read'],
  UNDECIDED: ['Left for a person to decide', 'warn'],
  PROVEN: ['Checks passed'],
  VERIFIED: ['Checks run'],
  KEPT: ['Earlier work kept; no agent started'],
  ASKED: ['The agent asked a question', 'warn'],
  CHANGED: ['The work changed, so it is checked again', 'warn'],
  TIMED_OUT: ['Timed out', 'bad'],
  REVERTED: ['Its work was reverted', 'warn'],
  HELD: ['Held for a person', 'warn'],
  REJECTED: ['Refused by the checks', 'bad'],
  RECALLED: ['Called back to the gate', 'warn'],
  OBSTRUCTED: ['Could not land', 'warn'],
  RATE_LIMITED: ['Rate limited', 'warn'],
  FAILED: ['Step failed', 'bad'],
};

const PERSON_STEPS: Readonly<Record<string, string>> = {
  answer: 'answered',
  'change-answer': 'changed the answer',
  decide: 'logged a decision',
  dismiss: 'dismissed it',
  confirm: 'confirmed it',
  outcome: 'recorded an outcome',
  promote: 'promoted it to a rule',
  approve: 'approved the work',
  reject: 'rejected the work',
  retry: 'sent the work back',
  undo: 'undid a change',
};

/** The latest run first, and each run's steps in their order. What people did stands between the runs. */
export function Timeline({ events }: { events: readonly TimelineEvent[] }) {
  const starts = events.flatMap(({ run }, at) => (at === 0 || run !== events[at - 1]?.run ? at : []));
  const groups = starts.map((start, index) => events.slice(start, starts[index + 1])).reverse();
  return (
    <div class="stack">
      {groups.map((own) => {
        const { run = null, at = null } = own[0] ?? {};
        return (
          <Part key={`${run} ${at}`} title={`${run === null ? 'By hand' : `Run ${run}`} · ${formatTime(at)}`}>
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
          <Message text={reason} />
        </p>
      )}
    </li>
  );
}

function describe({ kind, event, to, by }: TimelineEvent): readonly [string, Tone?] {
  if (kind === 'person') return [`${by} ${PERSON_STEPS[event ?? ''] ?? 'edited an entry'}`, 'accent'];
  if (kind === 'result') return [sentenceCase(to), chooseTone(to)];
  if (event === null) return ['Started'];
  return EVENTS[event] ?? [sentenceCase(event.toLowerCase())];
}
