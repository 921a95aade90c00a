import { truncated } from '../../base/wording.js';
import type { Journal } from '../../engine/index.js';
import { oneLine } from '../../formats/text.js';
import type { AgentHost } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';
import { sandboxStatus } from '../../project/sandbox/status.js';
import { watchForCommits } from '../../workspace/index.js';

const SUBJECT_CHARACTERS = 80;

/**
 * Without a sandbox, an agent can commit on the target, past every check. The returned agent notes in the journal that
 * there was none, and names each commit that appears during one of its turns.
 */
export function watchUnsandboxed(project: Project, agent: AgentHost, journal: Journal): AgentHost {
  const status = sandboxStatus(project);
  if (status.active) return agent;
  const noted = new Set<string>();
  const note = (key: string, message: string): void => {
    if (!noted.has(key)) journal.append({ type: 'warning', message });
    noted.add(key);
  };
  return {
    ...agent,
    async edit(request) {
      note('sandbox', `Agents ran without a sandbox, since ${status.reason}.`);
      const listAppeared = await watchForCommits(project, request.issueId);
      try {
        return await agent.edit(request);
      } finally {
        for (const { id, subject, target } of await listAppeared()) {
          const name = `${id.slice(0, 7)} "${truncated(oneLine(subject), SUBJECT_CHARACTERS)}"`;
          const message = `Commit ${name} appeared on ${target} while the agent worked on ${request.issueId}, and was not checked.`;
          note(id, message);
          project.warn({ message, remedy: 'If it is not yours, revert it.' });
        }
      }
    },
  };
}
