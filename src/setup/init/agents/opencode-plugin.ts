/** opencode has no command hooks. This plugin of its own kind calls ours. */
export const OPENCODE_PLUGIN = `// Calls Tiebreak's hooks. \`tiebreak init --agent opencode\` writes this file when it is missing.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const dependency = fileURLToPath(new URL('../../node_modules/.bin/tiebreak', import.meta.url));

const EDITS = ['write', 'edit', 'apply_patch'];

// Only exit code 2 refuses. A hook that is missing, slow or broken has nothing to say.
function hook(event, payload) {
  return new Promise((resolve) => {
    const program = existsSync(dependency) ? dependency : 'tiebreak';
    const args = ['hook', event, '--agent', 'opencode'];
    const child = execFile(program, args, { cwd: payload.cwd, timeout: 30_000 }, (error, out, err) => {
      if (error) resolve(error.code === 2 ? { refusal: err } : {});
      else resolve({ context: out.trim() });
    });
    child.stdin?.on('error', () => {}).end(JSON.stringify(payload));
  });
}

export const Tiebreak = async ({ directory: cwd }) => {
  const starts = new Map();
  const notices = new Map();
  return {
    'experimental.chat.system.transform': async ({ sessionID }, { system }) => {
      if (!sessionID) return;
      const payload = { source: 'startup', session_id: sessionID, cwd };
      if (!starts.has(sessionID)) starts.set(sessionID, hook('session-start', payload));
      const { context } = await starts.get(sessionID);
      if (context) system.push(context);
    },
    'tool.execute.before': async ({ tool, sessionID, callID }, { args }) => {
      if (!EDITS.includes(tool)) return;
      const payload = { session_id: sessionID, cwd, tool_name: tool, tool_input: args };
      const { refusal, context } = await hook('pre-tool-use', payload);
      if (refusal) throw new Error(refusal);
      if (context) notices.set(callID, context);
    },
    'tool.execute.after': async ({ callID }, result) => {
      if (notices.has(callID)) result.output += \`\\n\\n\${notices.get(callID)}\`;
      notices.delete(callID);
    },
  };
};
`;
