import { type Command, Option } from 'commander';
import { HOOK_AGENTS, HOOK_EVENTS, type HookAgent, runHook } from '../../agent-hooks/index.js';
import { errorMessage, TiebreakError, UsageError } from '../../base/errors.js';
import { addExamples, commonOptions } from '../command.js';
import { printJson, warn } from '../output.js';
import { readPayload } from './read-payload.js';
import { writeReply } from './write-reply.js';

// Agents block the call on this code, so here wrong usage must not end with it.
const BLOCK = 2;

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
        writeReply('stderr', (await import('./hook-refusal.js')).refusalOf(verdict));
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
