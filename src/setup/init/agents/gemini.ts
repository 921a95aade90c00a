import { TiebreakError } from '../../../base/errors.js';
import { spliceLines, splitLines } from '../../../formats/text.js';
import type { Project } from '../../../project/project.js';
import { readCurrentText } from '../change.js';
import { importsAgents, isAgentsFile } from '../plan-rules.js';
import { type Agent, hookPart, type Part, readSettings, type Settings, serverEntry, serverPart } from './parts.js';

const SETTINGS = '.gemini/settings.json';
const AGENTS = 'AGENTS.md';
const timeout = 30_000;

const settingsOf = (project: Project): Settings => readSettings(project, SETTINGS, { comments: true });

export const gemini: Agent = {
  files: [SETTINGS],
  parts(project) {
    const settings = settingsOf(project);
    const matcher = '^(write_file|replace)$';
    return [
      hookPart([settings], { event: 'SessionStart', command: command('session-start'), timeout }),
      hookPart([settings], { event: 'BeforeTool', matcher, command: command('pre-tool-use'), timeout }),
      // Nothing but a refusal reaches its model before a tool runs, so the notice comes with the result.
      hookPart([settings], { event: 'AfterTool', matcher, command: command('post-tool-use'), timeout }),
      serverPart([settings], 'mcpServers', serverEntry(project)),
      importPart(project, settings),
    ];
  },
  hooksOff(project) {
    const isOff = settingsOf(project).get('hooksConfig', 'enabled') === false;
    return isOff ? { path: SETTINGS, key: 'hooksConfig.enabled' } : undefined;
  },
  next: 'Start Gemini CLI in the project root, and trust the folder when it asks.',
};

/** Gemini CLI takes the shell's 127 for a refusal, so without the test a missing Tiebreak would block every edit. */
function command(event: string): string {
  const find = `PATH="node_modules/.bin:$PATH"; command -v tiebreak >/dev/null || exit 1`;
  return `${find}; tiebreak hook ${event} --agent gemini`;
}

/** Gemini CLI reads GEMINI.md, or the files that its settings name instead. */
function importPart(project: Project, settings: Settings): Part {
  const named = settings.get('context', 'fileName');
  const paths = [named].flat().filter((name) => typeof name === 'string');
  const [path = 'GEMINI.md'] = paths;
  const part = { kind: 'instructions', name: `an import of ${AGENTS}`, path } as const;
  const leadsThere = (name: string): boolean =>
    isAgentsFile(project, name) || importsAgents(readCurrentText(project, name) ?? '');
  if ([path, ...paths].some(leadsThere)) return part;
  if (Array.isArray(named) && paths.length > 0)
    return { ...part, name: AGENTS, path: SETTINGS, add: settings.adding(['context', 'fileName'], [AGENTS]) };
  return { ...part, add: (text) => withImport(text, path) };
}

function withImport(text: string, path: string): string {
  const lines = splitLines(text);
  const edited = spliceLines(text, lines.length, lines.length, [...(lines.at(-1)?.trim() ? [''] : []), `@./${AGENTS}`]);
  if (importsAgents(edited)) return edited;
  throw new TiebreakError('it ends inside a code fence or a comment', { path, remedy: 'Close that, then try again.' });
}
