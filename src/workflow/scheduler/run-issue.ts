import { errorMessage } from '../../base/errors.js';
import { drive, type Effect } from '../../engine/index.js';
import type { AgentHost } from '../../hosts/index.js';
import { holdingFile, type IssueSummary, loadBacklog } from '../../issues/index.js';
import { isProven, readWork } from '../../workspace/index.js';
import { issueMachine, passesGate } from '../machine.js';
import { checkConfidence } from '../steps/confidence-check/check-confidence.js';
import { decideIssue } from '../steps/decide/decide.js';
import type { QuestionReport } from '../steps/decide/report.js';
import { implementIssue } from '../steps/implement/implement.js';
import { landIssue } from '../steps/land/land-issue.js';
import { refineIssue } from '../steps/refine/refine.js';
import { wireIssue } from '../steps/refine/wire/wire.js';
import { verifyWork } from '../steps/verify/verify-work.js';
import type { RunContext } from './context.js';
import { readGate } from './gate.js';
import { endingOf, type IssueOutcome } from './progress.js';

type IssueEffect = Effect<typeof issueMachine>;

const MAX_ROUNDS = 3;

/** Drives one issue through the machine. It rejects only when the run is stopped or cannot write its journal. */
export async function runIssue(run: RunContext, issue: IssueSummary): Promise<IssueOutcome> {
  const { id, title } = issue;
  const { project, host, journal, signal } = run;
  const questions: QuestionReport[] = [];
  const unguarded = { ...readyingEffects(run, issue, questions), ...(run.agent && buildEffects(run, run.agent)) };
  const effects = Object.entries(unguarded).map(([state, effect]) => [state, guarded(run, effect)]);
  const { result, reason, gaps, hardGaps } = await drive({
    machine: issueMachine,
    key: id,
    input: {
      id,
      until: run.until,
      maxRepairs: project.config.workflow.max_repairs,
      maxRounds: MAX_ROUNDS,
      // Builtin would find the same things again.
      maxRefinements: host.kind === 'builtin' ? 1 : project.config.workflow.max_refinements,
    },
    effects: Object.fromEntries(effects),
    journal,
    clock: project.clock,
    signal,
    onStep: (step) => run.onProgress({ type: 'step', id, step }),
  });
  return { id, title, ...endingOf(result, reason, [...hardGaps, ...gaps]), questions };
}

/** `met` gathers the questions, which the machine has no use for, but the report has. */
function readyingEffects(run: RunContext, issue: IssueSummary, met: QuestionReport[]): Record<string, IssueEffect> {
  // The gate looks the issue up afresh.
  const holding =
    (effect: IssueEffect): IssueEffect =>
    (context) =>
      holdingFile(run.project, issue, () => effect(context));
  return {
    refine: holding(async ({ id, gaps }) => {
      await refineIssue(run, id, { gaps });
      await wireIssue(run, id);
      return { type: 'REFINED' };
    }),
    'confidence-check': holding(async ({ id }) => {
      await checkConfidence(run, id);
      return { type: 'SCORED' };
    }),
    async gate({ id }) {
      return { type: 'GATE_READ', ...(await readGate(run.project, run.backlog, id)) };
    },
    async decide({ id }) {
      // An agent that asks has already failed to choose, and its wording must not pick the answer.
      const decider = readWork(run.project, id)?.asked ? 'human' : run.decider;
      const { questions, flag_set, reason } = await decideIssue(run, id, { decider });
      met.push(...questions.filter(({ state }) => state !== 'answered'));
      if (!flag_set) return { type: 'DECIDED' };
      return { type: 'UNDECIDED', reason: questions.find(({ state }) => state === 'waiting')?.reason ?? reason };
    },
  };
}

/** Turns a step's error into an event, so that one issue's trouble never ends the night for the others. */
function guarded({ meter, signal, setbacks, onProgress }: RunContext, effect: IssueEffect): IssueEffect {
  return async (context) => {
    const requestsBefore = meter.of(context.id).requests;
    try {
      const event = await effect(context);
      if (meter.of(context.id).requests > requestsBefore) setbacks.clear();
      return event;
    } catch (error) {
      // Ctrl-C also reaches a step's git process, which may be heard of before the signal itself is.
      await new Promise(setImmediate);
      signal.throwIfAborted();
      const event = setbacks.eventFor(error);
      if (event.type === 'RATE_LIMITED') {
        onProgress({ type: 'paused', id: context.id, until: event.wakeAt, reason: errorMessage(error) });
      }
      return event;
    }
  };
}

/** The effects of the states past the gate. */
function buildEffects(run: RunContext, agent: AgentHost): Record<string, Effect<typeof issueMachine>> {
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
