import { isRecord } from '../../../base/records.js';
import { shellWord } from '../../../formats/shell.js';
import type { Project } from '../../../project/project.js';
import { projectFolder } from '../../launcher.js';
import { type Agent, hookPart, readSettings, serverEntry, serverPart } from './parts.js';

const CONFIG = '.codex/config.toml';
const HOOKS = '.codex/hooks.json';

export const codex: Agent = {
  files: [CONFIG, HOOKS],
  parts(project) {
    const config = readSettings(project, CONFIG);
    const hooks = readSettings(project, HOOKS);
    // Codex warns at every start when one folder has hooks in both forms.
    const inline = config.get('hooks');
    const isInline = !hooks.exists && isRecord(inline) && Object.values(inline).some(Array.isArray);
    const files = isInline ? ([config] as const) : ([hooks, config] as const);
    // A shell command may be a patch too.
    const matcher = 'apply_patch|Bash';
    const command = (event: string): string =>
      `PATH=${binFolder(project)}:"$PATH" tiebreak hook ${event} --agent codex`;
    return [
      hookPart(files, { event: 'SessionStart', command: command('session-start'), timeout: 30 }),
      hookPart(files, { event: 'PreToolUse', matcher, command: command('pre-tool-use'), timeout: 30 }),
      serverPart([config], 'mcp_servers', serverEntry(project)),
    ];
  },
  hooksOff(project) {
    const config = readSettings(project, CONFIG);
    const key = ['hooks', 'codex_hooks'].find((name) => config.get('features', name) === false);
    return key ? { path: CONFIG, key: `features.${key}` } : undefined;
  },
  next: 'In Codex, trust this project, then its hooks with /hooks. Until then it skips them.',
};

/** Codex runs a hook where the session started, which may be a subfolder, and names the root in no variable. */
function binFolder(project: Project): string {
  if (!project.git) return 'node_modules/.bin';
  const folder = projectFolder(project);
  return `"$(git rev-parse --show-toplevel)"/${folder === '.' ? '' : `${shellWord(folder)}/`}node_modules/.bin`;
}
