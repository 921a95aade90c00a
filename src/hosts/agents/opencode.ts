import { basename } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { isRecord } from '../../base/records.js';
import type { Adapter, AgentCall, Launch } from './adapter.js';
import { allowedCommands } from './allowed-commands.js';
import { parseEvent } from './events.js';
import { opencodeReader } from './opencode-events.js';

type Action = 'allow' | 'deny';
/** By tool, and within a tool by pattern. The last match wins. */
type Permission = Record<string, Action | Record<string, Action>>;

export const opencode: Adapter = {
  program: 'opencode',
  installRemedy: 'Install it with `npm install -g opencode-ai`, or set hosts.opencode.program.',
  loginRemedy: "Run `opencode auth login`, or check the provider's key.",
  launch,
  reader: opencodeReader,
};

function launch(call: AgentCall): Launch {
  return {
    args: [
      ...['run', '--format', 'json', '--dir', call.cwd],
      // Without a title, it spends a request on making one up.
      `--title=Tiebreak ${call.env.LL_STEP ?? call.access} ${call.env.LL_ISSUE_ID ?? ''}`.trim(),
      // The cause of an "unexpected" error is only in its log.
      ...['--print-logs', '--log-level', 'ERROR'],
      ...(call.model ? [`--model=${call.model}`] : []),
      ...withAgent(call),
    ],
    env: { OPENCODE_CONFIG_CONTENT: buildConfig(call), OPENCODE_DISABLE_AUTOUPDATE: '1' },
  };
}

/** An agent's rules come after all others. Agents of one name are merged, so ours has a name that no config knows. */
function agentName(scratch: string): string {
  return basename(scratch);
}

/** The user's arguments. They may name an agent of their own for editing, but not for a step that only reads. */
function withAgent({ access, args, scratch }: AgentCall): readonly string[] {
  const others = args.filter((arg, index) => !/^--agent(=|$)/.test(arg) && args[index - 1] !== '--agent');
  return access === 'edit' && others.length < args.length ? args : ['--agent', agentName(scratch), ...others];
}

function buildConfig(call: AgentCall): string {
  const inherited = parseEvent(call.env.OPENCODE_CONFIG_CONTENT?.trim() || '{}');
  if (!inherited) {
    throw new TiebreakError('OPENCODE_CONFIG_CONTENT is not a plain JSON object', {
      remedy: 'Take out its comments and trailing commas, or move it to a file that OPENCODE_CONFIG names.',
    });
  }
  const permission = call.access === 'read' ? READING : editing(call.commands);
  const ours = { [agentName(call.scratch)]: { mode: 'primary', permission } };
  const agent = { ...(isRecord(inherited.agent) && inherited.agent), ...ours };
  return JSON.stringify({ ...inherited, share: 'disabled', snapshot: false, agent });
}

const READING: Permission = {
  '*': 'deny',
  read: { '*': 'allow', '*.env': 'deny', '*.env.*': 'deny', '*.env.example': 'allow' },
  glob: 'allow',
  grep: 'allow',
};

function editing(projectCommands: readonly string[]): Permission {
  // opencode would put a variable's or a file's text in place of these, before it parses the config.
  const commands = allowedCommands(projectCommands).map((command) => command.replace(/\{(?=env:|file:)/g, '?'));
  const allow = (ending: string): Record<string, Action> =>
    Object.fromEntries(commands.map((command) => [`${command}${ending}`, 'allow']));
  return {
    ...READING,
    todowrite: 'allow',
    edit: { '*': 'allow', '.git': 'deny', '.git/*': 'deny' },
    // It does not check where a redirection leads, so only the project's own pass. One after `a && b` it never sees.
    bash: { '*': 'deny', ...allow(' *'), '*>*': 'deny', ...allow(''), ...allow(' 2>&1') },
  };
}
