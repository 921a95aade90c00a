import { Command } from 'commander';
import { addCommands, addCommonOptions } from '../../src/cli/command.js';
import { COMMANDS } from '../../src/cli/commands.js';
import { read } from './pages.js';

const EVERYWHERE = ['--help', '-h', '--version', '-C', '--config', '--json', '-j'];

/** The flags and subcommands at `path`. A command is loaded only when it is called, so this asks for its help. */
async function describe(path) {
  const program = new Command('tiebreak').exitOverride().configureOutput({ writeOut() {} });
  addCommands(addCommonOptions(program), COMMANDS);
  await program.parseAsync([...path, '--help'], { from: 'user' }).catch((error) => {
    if (error.code !== 'commander.helpDisplayed') throw error;
  });
  const command = path.reduce((parent, name) => parent.commands.find((child) => child.name() === name), program);
  const commands = new Map();
  for (const child of command.commands) {
    const described = await describe([...path, child.name()]);
    for (const name of [child.name(), ...child.aliases()]) commands.set(name, described);
  }
  const flags = [...EVERYWHERE, ...command.options.flatMap(({ long, short }) => [long, short])];
  return { path, commands, flags: new Set(flags) };
}

/** These programs run when they are imported, and their help hides some flags, so the source is read. */
function fromSource(...files) {
  const source = files.map((file) => read(`src/cli/little-loops/${file}.ts`)).join('\n');
  const flags = [...source.matchAll(/'(?:(-\w), )?(--[\w-]+)/g)].flatMap(([, short, long]) => [short, long]);
  return { path: [], commands: new Map(), flags: new Set([...EVERYWHERE, ...flags]) };
}

export const TIEBREAK = await describe([]);
const issues = TIEBREAK.commands.get('issues');

export const PROGRAMS = new Map([
  ['tiebreak', TIEBREAK],
  [
    'll-issues',
    { ...issues, commands: new Map([...issues.commands, ['decisions', TIEBREAK.commands.get('decisions')]]) },
  ],
  ['ll-loop', TIEBREAK.commands.get('loop')],
  ['ll-auto', fromSource('ll-auto', 'flags')],
  ['ll-parallel', fromSource('ll-parallel', 'flags')],
  ['ll-verify-decisions', fromSource('ll-verify-decisions')],
]);

export const withSubcommands = (command) => [command, ...[...command.commands.values()].flatMap(withSubcommands)];
