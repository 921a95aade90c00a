import type { Spent } from '../../../workflow/index.js';
import type { Tone } from '../ui/badge.js';

const STATE_TONES: Readonly<Record<string, Tone>> = {
  open: 'neutral',
  queued: 'neutral',
  deferred: 'neutral',
  cancelled: 'neutral',
  stopped: 'neutral',
  waiting: 'warn',
  held: 'warn',
  handed_over: 'info',
  not_ready: 'warn',
  blocked: 'warn',
  exhausted: 'warn',
  failed: 'bad',
  interrupted: 'bad',
  ready: 'info',
  done: 'good',
  finished: 'good',
};

/** Of an issue or a run. Any other state is work under way. */
export const chooseTone = (state: string): Tone => STATE_TONES[state] ?? 'accent';

export function duration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  const minutes = Math.floor(whole / 60);
  return minutes < 60 ? `${minutes} min ${whole % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Some hosts report tokens but no price, which is not the same as free. */
export function cost({ cost_usd: dollars, requests }: Spent): string {
  if (dollars === 0) return requests > 0 ? 'Not reported' : '$0';
  return `$${dollars.toFixed(dollars < 0.01 ? 4 : 2)}`;
}

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const MOMENT = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });
const CLOCK = new Intl.DateTimeFormat('en', { timeStyle: 'medium', hourCycle: 'h23' });

export const tokens = (spent: Spent): string => COMPACT.format(spent.input_tokens + spent.output_tokens);
export const formatTime = (time: string | null): string => formatted(MOMENT, time);
export const clock = (time: string): string => formatted(CLOCK, time);

function formatted(format: Intl.DateTimeFormat, time: string | null): string {
  const instant = Date.parse(time ?? '');
  return Number.isNaN(instant) ? '' : format.format(instant);
}

export function spending(spent: Spent): Record<string, string | number> {
  return { Cost: cost(spent), 'Model requests': spent.requests, Tokens: tokens(spent) };
}
