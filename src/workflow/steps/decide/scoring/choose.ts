import type { Scorecard, ScoredOption } from './scorecard.js';

interface Choice {
  readonly selected: string | null;
  readonly reason: string;
}

/**
 * The option that a host may choose alone, if any. A vetoed option is never chosen, but its score still counts against
 * the rest: when the log forbids the best option, a person should weigh the two, and second best does not win by default.
 */
export function choose({ options, abstained, reason }: Omit<Scorecard, 'by'>, minMargin: number): Choice {
  const [best, runnerUp] = options.toSorted((one, other) => other.total - one.total);
  const vetoes = options.filter((option) => option.vetoes.length > 0).map(vetoOf);
  const waiting = (cause: string): Choice => ({ selected: null, reason: [cause, ...vetoes].join(' ') });
  if (!best || !runnerUp) return waiting('A choice needs two or more options.');
  if (vetoes.length === options.length) return waiting('Every option is vetoed.');
  if (abstained) return waiting(reason);
  const lead = best.total - runnerUp.total;
  if (lead === 0) return waiting(`Options ${best.label} and ${runnerUp.label} tie at ${best.total}/12.`);
  if (best.vetoes.length > 0) return waiting(`Option ${best.label} scores best, but only a person may choose it.`);
  const leads = `Option ${best.label} leads Option ${runnerUp.label} by ${lead} ${lead === 1 ? 'point' : 'points'}`;
  if (lead < minMargin) return waiting(`${leads}, and workflow.min_margin asks for ${minMargin}.`);
  return { selected: best.label, reason: [`${leads}.`, reason, ...vetoes].filter(Boolean).join(' ') };
}

/** The score table lists every veto, so a reason needs only one. */
function vetoOf({ label, vetoes: [first, ...others] }: ScoredOption): string {
  return `Option ${label} is vetoed: ${first}${others.length > 0 ? ` (and ${others.length} more)` : ''}.`;
}
