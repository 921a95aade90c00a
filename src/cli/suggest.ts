import type { Command } from 'commander';
import { isWithinEdits } from '../base/edit-distance.js';
import { commandWords, loadCommand, subcommandNamed } from './command.js';

const GROUPS = ['issues', 'decisions', 'loop', 'architecture'];

/** What to say of a word that names none of a group's commands. */
export async function suggestCommand(group: Command, typed: string): Promise<string> {
  const word = typed.toLowerCase();
  const formatCommand = (command: Command): string => commandWords(command).join(' ');
  if (word === 'version') return `Did you mean \`${commandWords(group)[0]} --version\`?`;
  const siblings = listedIn(group);
  const others = (await allAround(group)).filter((command) => !siblings.includes(command));
  const isSame = (name: string): boolean => name === word;
  const isNear = (name: string): boolean => isWithinEdits(word.length > 5 ? 2 : 1, word, name);
  const isStart = (name: string): boolean => word.length > 2 && name.startsWith(word);
  // The right word in the wrong place is likelier than a slip: `export` is not a mistyped `report`.
  const guesses = [
    [siblings, isSame],
    [others, isSame],
    [siblings, isNear],
    [siblings, isStart],
    [others, isNear],
  ] as const;
  for (const [commands, fits] of guesses) {
    const meant = commands.filter((command) => fits(command.name())).map((command) => `\`${formatCommand(command)}\``);
    if (meant.length > 0) return `Did you mean ${meant.join(' or ')}?`;
  }
  return `\`${formatCommand(group)} --help\` lists the commands.`;
}

/** The program's commands, and those of its groups. */
async function allAround(group: Command): Promise<Command[]> {
  if (group.parent) return allAround(group.parent);
  const groups = await Promise.all(GROUPS.flatMap((name) => subcommandNamed(group, name) ?? []).map(loadCommand));
  return [group, ...groups].flatMap(listedIn);
}

function listedIn(group: Command): Command[] {
  return group.createHelp().visibleCommands(group);
}
