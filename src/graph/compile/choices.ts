import { isRecord } from '../../base/records.js';
import type { Log } from '../../decisions/index.js';
import { type Entry, getStatus, parseTime, summarizeEntry, supersededIds } from '../../decisions/index.js';
import { byId, type Choice, type ChoiceOption, type Picks } from './model.js';
import type { Switch } from './types.js';

/** Oldest first, so that in a conflict the earlier decision stands. Most ids are random, so they only break ties. */
export function choicesIn(log: Log): Choice[] {
  const timeOf = ({ timestamp }: Entry): number => parseTime(timestamp) || 0;
  return log.entries
    .filter(({ type, options }) => type === 'decision' || type === 'rule' || options?.length)
    .map((entry) => ({ entry, time: timeOf(entry) }))
    .sort((a, b) => a.time - b.time || byId(a.entry, b.entry))
    .map(({ entry }) => {
      const status = getStatus(log, entry);
      const options = (entry.options ?? []).map(optionOf);
      const named = options.some(({ label }) => label === entry.selected) ? (entry.selected ?? null) : null;
      return {
        id: entry.id,
        title: entry.question?.text || entry.title || summarizeEntry(entry),
        status,
        issue: entry.issue,
        question: entry.question?.id,
        recorded: status === 'active' ? named : null,
        named,
        replaces: supersededIds(entry),
        options,
      };
    });
}

export function optionOf({ label, title, delta }: { label: string; title: string; delta?: unknown }): ChoiceOption {
  const operations = isRecord(delta) ? (delta.operations ?? []) : [];
  return { label, title, operations: Array.isArray(operations) ? operations : [operations] };
}

/** The log's own choices under the overlay. Choosing in a decision retires the ones that it would supersede. */
export function picksOf(choices: readonly Choice[], overlay: Picks): Picks {
  const picks = new Map<string, string>();
  const retired = new Set(choices.filter(({ id }) => overlay.has(id)).flatMap(({ replaces }) => replaces));
  for (const { id, recorded } of choices) {
    const label = overlay.get(id) ?? (retired.has(id) ? null : recorded);
    if (label !== null) picks.set(id, label);
  }
  return picks;
}

export function isOpenToChange({ status, options }: Choice): boolean {
  return options.length > 0 && (status === 'active' || status === 'proposed' || status === 'waiting');
}

/** Those with a delta come first. A retired decision is listed only while it is picked. */
export function switchesOf(choices: readonly Choice[], picks: Picks): Switch[] {
  const rank = ({ options }: Choice): number => Number(options.every(({ operations }) => operations.length === 0));
  return choices
    .filter((choice) => isOpenToChange(choice) || picks.has(choice.id))
    .sort((a, b) => rank(a) - rank(b))
    .map(({ id, title, status, issue, recorded, options }) => ({
      id,
      title,
      status,
      issue,
      recorded,
      selected: picks.get(id) ?? null,
      options: options.map((option) => ({ ...option, operations: option.operations.length })),
    }));
}
