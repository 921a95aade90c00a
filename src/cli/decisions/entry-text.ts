import type { Actor, ListedEntry } from '../../decisions/index.js';

/** An entry as little-loops lists it, with one more line when it is provisional or does not bind. */
export function formatListing(entry: ListedEntry): string {
  const noted = entry.status !== 'active' || entry.provisional;
  return headline(entry) + coreFields(entry) + (noted ? line('status', statusText(entry)) : '');
}

export function headline({ id, type, category, labels }: ListedEntry): string {
  return `${id}  [${type}]  ${category}${labels.length > 0 ? `  (${labels.join(', ')})` : ''}`.replace(/\n/g, ' ');
}

export function coreFields(entry: ListedEntry): string {
  const { rationale, outcome } = entry;
  return (
    ownFields(entry) +
    field('rationale', rationale) +
    field('outcome', outcome && `${outcome.result} @ ${outcome.measured_at}`)
  );
}

function ownFields(entry: ListedEntry): string {
  if (entry.type === 'exception') return line('rule_ref', entry.rule_ref);
  if (entry.type !== 'coupling') return line('rule', entry.rule);
  return [
    line('if_changed', entry.if_changed),
    line('then_check', entry.then_check?.join(', ')),
    line('tier', entry.tier),
    field('archetype', entry.archetype),
  ].join('');
}

export function statusText({ status, superseded_by: successors, provisional, decided_by: by }: ListedEntry): string {
  if (status === 'superseded' && successors) return `superseded by ${successors.join(', ')}`;
  return provisional && by ? `${status}, provisional (chosen by ${actorText(by)}, not confirmed by a person)` : status;
}

export function actorText({ kind, name, host, model }: Actor): string {
  if (kind === 'person') return name ?? 'a person';
  return `${host ?? 'a host'}${model ? ` with ${model}` : ''}`;
}

/** A line break and the line for a value, or nothing when it is empty. */
export function field(name: string, value: string | undefined): string {
  return value ? line(name, value) : '';
}

/** Further lines of a value are indented, so that no text can pass for another entry or key. */
function line(name: string, value = ''): string {
  return `\n  ${name}: ${value.includes('\n') ? value.trimEnd().replaceAll('\n', '\n    ') : value}`;
}
