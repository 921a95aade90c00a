import type { Project } from '../../project/project.js';
import type { AgentHost, HostRequest, HostResult } from '../host.js';
import type { Meter } from '../meter.js';
import { briefing, oversized, quoteReply, repairRequest, replySchema } from '../prompt.js';
import { type Reading, readReply } from '../read-reply.js';
import { projectRedactor } from '../redact.js';
import { runAgent, type Task } from './run-agent.js';
import type { AgentSettings } from './settings.js';

/** An agent CLI, started afresh for each call. */
export function createAgentHost(project: Project, settings: AgentSettings, meter: Meter): AgentHost {
  const redactor = projectRedactor(project);
  const runner = { project, settings, meter, redactor };
  const reading = { access: 'read', cwd: project.root } as const;

  async function say(task: Task): Promise<HostResult<string>> {
    const failure = oversized(task.prompt);
    const result = failure ? ({ ok: false, failure } as const) : await runAgent(runner, task);
    return result.ok ? { ok: true, value: redactor.content(result.value) } : result;
  }

  async function ask<T>(request: HostRequest<T>): Promise<HostResult<T>> {
    const { step, issueId, signal } = request;
    const task = { ...reading, step, issueId, signal, schema: replySchema(request.reply) };
    const read = (text: string): Reading<T> => readReply(text, request, redactor.content);
    const prompt = `${briefing(request, 'The text under "# Material"')}\n\n# Material\n\n${request.material}\n`;

    const first = await say({ ...task, prompt });
    if (!first.ok) return first;
    const draft = read(first.value);
    if ('value' in draft) return { ok: true, value: draft.value };

    const again = `${prompt}\n# Your earlier reply\n\n${quoteReply(first.value)}\n\n${repairRequest(draft.faults)}\n`;
    const second = await say({ ...task, prompt: again });
    if (!second.ok) return second;
    const repaired = read(second.value);
    if ('value' in repaired) return { ok: true, value: repaired.value };
    const faults = redactor.quote(repaired.faults.join('; '));
    const cause = `${settings.name}'s reply was still invalid after one repair attempt: ${faults}`;
    return { ok: false, failure: { kind: 'invalid_reply', message: `${cause}. Try again, or use a stronger model.` } };
  }

  return {
    kind: 'model',
    name: settings.name,
    modelFor: settings.modelFor,
    ask,
    tell: (request) => say({ ...request, ...reading }),
    edit: (request) => say({ step: 'implement', ...request, access: 'edit' }),
    usage: meter.total,
  };
}
