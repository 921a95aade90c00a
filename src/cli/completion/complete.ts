import type { Argument, Command, Option } from 'commander';
import { openProject, type Project } from '../../project/project.js';
import { addExamples, commandWords, loadCommand, report, subcommandNamed } from '../command.js';

interface Position {
  command: Command;
  /** How many of the command's arguments stand before the cursor. */
  given: number;
  /** The option whose value comes next. */
  pending?: Option;
  /** The value of `-C`. */
  cwd?: string;
}

// The shell puts a value on the command line unquoted, and ids come from files that anyone may have written.
const PLAIN_WORD = /^[\p{L}\p{N}_.=/@+-]+$/u;

interface Candidate {
  readonly value: string;
  readonly about?: string;
}

export function define(command: Command): void {
  command.argument('[words...]', 'the line up to the cursor; the last word may be empty').action(async (words) => {
    report(command, await candidatesFor(command.parent ?? command, words), (candidates) =>
      candidates.map(({ value, about = '' }) => `${value}\t${about.replace(/\s+/g, ' ')}`).join('\n'),
    );
  });
  addExamples(command, 'tiebreak complete -- issues sh');
}

/** What the last of `words` may become. */
export async function candidatesFor(program: Command, words: readonly string[]): Promise<Candidate[]> {
  const typed = words.at(-1) ?? '';
  const position = await positionAfter(program, words.slice(words[0] === 'help' ? 1 : 0, -1));
  const all = await candidatesAt(position, typed);
  return all.filter(({ value }) => value.toLowerCase().startsWith(typed.toLowerCase()) && PLAIN_WORD.test(value));
}

async function positionAfter(program: Command, words: readonly string[]): Promise<Position> {
  const at: Position = { command: program, given: 0 };
  for (const word of words) {
    const subcommand = at.given === 0 ? subcommandNamed(at.command, word) : undefined;
    if (at.pending) {
      if (at.pending.short === '-C') at.cwd = word;
      at.pending = undefined;
    } else if (word.startsWith('-')) at.pending = optionWithValue(at.command, word);
    else if (subcommand) at.command = await loadCommand(subcommand);
    else at.given++;
  }
  return at;
}

async function candidatesAt({ command, given, pending, cwd }: Position, typed: string): Promise<Candidate[]> {
  const help = command.createHelp();
  if (pending) return listValues(command, pending, cwd);
  const [flag = ''] = typed.split('=');
  const joined = flag === typed ? undefined : optionWithValue(command, flag);
  if (joined) return (await listValues(command, joined, cwd)).map((one) => ({ ...one, value: `${flag}=${one.value}` }));
  if (typed.startsWith('-')) {
    return help.visibleOptions(command).map((one) => ({ value: one.long ?? one.flags, about: one.description }));
  }
  if (command.commands.length > 0 && given === 0) {
    return help.visibleCommands(command).map((one) => ({ value: one.name(), about: one.description() }));
  }
  const argument = command.registeredArguments.find(({ variadic }, index) => variadic || index === given);
  return argument ? listValues(command, argument, cwd) : [];
}

function optionWithValue(command: Command, flag: string): Option | undefined {
  return command.options.find(({ short, long, required }) => required && (short === flag || long === flag));
}

/** The values that an argument or option of a command may take: its fixed choices, or names from the project. */
async function listValues(command: Command, slot: Argument | Option, cwd?: string): Promise<Candidate[]> {
  if (slot.argChoices) return slot.argChoices.map((value) => ({ value }));
  const name = slot.name();
  if (name === 'host') return (await import('../../hosts/index.js')).HOST_NAMES.map((value) => ({ value }));
  const list = listerFor(commandWords(command)[1], name);
  return list ? list(await openProject({ cwd })) : [];
}

function listerFor(group: string | undefined, name: string): ((project: Project) => Promise<Candidate[]>) | undefined {
  if (name === 'loop') return loops;
  if (name === 'issue' || name === 'ids') return issues;
  if (name !== 'id' || group === 'architecture') return undefined;
  return group === 'decisions' ? entries : issues;
}

async function issues(project: Project): Promise<Candidate[]> {
  const { selectIssues } = await import('../../issues/index.js');
  return (await selectIssues(project, { status: ['all'] })).map(({ id, title }) => ({ value: id, about: title }));
}

async function entries(project: Project): Promise<Candidate[]> {
  const { listEntries } = await import('../../recall/index.js');
  return (await listEntries(project)).map(({ id, title, rule }) => ({ value: id, about: title ?? rule }));
}

async function loops(project: Project): Promise<Candidate[]> {
  const { selectLoops } = await import('../../loops/index.js');
  return selectLoops(project).map(({ name }) => ({ value: name }));
}
