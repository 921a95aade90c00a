import type { Switch } from '../../../graph/index.js';

/** All that the Map shows is in its link, so a what-if can be bookmarked and Back undoes a switch. */
export interface MapLink {
  readonly entity: string | undefined;
  /** The opened folder. */
  readonly path?: string;
  /** The selected part of the code, or dependency. */
  readonly part?: string;
  /** Each is `DECISION=OPTION`. */
  readonly select: readonly string[];
  readonly scenario: string;
  readonly compare: string;
}

export type LinkWith = (change: Partial<MapLink>) => string;

/** A link may name a decision by the start of its id, as the command line may. */
function names(selection: string, decision: Switch): boolean {
  const name = selection.split('=', 1)[0] ?? '';
  return name === decision.id || (!name.includes(':') && name.length > 0 && isShortFor(name, decision));
}

function isShortFor(name: string, decision: Switch): boolean {
  return decision.status === 'waiting' ? decision.id.startsWith(`${name}:`) : decision.id.startsWith(name);
}

/** The selections with one decision set to `label`. What the log already says needs no selection. */
export function flip(link: MapLink, decision: Switch, label: string | null, all: readonly Switch[]): string[] {
  const belongsElsewhere = (selection: string) =>
    all.some(({ id }) => id !== decision.id && selection.startsWith(`${id}=`));
  const others = link.select.filter((selection) => !names(selection, decision) || belongsElsewhere(selection));
  const needless = label === null || (label === decision.recorded && !link.scenario);
  return needless ? others : [...others, `${decision.id}=${label}`];
}

/** What a switch shows. The link is ahead of the result while the server works. */
export function shownOption(link: MapLink, decision: Switch, settled: boolean): string | null {
  if (settled) return decision.selected;
  const asked = decision.options.find(({ label }) => link.select.includes(`${decision.id}=${label}`));
  if (asked) return asked.label;
  return link.scenario || link.select.some((selection) => names(selection, decision))
    ? decision.selected
    : decision.recorded;
}
