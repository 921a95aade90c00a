// What a person looks at before giving a verdict, or after work has landed.
import { TiebreakError } from '../../base/errors.js';
import { field } from '../../base/input.js';
import { readJournal, runStore } from '../../engine/index.js';
import { type Issue, isResolved, loadBacklog, readIssue } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import {
  describeFindings,
  findLandedCommit,
  handedOver,
  isHeld,
  isRefused,
  listLandings,
  listWork,
  mayLand,
  readDiff,
  readLanding,
  readWork,
  readWorkDiff,
  type Work,
  whereKept,
} from '../../workspace/index.js';
import { type ProofRecord, recordAttempt } from '../record.js';
import { BACKLOG_RUN, VERDICT_RUN } from '../run/status.js';
import { readHistory } from '../scheduler/history.js';
import { type IssueOutcome, isObstructed } from '../scheduler/outcome.js';

export const REVIEW_INPUT = {
  id: field.text('the issue to show; with none, what there is to look at is listed', { positional: true }),
};

export interface WorkRow {
  readonly id: string;
  readonly title: string;
  /**
   * `proven` work has passed, and has yet to land; `obstructed` work has too, and something was in the way of its
   * landing. `handed_over` work is on a branch that this checkout lacks.
   */
  readonly state: 'held' | 'failed' | 'proven' | 'obstructed' | 'unfinished' | 'landed' | 'handed_over';
  readonly reason: string;
}

export interface ShownWork extends WorkRow {
  readonly branch: string | null;
  readonly worktree: string | null;
  /** The commit that landed, or was handed over. */
  readonly commit: string | null;
  /** Null where it has not been judged, or landed from another clone. */
  readonly work: ProofRecord | null;
  readonly diff: string;
  /** The command that takes it further, if one does. */
  readonly next: string | null;
  /** What a person may do with it now. */
  readonly verdicts: readonly ('approve' | 'reject' | 'retry')[];
}

/** The work that has not landed, then what the last run landed. */
export async function listWorkToReview(project: Project): Promise<{ work: WorkRow[] }> {
  if (!project.git) return { work: [] };
  const issues = new Map((await loadBacklog(project)).issues.map((issue) => [issue.id, issue]));
  const kept = listWork(project).flatMap((work): WorkRow | [] => {
    const issue = issues.get(work.id);
    return issue && !isResolved(issue) ? { id: issue.id, title: issue.title, ...describeKept(project, work) } : [];
  });
  for (const { id } of listLandings(project)) {
    const issue = issues.get(id);
    const reason = issue && !kept.some((row) => row.id === id) && (await handedOver(project, id));
    if (reason) kept.push({ id, title: issue.title, state: 'handed_over', reason });
  }
  const store = runStore(project, BACKLOG_RUN);
  const landed: WorkRow[] = [];
  for (const { id, outcome } of readHistory(readJournal(store.journal(store.latest()))).values()) {
    if (!outcome?.commit || kept.some((row) => row.id === id)) continue;
    const issue = issues.get(id);
    if (issue && isResolved(issue)) landed.push({ id, title: outcome.title, state: 'landed', reason: outcome.reason });
  }
  return { work: [...kept.filter(isHeldRow), ...kept.filter((row) => !isHeldRow(row)), ...landed] };
}

const isHeldRow = ({ state }: WorkRow): boolean => state === 'held';

/** One issue's work, kept or landed, with its diff and what was shown of it. */
export async function showWork(project: Project, input: { readonly id: string }): Promise<ShownWork> {
  const issue = await readIssue(project, input.id);
  const work = project.git && readWork(project, issue.id);
  return work ? showKept(project, issue, work) : showLanded(project, issue);
}

async function showKept(project: Project, { id, title }: Issue, work: Work): Promise<ShownWork> {
  const { attempt } = work;
  const { state, reason } = describeKept(project, work);
  const { branch, worktree = null } = whereKept(project, work);
  // The tree that was judged, which is what an approval would land, and not what the worktree may hold by now.
  const judged = state !== 'unfinished' && attempt?.proof?.commit ? attempt.proof : undefined;
  const approve = attempt && !isRefused(attempt) ? `tiebreak approve ${id} --tree ${judged?.tree.slice(0, 12)}` : null;
  return {
    ...{ id, title, state, reason, branch, worktree, commit: null },
    work: attempt && judged ? recordAttempt(attempt) : null,
    diff: await (judged ? readDiff(project, judged) : readWorkDiff(project, work)),
    next: state === 'held' ? approve : `tiebreak run ${id}`,
    verdicts: approve && (state === 'held' || (state === 'obstructed' && attempt?.held)) ? ['approve'] : [],
  };
}

function describeKept(project: Project, { id, attempt, asked }: Work): Pick<WorkRow, 'state' | 'reason'> {
  if (asked) return { state: 'unfinished', reason: 'The agent has stopped for an answer.' };
  // The hash is cleared while an agent is at work on the attempt's findings.
  if (attempt?.proof && attempt.issueHash !== '') {
    if (isHeld(attempt)) return { state: 'held', reason: describeFindings(attempt) };
    if (isRefused(attempt)) return { state: 'failed', reason: describeFindings(attempt) };
    if (mayLand(attempt)) {
      const last = findOutcome(project, id, () => true);
      if (last && isObstructed(last)) return { state: 'obstructed', reason: last.reason };
      return { state: 'proven', reason: 'It has passed, and waits to land.' };
    }
  }
  return { state: 'unfinished', reason: 'It has not been through its checks.' };
}

async function showLanded(project: Project, { id, title }: Issue): Promise<ShownWork> {
  const commit = project.git && (await findLandedCommit(project, id));
  if (!commit) throw new TiebreakError(`there is no work on ${id}`, { remedy: `\`tiebreak run ${id}\` starts it.` });
  const elsewhere = await handedOver(project, id);
  const state = elsewhere === undefined ? 'landed' : 'handed_over';
  const work = findOutcome(project, id, (outcome) => outcome.commit === commit)?.work ?? null;
  // With the record at hand, the issue's own file and the log would only say it again.
  const leaveOut = work ? [project.config.issues.base_dir, '.ll'] : [];
  return {
    ...{ id, title, state, reason: elsewhere ?? `Landed as ${commit.slice(0, 7)}.`, commit, work },
    ...{ branch: (elsewhere && readLanding(project, id)?.branch) || null, worktree: null, next: null, verdicts: [] },
    diff: await readDiff(project, { base: `${commit}^`, commit }, leaveOut),
  };
}

/** The latest such outcome, of a run or of a verdict. */
function findOutcome(
  project: Project,
  id: string,
  isWanted: (outcome: IssueOutcome) => boolean,
): IssueOutcome | undefined {
  const found = [VERDICT_RUN, BACKLOG_RUN].flatMap((name) => {
    const store = runStore(project, name);
    for (const run of store.runs().reverse()) {
      try {
        const records = readJournal(store.journal(run));
        const outcome = readHistory(records).get(id)?.outcome;
        const at = records.findLast((record) => record.type === 'result' && record.key === id)?.at ?? '';
        if (outcome && isWanted(outcome)) return { outcome, at };
      } catch (error) {
        if (!(error instanceof TiebreakError)) throw error;
        project.warn(error.diagnostic);
      }
    }
    return [];
  });
  return found.sort((one, other) => other.at.localeCompare(one.at))[0]?.outcome;
}
