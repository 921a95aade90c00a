import { TiebreakError } from '../../base/errors.js';
import type { Project } from '../../project/project.js';
import type { Agent } from '../init/agents/parts.js';
import { AGENTS, agentsCanLaunch } from '../init/agents/plan-agents.js';
import { textOf } from '../init/change.js';
import { asWarning, type Examination } from './check.js';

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
  if (!agent.files.some((path) => textOf(project, path)?.includes('tiebreak'))) return undefined;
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
