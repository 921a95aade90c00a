import { Command, CommanderError } from 'commander';
import { BUILD } from '../base/build.js';
import { errorCode, errorMessage, TiebreakError, UsageError } from '../base/errors.js';
import { systemErrorText } from '../platform/files.js';
import { addCommonOptions, EXIT, UnknownCommand } from './command.js';
import { note, print, styled } from './output.js';

/** Runs one of the package's programs. A command that ends in anything but success sets `process.exitCode` itself. */
export async function main(name: string, define: (program: Command) => void): Promise<void> {
  const program = new Command(name)
    .version(BUILD.version)
    .helpCommand(false)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => print(text.trimEnd()),
      writeErr: (text) => note(text.trimEnd()),
      outputError: (text) => reportError(text.replace(/^error: /, '').trimEnd()),
    });
  define(addCommonOptions(program));
  const [first, ...rest] = process.argv.slice(2);
  process.once('beforeExit', reportStall);
  try {
    // Commander's own help command would show a command before it has been loaded.
    await program.parseAsync(first === 'help' ? [...rest, '--help'] : process.argv.slice(2), { from: 'user' });
  } catch (error) {
    process.exitCode = exitCodeFor(error instanceof UnknownCommand ? await explained(error) : error);
  }
  process.off('beforeExit', reportStall);
}

async function explained({ group, typed }: UnknownCommand): Promise<UsageError> {
  const { suggestCommand } = await import('./suggest.js');
  return new UsageError(`unknown command '${typed}'`, { remedy: await suggestCommand(group, typed) });
}

/** Node would exit with 0 from a command that waits for something that can no longer happen. */
function reportStall(): void {
  reportError('The command ended before it had finished.');
  process.exitCode = EXIT.failed;
}

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) {
    // A group called without a command shows its help and exits 1, as in little-loops.
    return error.exitCode === 0 || error.code === 'commander.help' ? error.exitCode : EXIT.usage;
  }
  reportError(systemErrorText(error) ?? errorMessage(error));
  if (process.env.TIEBREAK_DEBUG && error instanceof Error) note(error.stack ?? '');
  else if (!(error instanceof TiebreakError) && errorCode(error) === undefined) {
    note('This is a fault in Tiebreak. Run again with TIEBREAK_DEBUG=1 to get a stack trace for a bug report.');
  }
  return error instanceof UsageError ? EXIT.usage : EXIT.failed;
}

function reportError(message: string): void {
  note(`${styled('red', 'Error:')} ${message}`);
}
