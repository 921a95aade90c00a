import { TiebreakError } from '../../base/errors.js';
import { pathMatcher } from '../../formats/glob.js';
import type { IssueSummary } from '../../issues/index.js';
import { readIssue, unresolvedPrerequisites } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { plannedChanges } from '../../rules/index.js';
import type { Board } from './board.js';

export interface PickOptions {
  /** No other issue runs beside one of priority P0. */
  readonly p0Sequential: boolean;
  readonly avoidOverlap: boolean;
}

interface PlannedPaths {
  readonly paths: readonly string[];
  /** A planned folder covers the files in it. */
  readonly covers: (path: string) => boolean;
}

type Picker = (running: readonly IssueSummary[]) => Promise<IssueSummary | undefined>;

/**
 * Picks the most urgent issue whose prerequisites have had their turn, and that may run beside those under way. The
 * `menders` of a red base go before all others, which could not land yet.
 */
export function issuePicker(
  project: Project,
  board: Board,
  { p0Sequential, avoidOverlap }: PickOptions,
  menders: readonly string[],
): Picker {
  const plans = new WeakMap<IssueSummary, PlannedPaths>();
  const readPlannedPaths = async (issue: IssueSummary): Promise<PlannedPaths> => {
    const plan = plans.get(issue) ?? (await plannedPaths(project, issue.id));
    plans.set(issue, plan);
    return plan;
  };
  const overlaps = async (issue: IssueSummary, others: readonly IssueSummary[]): Promise<boolean> => {
    for (const other of others) {
      const [own, theirs] = [await readPlannedPaths(issue), await readPlannedPaths(other)];
      if (own.paths.some(theirs.covers) || theirs.paths.some(own.covers)) return true;
    }
    return false;
  };
  const runsAlone = ({ priority }: IssueSummary): boolean => p0Sequential && priority.toUpperCase() === 'P0';
  const mustWait = (issueId: string): boolean =>
    unresolvedPrerequisites(board.backlog, issueId).some((id) => board.isOpen(id));

  return async (running) => {
    if (running.some(runsAlone)) return undefined;
    const first = menders.filter((id) => board.isOpen(id) && !mustWait(id));
    for (const issue of board.queued()) {
      if (mustWait(issue.id) || (first.length > 0 && !first.includes(issue.id))) continue;
      // Less urgent issues hold back too, or the workers might never all be free.
      if (runsAlone(issue) && running.length > 0) return undefined;
      if (!avoidOverlap || !(await overlaps(issue, running))) return issue;
    }
    // Links added during the run may have closed a cycle. The gate then says what each issue waits for.
    return running.length === 0 ? [...board.queued()][0] : undefined;
  };
}

async function plannedPaths(project: Project, id: string): Promise<PlannedPaths> {
  try {
    const { files } = await plannedChanges(project, await readIssue(project, id));
    const paths = files.map(({ path }) => path);
    return { paths, covers: pathMatcher(paths) };
  } catch (error) {
    // The issue's own turn will report what is wrong with it.
    if (!(error instanceof TiebreakError)) throw error;
    return { paths: [], covers: () => false };
  }
}
