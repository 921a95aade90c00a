import type { Effect } from '../../engine/index.js';
import type { AgentHost } from '../../hosts/index.js';
import { loadBacklog } from '../../issues/index.js';
import { isProven } from '../../workspace/index.js';
import { type issueMachine, passesGate } from '../machine.js';
import { implementIssue } from '../steps/implement/implement.js';
import { landIssue } from '../steps/land/land-issue.js';
import { verifyWork } from '../steps/verify/verify-work.js';
import type { RunContext } from './context.js';
import { readGate } from './gate.js';

/** The effects of the states past the gate. */
export function buildEffects(run: RunContext, agent: AgentHost): Record<string, Effect<typeof issueMachine>> {
  const { project } = run;
  const recallOf = (id: string) => async (): Promise<string | undefined> => {
    const gate = await readGate(project, await loadBacklog(project), id);
    return passesGate(gate) ? undefined : gate.reason;
  };
  const counted: AgentHost = {
    ...agent,
    edit(request) {
      run.onAttempt(request.issueId);
      return agent.edit(request);
    },
  };
  return {
    async implement({ id }) {
      if (isProven(project, id)) return { type: 'IMPLEMENTED' };
      const onActivity = (activity: string): void => run.onProgress({ type: 'activity', id, activity });
      return implementIssue(run, id, { agent: counted, isClear: recallOf(id), onActivity });
    },
    verify: ({ id }) => verifyWork(run, id),
    land: ({ id }) => landIssue(run, id, { mode: run.land, isClear: recallOf(id) }),
  };
}
