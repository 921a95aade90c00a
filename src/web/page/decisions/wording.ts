import type { Actor, Entry, Status } from '../../../decisions/index.js';
import type { Tone } from '../ui/badge.js';

export type Result = NonNullable<Entry['outcome']>['result'];

export const STATUS_TONES: Readonly<Record<Status, Tone>> = {
  active: 'good',
  proposed: 'info',
  superseded: 'neutral',
  deprecated: 'neutral',
  dismissed: 'neutral',
};

export const OUTCOMES: Readonly<Record<Result, { name: string; tone: Tone }>> = {
  worked: { name: 'Worked', tone: 'good' },
  mixed: { name: 'Mixed', tone: 'warn' },
  did_not_work: { name: 'Did not work', tone: 'bad' },
  reversed: { name: 'Reversed', tone: 'bad' },
};

export const RESULTS = Object.keys(OUTCOMES) as Result[];

/** The day as the log wrote it: a date alone would shift in a zone west of UTC. */
export const formatDay = (time: string): string => time.slice(0, 10) || 'undated';

export const shortId = (id: string): string => (/^[\da-f]{8}-[\da-f]{4}-/i.test(id) ? id.slice(0, 8) : id);

export function formatActor({ kind, name, host, model }: Actor): string {
  return kind === 'person' ? (name ?? 'a person') : [host ?? 'a host', model].filter(Boolean).join('/');
}

export function sentenceCase(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).replace(/[_-]/g, ' ');
}
