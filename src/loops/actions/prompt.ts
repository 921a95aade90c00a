import { NO_ISSUE } from '../../hosts/index.js';
import { idKey, loadBacklog, readIssue } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { HostFailedError, projectCommands } from '../../workflow/index.js';
import type { StepOutcome } from '../steps.js';
import type { StepSetting } from './step.js';

/** Hands text to the agent, which works in the checkout, or else to the model, which only reads. */
export async function sendPrompt(prompt: string, setting: StepSetting): Promise<StepOutcome> {
  const { project, host, agent, signal, onOutput } = setting;
  const held = agent && (await heldIssueIn(project, prompt));
  if (held) {
    const output = `The prompt asks for /ll:manage-issue and names ${held}, whose decision is open, so it was not sent.`;
    return { verdict: 'error', output, needsPerson: true };
  }
  const request = { step: 'loop', issueId: NO_ISSUE, prompt, signal };
  const commands = projectCommands({ project, config: project.config }).map(({ line }) => line);
  const result = agent
    ? await agent.edit({ ...request, cwd: project.root, commands, env: {}, onActivity: onOutput })
    : host.kind === 'model' && (await host.tell(request));
  if (!result) {
    const message = `state ${setting.state} needs a model, and the host is builtin. Pass --host or set workflow.host.`;
    throw new HostFailedError({ kind: 'misconfigured', message });
  }
  if (result.ok) return { verdict: 'yes', output: result.value };
  throw new HostFailedError(result.failure);
}

/** An agent with little-loops' plugin would follow the command in mid-sentence too, and pass no gate. */
async function heldIssueIn(project: Project, prompt: string): Promise<string | undefined> {
  if (!/\/ll:manage[-_]issue/i.test(prompt)) return undefined;
  const named = new Set(prompt.match(/\b[a-z]{1,20}-\d+/gi)?.map(idKey));
  for (const { id } of (await loadBacklog(project)).issues) {
    if (named.has(idKey(id)) && (await readIssue(project, id)).decisionNeeded) return id;
  }
  return undefined;
}
