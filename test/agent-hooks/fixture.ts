import { runHook } from '../../src/agent-hooks/hook.js';
import { sandbox } from '../support/sandbox.js';

export const FLAT = '.ll/decisions.yaml';
export const NO_LOG = {
  id: 'R-1',
  type: 'rule',
  enforcement: 'required',
  rule: 'Log through the logger',
  rationale: 'Stdout carries data',
  check: { paths: ['src/**'], forbid: 'console\\.log' },
};
export const UTC = {
  id: 'D-1',
  type: 'decision',
  rule: 'Store UTC',
  rationale: 'Audits span zones',
  files: ['bill.js'],
};

export const logOf = (entries) => Object.fromEntries(entries.map((one) => [`.ll/decisions.d/${one.id}.json`, one]));

/** A project with these entries, whose `hook` answers as the program would. */
export function hooked(entries, files = {}, { git = false } = {}) {
  const box = sandbox({ ...logOf(entries), ...files }, { git });
  const hook = (event, payload, agent) =>
    runHook({ event, agent, cwd: box.root, readPayload: async () => ({ cwd: box.root, session_id: 's', ...payload }) });
  const tool = (tool_name, tool_input, more, agent) => hook('pre-tool-use', { tool_name, tool_input, ...more }, agent);
  return Object.assign(box, {
    hook,
    tool,
    writing: (file_path, content, more) => tool('Write', { file_path, content }, more),
    patching: (...lines) =>
      tool('apply_patch', { command: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') }, {}, 'codex'),
  });
}

export const placesOf = ({ findings }) => findings.map(({ path, line }) => `${path}:${line}`);
