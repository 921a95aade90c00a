import { timestamp } from '../../base/clock.js';
import { TiebreakError } from '../../base/errors.js';
import { argument, field, type Input } from '../../base/input.js';
import { definitionHash, withDurableRun } from '../../engine/index.js';
import { contentHash, type Issue, idKey, readIssue } from '../../issues/index.js';
import { requirePerson } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import {
  type Attempt,
  commitWork,
  describeFindings,
  isHeld,
  isRefused,
  landModeOf,
  listFindings,
  mayLand,
  type Proof,
  readWork,
  saveAttempt,
  whereKept,
} from '../../workspace/index.js';
import { driveIssue, type IssueEffect, issueEffects } from '../drive-issue.js';
import { initialContext, issueMachine } from '../machine.js';
import { runStatus, VERDICT_RUN } from '../run/status.js';
import { type IssueOutcome, toOutcome } from '../scheduler/outcome.js';
import type { StepContext } from '../steps/context.js';
import { whyRecalled } from '../steps/gate.js';

export const APPROVE_INPUT = {
  id: argument(field.text('the issue whose work is held')),
  tree: field.text('refuse unless the work is this git tree, as `review` showed it', { takes: 'id', min: 7 }),
  land: field.oneOf(['merge', 'branch', 'pr'], 'what becomes of it; as in the run that held it by default', {
    takes: 'how',
  }),
};

type ApproveInput = Input<typeof APPROVE_INPUT> & { readonly signal?: AbortSignal };

/**
 * Lands held work as a person's verdict. If the target has moved, it is merged in and checked as for any landing: a
 * conflict or a failure keeps the work from landing, and a new finding holds it again. No model or agent is started.
 */
export async function approveWork(project: Project, input: ApproveInput): Promise<IssueOutcome> {
  const person = await requirePerson(project, 'approve work');
  const issue = await readIssue(project, input.id);
  const { id } = issue;
  // Other commands go on with the issue of that number, which is too loose for a verdict.
  if (/^[a-z]+-/i.test(input.id) && idKey(input.id) !== idKey(id)) {
    throw new TiebreakError(`nothing was approved, as ${input.id} is not ${id}`, { remedy: 'Give its own id.' });
  }
  const busy = (pid?: number) =>
    new TiebreakError(`another approval is landing (process ${pid ?? 'unknown'})`, {
      remedy: 'Try again when it has ended.',
    });
  const plan = {
    name: VERDICT_RUN,
    definition: definitionHash(issueMachine),
    request: { approve: id },
    resumes: () => false,
    busy,
  };
  return withDurableRun(project, plan, async ({ journal, stopped }) => {
    const signal = input.signal ?? stopped;
    const step: StepContext = { project, host: { kind: 'builtin', name: 'builtin' }, dryRun: false, signal };
    const { attempt, proof } = await requireHeldWork(step, issue, input.tree);
    const findings = listFindings(attempt).map(({ repair, ...finding }) => finding);
    const approval = { by: person.name, at: timestamp(project.clock), tree: proof.tree, findings };
    const land = input.land ?? attempt.held?.land ?? landModeOf(project.config);
    const effects = issueEffects(step, { decider: 'human', land });
    // Should landing hold the work again, that is for the person to see first.
    const held: IssueEffect = async (context) => {
      if (context.attempt?.approval === approval) return effects.held(context);
      saveAttempt(project, id, { ...attempt, approval });
      return { type: 'APPROVED', approval };
    };
    const limits = { id, until: 'done', maxRefinements: 0, maxRepairs: 0, maxRounds: 0 } as const;
    const from = { state: 'held', context: { ...initialContext(limits), attempt } };
    const end = await driveIssue(step, { input: limits, effects: { ...effects, held }, journal, signal, from });

    const work = readWork(project, id);
    const outcome = toOutcome(issue.title, end, work && whereKept(project, work));
    journal.append({ type: 'result', key: id, output: { ...outcome } });
    journal.append({ type: 'end', status: 'finished', summary: {} });
    return outcome;
  });
}

/** The held attempt, if the issue and the worktree are still what it was judged for. */
async function requireHeldWork(
  step: StepContext,
  issue: Issue,
  shownTree: string | undefined,
): Promise<{ attempt: Attempt; proof: Proof }> {
  const { project } = step;
  const { id } = issue;
  const refuse = (message: string, remedy: string): never => {
    throw new TiebreakError(message, { remedy });
  };
  const rerun = `Run \`tiebreak run ${id}\``;
  const { state, issues } = runStatus(project);
  if (state === 'running' && issues.some((one) => one.id === id && one.result === null && one.state !== 'queued')) {
    refuse(`a run is working on ${id}`, 'Wait for its result; `tiebreak status` shows it.');
  }
  if (issue.status === 'done') refuse(`${id} is done already`, `\`tiebreak review ${id}\` shows what landed.`);
  const attempt = readWork(project, id)?.attempt;
  const proof = attempt?.proof;
  if (!attempt || !proof) return refuse(`${id} has no work to approve`, '`tiebreak review` lists what there is.');
  if (isRefused(attempt)) {
    refuse(
      `the work on ${id} failed its checks, and nobody can approve that: ${describeFindings(attempt)}`,
      `${rerun} once the cause is mended.`,
    );
  }
  if (!isHeld(attempt) && !(attempt.held && mayLand(attempt)))
    refuse(`the work on ${id} is not held`, `${rerun} to go on with it.`);
  if (shownTree !== undefined && !proof.tree.startsWith(shownTree.toLowerCase())) {
    refuse(
      `the work on ${id} is the tree ${proof.tree.slice(0, 12)}, not ${shownTree}`,
      `Look at it again with \`tiebreak review ${id}\`.`,
    );
  }
  if (attempt.issueHash !== contentHash(issue.text)) {
    refuse(`${id} has changed since the agent read it`, `${rerun} to bring the work up to date, or undo the edit.`);
  }
  const recalled = await whyRecalled(project, id);
  if (recalled !== undefined) refuse(`${id} does not pass the gate. ${recalled}`, `${rerun} once that is settled.`);
  if ((await commitWork(step, id)).snapshot.tree !== proof.tree) {
    refuse(
      `the files of ${id} have changed since they were checked`,
      `${rerun} to check them; that starts no agent unless they fail.`,
    );
  }
  return { attempt, proof };
}
