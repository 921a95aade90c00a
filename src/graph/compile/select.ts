// From what a person typed, or a scenario holds, to decisions and options.

import { TiebreakError, UsageError } from '../../base/errors.js';
import type { Log, ScenarioRecord } from '../../decisions/index.js';
import { findTarget } from '../../decisions/index.js';
import { idKey } from '../../issues/index.js';
import { isOpenToChange } from './choices.js';
import type { Choice, Picks } from './model.js';
import type { Conflict, Selections } from './types.js';

interface Known {
  readonly log: Log;
  readonly choices: readonly Choice[];
}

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
  const asked = isEntry ? [] : askedIn(choices, typed);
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
function askedIn(choices: readonly Choice[], typed: string): Choice[] {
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
