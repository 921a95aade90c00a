export type Turn =
  | { readonly kind: 'person' | 'agent'; readonly text: string }
  | { readonly kind: 'command'; readonly id: string; readonly command: string }
  | { readonly kind: 'result'; readonly id: string; readonly failed: boolean };

/** What one line of a transcript says, in any agent's format. A setting holds until a later line changes it. */
export interface Line {
  readonly conversation?: string;
  readonly cwd?: string;
  /** A script or another agent writes the prompts. */
  readonly isScripted?: boolean;
  readonly turns: readonly Turn[];
}

export type Fields = Readonly<Record<string, unknown>>;

const REFUSED = /^The user doesn't want to proceed with this tool use\./;
const SAID_ON_REFUSING = /the user said:\n([\s\S]*?)(?:\n\nNote: |$)/;

const REQUEST = '## My request for Codex:';
const EXIT_CODE = /^(?:Exit code: |Process exited with code )(-?\d+)|"exit_code":\s*(-?\d+)/m;

// Neither format is a published contract, so a value of another shape reads as absent.
export function asFields(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Content is a string, or a list of blocks. */
function contentBlocks(content: unknown): Fields[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.map(asFields) : [];
}

function contentText(content: unknown): string {
  return contentBlocks(content)
    .flatMap(({ text }) => asString(text) ?? [])
    .join('\n\n');
}

export function claudeCodeLine(record: Fields): Line {
  const isSpoken = !(record.isMeta || record.isCompactSummary || record.isSidechain || record.isApiErrorMessage);
  const blocks = isSpoken ? contentBlocks(asFields(record.message).content) : [];
  const read = record.type === 'user' ? userTurns : record.type === 'assistant' ? agentTurns : () => [];
  return {
    conversation: asString(record.sessionId),
    cwd: asString(record.cwd),
    isScripted: record.entrypoint === undefined ? undefined : record.entrypoint === 'sdk-cli',
    turns: blocks.flatMap(read),
  };
}

function userTurns(block: Fields): Turn[] {
  if (block.type === 'text') return [{ kind: 'person', text: asString(block.text) ?? '' }];
  if (block.type !== 'tool_result') return [];
  const output = block.is_error === true ? contentText(block.content) : '';
  // What a person types on refusing a tool call arrives as that call's error.
  if (REFUSED.test(output)) return [{ kind: 'person', text: SAID_ON_REFUSING.exec(output)?.[1] ?? '' }];
  // Any other error without an exit code is a command that was never run.
  if (block.is_error === true && !/^(?:Error: )?Exit code \d/.test(output)) return [];
  return [{ kind: 'result', id: asString(block.tool_use_id) ?? '', failed: block.is_error === true }];
}

function agentTurns(block: Fields): Turn[] {
  if (block.type === 'text') return [{ kind: 'agent', text: asString(block.text) ?? '' }];
  const command = block.type === 'tool_use' && block.name === 'Bash' && asString(asFields(block.input).command);
  return command ? [{ kind: 'command', id: asString(block.id) ?? '', command }] : [];
}

export function codexLine(record: Fields): Line {
  const payload = asFields(record.payload);
  const cwd = asString(payload.cwd);
  if (record.type === 'session_meta') {
    // The source of a subagent is an object.
    const isScripted = payload.source === 'exec' || payload.source === 'mcp' || typeof payload.source === 'object';
    return { conversation: asString(payload.id), cwd, isScripted, turns: [] };
  }
  if (record.type === 'turn_context') return { cwd, turns: [] };
  if (record.type === 'event_msg') return { turns: eventTurns(payload) };
  return { turns: record.type === 'response_item' ? toolTurns(payload) : [] };
}

/** Words come from events, since the model's input also holds AGENTS.md and the environment under the user's role. */
function eventTurns(event: Fields): Turn[] {
  const item = event.type === 'item_completed' ? asFields(event.item) : event;
  const text = asString(item.message) ?? contentText(item.content);
  if (item.type === 'user_message' || item.type === 'UserMessage') {
    return [{ kind: 'person', text: text.split(REQUEST).at(-1) ?? '' }];
  }
  if (item.type === 'agent_message' || item.type === 'AgentMessage') return [{ kind: 'agent', text }];
  if (item.type !== 'CommandExecution' || typeof item.exit_code !== 'number') return [];
  const id = asString(item.id) ?? '';
  return [
    { kind: 'command', id, command: readCommand(item.command) },
    { kind: 'result', id, failed: item.exit_code !== 0 },
  ];
}

function toolTurns(item: Fields): Turn[] {
  const id = asString(item.call_id) ?? '';
  if (item.type === 'function_call') {
    const { cmd, command } = parseArguments(item);
    return (cmd ?? command) ? [{ kind: 'command', id, command: readCommand(cmd ?? command) }] : [];
  }
  const exit = item.type === 'function_call_output' && EXIT_CODE.exec(contentText(item.output));
  return exit ? [{ kind: 'result', id, failed: Number(exit[1] ?? exit[2]) !== 0 }] : [];
}

function parseArguments(call: Fields): Fields {
  try {
    return asFields(JSON.parse(asString(call.arguments) ?? '{}'));
  } catch {
    // The model wrote them, and Codex ran nothing.
    return {};
  }
}

function readCommand(value: unknown): string {
  if (!Array.isArray(value)) return asString(value) ?? '';
  return value.slice(/^-l?c$/.test(String(value[1])) ? 2 : 0).join(' ');
}
