import { type Agent, hookPart, readSettings, serverEntry, serverPart } from './parts.js';

const SHARED = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';
const SERVERS = '.mcp.json';
const HOOK = 'PATH="$CLAUDE_PROJECT_DIR/node_modules/.bin:$PATH" tiebreak hook';

export const claudeCode: Agent = {
  files: [SHARED, SERVERS],
  parts(project) {
    const settings = readSettings(project, SHARED);
    const matcher = 'Write|Edit|MultiEdit';
    return [
      hookPart([settings], { event: 'SessionStart', command: `${HOOK} session-start`, timeout: 30 }),
      hookPart([settings], { event: 'PreToolUse', matcher, command: `${HOOK} pre-tool-use`, timeout: 30 }),
      serverPart([readSettings(project, SERVERS)], 'mcpServers', serverEntry(project)),
    ];
  },
  hooksOff(project) {
    const key = 'disableAllHooks';
    const decides = [LOCAL, SHARED].map((path) => readSettings(project, path)).find((file) => file.get(key) != null);
    return decides?.get(key) === true ? { path: decides.path, key } : undefined;
  },
  next: 'Start Claude Code in the project root, and approve the tiebreak MCP server when it asks.',
};
