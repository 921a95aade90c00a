import { resolve } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import type { Project } from '../../project/project.js';
import type { Adapter } from './adapter.js';

export interface AgentSettings {
  readonly name: AgentName;
  readonly adapter: Adapter;
  /** A name to look up on the PATH, or an absolute path. */
  readonly program: string;
  /** These come before the adapter's. */
  readonly leadingArgs: readonly string[];
  /** Without a step, the host's own. */
  modelFor(step?: string): string | undefined;
  argsFor(step: string): readonly string[];
}

/** Each agent CLI by its host name, loaded when it is chosen. */
const ADAPTERS = {
  'claude-code': async () => (await import('./claude-code.js')).claudeCode,
  codex: async () => (await import('./codex.js')).codex,
  opencode: async () => (await import('./opencode.js')).opencode,
  gemini: async () => (await import('./gemini.js')).gemini,
  command: async () => (await import('./command.js')).command,
} satisfies Record<string, () => Promise<Adapter>>;

export type AgentName = keyof typeof ADAPTERS;

export const AGENT_NAMES = Object.keys(ADAPTERS) as AgentName[];

/** The settings under `hosts.NAME`, or an error that says which one to mend. */
export async function agentSettings({ config, root }: Project, name: AgentName): Promise<AgentSettings> {
  const adapter = await ADAPTERS[name]();
  const [program, ...leadingArgs] =
    name === 'command' ? (config.hosts.command.argv ?? []) : [config.hosts[name].program?.trim() || adapter.program];
  if (!program?.trim()) {
    throw new TiebreakError('the command host has no program to run', {
      remedy: 'Set hosts.command.argv to the program and its arguments, such as ["./scripts/agent.sh"].',
    });
  }
  const { model, args = [], steps = {} } = config.hosts[name];
  return {
    name,
    adapter,
    // From the checkout, not the worktree, where an agent could have rewritten it.
    program: program.includes('/') ? resolve(root, program) : program,
    leadingArgs,
    modelFor: (step = '') => steps[step]?.model?.trim() || model?.trim() || undefined,
    argsFor: (step) => [...args, ...(steps[step]?.args ?? [])],
  };
}
