import { type Command, Option } from 'commander';
import { HOOK_AGENTS, HOOK_EVENTS, type HookAgent, runHook } from '../../agent-hooks/index.js';
import { errorCode, errorMessage, TiebreakError, UsageError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { parseJson } from '../../formats/json.js';
import { decodeLeniently } from '../../formats/utf8.js';
import { fs } from '../../platform/fs.js';
import { addExamples, commonOptions } from '../command.js';
import { printable, printJson, warn } from '../output.js';

// Agents block the call on this code, so here wrong usage must not end with it.
const BLOCK = 2;

const DESCRIPTORS = { stdout: 1, stderr: 2 };

const CHUNK_BYTES = 64 * 1024;
const RETRY_MS = 2;

const scratch = Buffer.allocUnsafe(CHUNK_BYTES);

export function define(command: Command): void {
  command
    .argument('[event]', `${HOOK_EVENTS.join(', ')}, with its payload on standard input; or stats`, '')
    .addOption(new Option('--agent <name>', 'the agent that calls').choices(HOOK_AGENTS).default('claude-code'))
    .exitOverride((error) => {
      throw error.exitCode === 0 ? error : new TiebreakError('the hook did not run');
    })
    .action(async (event: string, { agent }: { agent: HookAgent }) => {
      if (event === 'stats') return (await import('./hook-stats.js')).showStats(command);
      const verdict = await runHook({ event, agent, readPayload, cwd: commonOptions(command).config }).catch(asFailure);
      const { reply, blocked, warnings } = verdict;
      if (commonOptions(command).json) printJson(verdict);
      else if (reply !== null) writeReply('stdout', typeof reply === 'string' ? reply : JSON.stringify(reply));
      if (blocked) {
        writeReply('stderr', (await import('./hook-refusal.js')).formatRefusal(verdict));
        process.exitCode = BLOCK;
      } else for (const warning of warnings) warn(warning);
    });
  addExamples(
    command,
    'tiebreak hook session-start',
    'tiebreak hook pre-tool-use --agent codex < payload.json',
    'tiebreak hook stats',
  );
}

function asFailure(error: unknown): never {
  throw error instanceof UsageError ? new TiebreakError(errorMessage(error)) : error;
}

/** Prints a line without Node's streams, which cost a hook a tenth of its time to load. */
function writeReply(name: keyof typeof DESCRIPTORS, text: string): void {
  const bytes = Buffer.from(`${printable(text)}\n`);
  let written = 0;
  try {
    while (written < bytes.length) written += fs.writeSync(DESCRIPTORS[name], bytes, written);
  } catch (error) {
    // A full pipe that does not block needs the stream after all. A closed one has no reader to tell.
    if (errorCode(error) === 'EAGAIN') process[name].write(bytes.subarray(written));
    else if (errorCode(error) !== 'EPIPE') throw error;
  }
}

/** The JSON on standard input, if any. It goes around `process.stdin`, whose streams cost a hook a tenth of its time to load. */
async function readPayload(): Promise<unknown> {
  // At a terminal, nobody is about to type a payload.
  if (fs.fstatSync(0).isCharacterDevice()) return undefined;
  const chunks: Buffer[] = [];
  let size = 0;
  for (let chunk = await nextChunk(); chunk.length > 0; chunk = await nextChunk()) {
    size += chunk.length;
    if (size > LIMITS.hookPayloadBytes) {
      throw new TiebreakError(`standard input is over the limit of ${LIMITS.hookPayloadBytes} bytes`);
    }
    chunks.push(chunk);
  }
  const text = decodeLeniently(Buffer.concat(chunks));
  return text.trim() === '' ? undefined : parseJson(text, 'standard input');
}

/** Empty at the end of the input. */
async function nextChunk(): Promise<Buffer> {
  for (;;) {
    try {
      return Buffer.from(scratch.subarray(0, fs.readSync(0, scratch)));
    } catch (error) {
      // Windows ends a pipe with an error, and a non-blocking one has nothing until its writer catches up.
      if (errorCode(error) === 'EOF') return Buffer.alloc(0);
      if (errorCode(error) !== 'EAGAIN') throw new TiebreakError(`cannot read standard input: ${errorCode(error)}`);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
