import { dirname, join } from 'node:path';
import { UsageError } from '../../../base/errors.js';
import { shellWord } from '../../../formats/shell.js';
import { decodeText, encodeText } from '../../../formats/utf8.js';
import { fs } from '../../../platform/fs.js';
import type { Project } from '../../../project/project.js';
import { runningProgram } from '../../launcher.js';
import { programsOnPath } from '../agents.js';
import { type Change, currentBytes, fileChange } from '../change.js';
import { claudeCode } from './claude-code.js';
import { codex } from './codex.js';
import { gemini } from './gemini.js';
import { opencode } from './opencode.js';
import type { Part } from './parts.js';
import { refuseLinkOut } from './parts.js';

export const AGENTS = { 'claude-code': claudeCode, codex, opencode, gemini };
export type AgentName = keyof typeof AGENTS;

const isAgent = (name: string): name is AgentName => Object.hasOwn(AGENTS, name);

/** Each agent once. Takes `claude`, the program's name, and lists with commas. */
export function agentNames(typed: readonly string[]): AgentName[] {
  const names = typed
    .flatMap((each) => each.split(','))
    .map((each) => {
      const name = each
        .trim()
        .toLowerCase()
        .replace(/^claude$/, 'claude-code');
      if (isAgent(name)) return name;
      const remedy = `Choose from ${Object.keys(AGENTS).join(', ')}.`;
      throw new UsageError(`there is no agent ${JSON.stringify(each)}`, { remedy });
    });
  return [...new Set(names)];
}

/** One change for each file that lacks a part. A file that cannot be merged ends the plan, so nothing is written. */
export function planAgents(project: Project, names: readonly AgentName[]): Change[] {
  const missing = names.flatMap((name) => AGENTS[name].parts(project)).filter(({ add }) => add);
  const paths = new Set(missing.map(({ path }) => path));
  return [...paths].map((path) =>
    merge(
      project,
      path,
      missing.filter((part) => part.path === path),
    ),
  );
}

function merge(project: Project, path: string, parts: readonly Part[]): Change {
  refuseLinkOut(project, path);
  const bytes = currentBytes(project, path) ?? Buffer.of();
  const text = decodeText(bytes, path);
  const edited = parts.reduce((current, { add }) => add?.(current) ?? current, text);
  return fileChange(project, path, encodeText(edited, bytes), `add ${parts.map(({ name }) => name).join(', ')}`);
}

/** What a person still has to do before the wiring works. */
export function nextSteps(project: Project, names: readonly AgentName[]): string[] {
  const install = 'Put `tiebreak` on the PATH, or add it to package.json: the hooks and the server need it.';
  const program = runningProgram();
  const folder = program ? shellWord(dirname(dirname(program))) : 'PACKAGE_FOLDER';
  const plugin = `For /ll:why and the rest: claude plugin marketplace add ${folder} && claude plugin install ll@tiebreak`;
  return [
    ...(names.length === 0 || agentsCanLaunch(project) ? [] : [install]),
    ...names.map((name) => AGENTS[name].next),
    ...(names.includes('claude-code') ? [plugin] : []),
  ];
}

export function agentsCanLaunch({ root, env }: Project): boolean {
  return fs.existsSync(join(root, 'node_modules/.bin/tiebreak')) || programsOnPath(['tiebreak'], env).length > 0;
}
