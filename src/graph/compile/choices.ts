import { TiebreakError, UsageError } from '../../base/errors.js';
import { isRecord } from '../../base/records.js';
import {
  type Entry,
  type EntryOption,
  findTarget,
  getStatus,
  type Log,
  parseTime,
  type ScenarioRecord,
  summarizeEntry,
  supersededIds,
} from '../../decisions/index.js';
import { idKey } from '../../issues/index.js';
import {
  byId,
  type Choice,
  type ChoiceOption,
  type Conflict,
  type Picks,
  type Selections,
  type Switch,
} from './model.js';

interface Known {
  readonly log: Log;
  readonly choices: readonly Choice[];
}

/** Oldest first, so that in a conflict the earlier decision stands. Most ids are random, so they only break ties. */
export function listChoices(log: Log): Choice[] {
  const timeOf = ({ timestamp }: Entry): number => parseTime(timestamp) || 0;
  return log.entries
    .filter(({ type, options }) => type === 'decision' || type === 'rule' || options?.length)
    .map((entry) => ({ entry, time: timeOf(entry) }))
    .sort((a, b) => a.time - b.time || byId(a.entry, b.entry))
    .map(({ entry }) => {
      const status = getStatus(log, entry);
      const options = (entry.options ?? []).map(findOption);
      const named = options.some(({ label }) => label === entry.selected) ? (entry.selected ?? null) : null;
      return {
        id: entry.id,
        title: entry.question?.text || entry.title || summarizeEntry(entry),
        status,
        issue: entry.issue,
        question: entry.question?.id,
        recorded: status === 'active' ? named : null,
        named,
        accepted: status === 'active' && named === null ? summarizeEntry(entry) : undefined,
        replaces: supersededIds(entry),
        options,
      };
    });
}

export function findOption({ label, title, delta, vetoes }: EntryOption): ChoiceOption {
  const operations = isRecord(delta) ? (delta.operations ?? []) : [];
  return { label, title, operations: Array.isArray(operations) ? operations : [operations], vetoes };
}

/** The log's own choices under the overlay. Choosing in a decision retires the ones that it would supersede. */
export function currentPicks(choices: readonly Choice[], overlay: Picks): Picks {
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
export function listSwitches(choices: readonly Choice[], picks: Picks): Switch[] {
  const rank = ({ options }: Choice): number => Number(options.every(({ operations }) => operations.length === 0));
  return choices
    .filter((choice) => isOpenToChange(choice) || picks.has(choice.id))
    .sort((a, b) => rank(a) - rank(b))
    .map(({ id, title, status, issue, recorded, accepted, options }) => ({
      id,
      title,
      status,
      issue,
      recorded,
      selected: picks.get(id) ?? null,
      accepted,
      options: options.map(({ label, title, operations, vetoes }) => ({
        label,
        title,
        operations: operations.length,
        ...(vetoes?.length && { vetoes }),
      })),
    }));
}

// From what a person typed, or a scenario holds, to decisions and options.
/** A slip in what was just typed is an error: a graph that ignored it would pass for the answer. */
export function typedPicks(known: Known, selections: Selections): Picks {
  const picks = new Map<string, string>();
  for (const [decision, option] of Object.entries(selections)) {
    const choice = findChoice(known, decision.trim());
    const label = findLabel(choice, option.trim());
    if ((picks.get(choice.id) ?? label) !== label) {
      throw new UsageError(`${choice.id} is given two options`, { remedy: 'Give one.' });
    }
    picks.set(choice.id, label);
  }
  return picks;
}

/** A saved scenario may have outlived a decision or an option. That is a conflict, and the rest of it applies. */
export function savedPicks(known: Known, selections: Selections): { picks: Picks; conflicts: Conflict[] } {
  const picks = new Map<string, string>();
  const conflicts: Conflict[] = [];
  for (const [decision, option] of Object.entries(selections)) {
    let choice: Choice | undefined;
    try {
      choice = findChoice(known, decision);
      picks.set(choice.id, findLabel(choice, option));
    } catch (error) {
      if (!(error instanceof TiebreakError)) throw error;
      const message = `the scenario selects ${decision}=${option}, but ${error.diagnostic.message}`;
      conflicts.push({ kind: choice ? 'unknown_option' : 'unknown_decision', decision, option, message });
    }
  }
  return { picks, conflicts };
}

function findChoice({ log, choices }: Known, typed: string): Choice {
  const isEntry = log.entries.some(({ id }) => id === typed);
  const asked = isEntry ? [] : findAsked(choices, typed);
  if (asked.length > 1) {
    throw new UsageError(`${typed} has ${asked.length} decisions`, {
      remedy: `Name one of ${asked.map(({ id }) => id).join(', ')}.`,
    });
  }
  if (asked[0]) return asked[0];
  if (!log.entries.some(({ id }) => typed !== '' && id.toLowerCase().startsWith(typed.toLowerCase()))) {
    throw new UsageError(`no decision or waiting question has the id ${JSON.stringify(typed)}`, {
      remedy: 'See those that can be switched with `tiebreak what-if`.',
    });
  }
  const { id, type } = findTarget(log, typed).entry;
  const choice = choices.find((one) => one.id === id);
  if (!choice) throw new UsageError(`${id} is not a decision: its type is ${type}`, { remedy: 'Name a decision.' });
  return choice;
}

/** An issue's waiting questions or, once they are answered, its entries: a saved scenario outlives the answer. */
function findAsked(choices: readonly Choice[], typed: string): Choice[] {
  const [issue = '', question] = typed.split(':');
  const own = choices.filter(
    (choice) =>
      choice.issue !== undefined &&
      idKey(choice.issue) === idKey(issue) &&
      (question === undefined || choice.question === question.toLowerCase()),
  );
  const tiers = [own.filter(({ status }) => status === 'waiting'), own.filter(isOpenToChange)];
  return tiers.find((tier) => tier.length > 0) ?? own.filter(({ status }) => status === 'active');
}

/** A decision that lists no options takes any words. */
function findLabel({ id, options }: Choice, typed: string): string {
  if (options.length === 0 && typed !== '') return typed;
  const folded = typed.toLowerCase();
  const bare = folded.replace(/^option[ -]/, '');
  const matches = [
    options.filter(({ label }) => label === typed),
    options.filter(({ label }) => label.toLowerCase() === folded),
    options.filter(({ label }) => label.toLowerCase().replace(/^option[ -]/, '') === bare),
    options.filter(({ title }) => title.toLowerCase() === folded),
  ].find((found) => found.length > 0);
  if (matches?.[0] && matches.length === 1) return matches[0].label;
  const listed = options.map(({ label, title }) => `${label} (${title})`).join(', ');
  throw new UsageError(`${id} has ${matches ? 'more than one' : 'no'} option ${JSON.stringify(typed)}`, {
    remedy: listed ? `Give one of ${listed}.` : 'Say in a word what would be chosen instead.',
  });
}

export function scenarioCalled(scenarios: readonly ScenarioRecord[], typed: string): ScenarioRecord | undefined {
  const folded = typed.trim().toLowerCase();
  return (
    scenarios.find(({ id }) => id === typed) ??
    scenarios.find(({ id, name }) => id.toLowerCase() === folded || name?.toLowerCase() === folded)
  );
}
