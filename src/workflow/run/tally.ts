import type { Usage } from '../../hosts/index.js';

const ORDER = ['done', 'ready', 'waiting', 'not_ready', 'blocked', 'failed'];

/** As in `2 ready, 1 waiting`. */
export function tally(states: readonly string[]): string {
  return [...new Set([...ORDER, ...states])]
    .filter((state) => states.includes(state))
    .map((state) => `${states.filter((other) => other === state).length} ${state}`)
    .join(', ');
}

/** As in `42s`, `3m 05s` or `2h 10m`. */
export function duration(seconds: number): string {
  const whole = Math.floor(seconds);
  const parts = (large: number, unit: string, small: number, subunit: string): string =>
    `${Math.floor(large)}${unit} ${String(Math.floor(small) % 60).padStart(2, '0')}${subunit}`;
  if (whole < 60) return `${whole}s`;
  return whole < 3600 ? parts(whole / 60, 'm', whole, 's') : parts(whole / 3600, 'h', whole / 60, 'm');
}

/** Many hosts report no cost, which is not the same as costing nothing. */
export function formatCost({ cost_usd }: Usage): string | undefined {
  return cost_usd > 0 ? `$${cost_usd.toFixed(cost_usd < 0.01 ? 4 : 2)}` : undefined;
}
