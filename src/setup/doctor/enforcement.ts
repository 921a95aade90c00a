// The checks on what holds work to the rules: the git hook, the rule lists and the agents.

import { TiebreakError } from '../../base/errors.js';
import { syncRules } from '../../decisions/index.js';
import { type Project, relativePath } from '../../project/project.js';
import { findHook } from '../git-hook/find-hook.js';
import { HOOK_COMMANDS } from '../git-hook/hook-script.js';
import type { Agent } from '../init/agents/parts.js';
import { AGENTS, agentsCanLaunch } from '../init/agents/plan-agents.js';
import { readCurrentText } from '../init/change.js';
import { rulesAreWired, unreadRules } from '../init/plan-rules.js';
import { canLaunch } from '../launcher.js';
import { asWarning, type Examination } from './check.js';

export async function examineHook(project: Project): Promise<Examination> {
  if (!project.git) return { summary: 'no repository', findings: [] };
  const hook = await findHook(project, project.git);
  const path = hook.isOwn ? relativePath(project, hook.path) : hook.path;
  if (!hook.isSetUp) {
    const remedy = hook.isOwn ? 'Run `tiebreak init`.' : `Have it run ${HOOK_COMMANDS}.`;
    const message = 'no pre-commit hook verifies and audits what is staged';
    return { summary: 'not installed', findings: [asWarning({ path, message, remedy })] };
  }
  const findings = hook.caveat ? [asWarning(hook.caveat)] : [];
  if (hook.script?.includes('run_tiebreak') && !(await canLaunch(project))) {
    const message = 'it cannot find Tiebreak, so it refuses every commit';
    findings.push(asWarning({ path, message, remedy: 'Run `tiebreak init`.' }));
  }
  return { summary: `in ${path}`, findings };
}

export async function examineRules(project: Project): Promise<Examination> {
  const { rules, files, changed } = await syncRules(project, { check: true });
  const message = 'its rules are not those of the log';
  const remedy = 'Run `tiebreak decisions sync`.';
  const stale = files.filter((file) => file.changed).map(({ path }) => ({ path, message, remedy }));
  const reach =
    rules.length === 0 || rulesAreWired(project) ? '' : '; `tiebreak init --wire-rules` shows them to agents';
  return {
    summary: `${rules.length} required, ${changed ? 'out of sync' : 'in sync'}${reach}`,
    findings: [...stale, ...unreadRules(project)].map(asWarning),
  };
}

/** Agents that never mention Tiebreak are none of our business, and nor is the choice of hooks without the server. */
export function examineAgents(project: Project): Examination {
  const seen = Object.entries(AGENTS).flatMap(([name, agent]) => {
    try {
      return examineAgent(project, name, agent) ?? [];
    } catch (error) {
      if (!(error instanceof TiebreakError)) throw error;
      return { summary: `${name} (unreadable)`, findings: [asWarning(error.diagnostic)] };
    }
  });
  if (seen.length === 0) return { summary: 'none wired; `tiebreak init --agent NAME` wires one', findings: [] };
  const findings = seen.flatMap((each) => each.findings);
  if (!agentsCanLaunch(project)) {
    const message = 'agents cannot find `tiebreak`, so they work without its hooks and server';
    findings.push(asWarning({ message, remedy: "Put it on the PATH, or install the project's dependencies." }));
  }
  return { summary: seen.map(({ summary }) => summary).join(', '), findings };
}

function examineAgent(project: Project, name: string, agent: Agent): Examination | undefined {
  if (!agent.files.some((path) => readCurrentText(project, path)?.includes('tiebreak'))) return undefined;
  const parts = agent.parts(project);
  const hasHooks = parts.some(({ kind, add }) => kind === 'hook' && !add);
  const hasServer = parts.some(({ kind, add }) => kind === 'server' && !add);
  if (!hasHooks && !hasServer) return undefined;
  const remedy = `Run \`tiebreak init --agent ${name}\`.`;
  const findings = parts
    .filter(({ kind, add }) => hasHooks && kind === 'hook' && add)
    .map((part) => asWarning({ path: part.path, message: `it lacks ${part.name}`, remedy }));
  const off = hasHooks ? agent.hooksOff?.(project) : undefined;
  if (off) findings.push(asWarning({ path: off.path, message: `${off.key} turns hooks off`, remedy: 'Remove it.' }));
  const has = [...(hasHooks ? ['hooks'] : []), ...(hasServer ? ['MCP'] : [])];
  return { summary: `${name} (${has.join(', ')})`, findings };
}
