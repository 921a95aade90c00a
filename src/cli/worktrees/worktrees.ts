import type { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import {
  type CleanedWork,
  type CleanReport,
  type KeptWork,
  listWorktrees,
  type WorktreeList,
} from '../../workflow/index.js';
import { addExamples, EXIT, loadProject, report } from '../command.js';
import { styledState } from '../run/results.js';
import { formatTable } from '../table.js';

const NONE = 'No run has left a worktree or a branch.';

export function define(command: Command): void {
  command
    .option('--clean', 'remove the work of issues that are closed or gone')
    .option('--force', 'with --clean, also the worktrees of open issues; their changes stay on their branches')
    .option('--dry-run', 'with --clean, only say what would go')
    .action(async ({ clean, ...input }: { clean?: boolean; force?: boolean; dryRun?: boolean }) => {
      if (input.force && !clean) throw new UsageError('--force does nothing alone', { remedy: 'Add --clean.' });
      const project = await loadProject(command);
      if (!clean) return report(command, await listWorktrees(project), formatWorktrees);
      const { cleanWorktrees } = await import('../../workflow/index.js');
      reportCleaning(command, await cleanWorktrees(project, input));
    });
  addExamples(command, 'tiebreak worktrees', 'tiebreak worktrees --clean --dry-run');
}

function formatWorktrees({ worktrees, set_up }: WorktreeList): string {
  const cost =
    set_up && `The last new worktree took ${set_up.seconds} s to set up, with: ${set_up.commands.join('; ')}`;
  return [formatRows(worktrees), cost ?? []].flat().join('\n');
}

function formatRows(worktrees: readonly KeptWork[]): string {
  if (worktrees.length === 0) return NONE;
  const rows = worktrees.map(({ id, state, branch, path, unlanded }) => {
    const files = state === 'running' ? '' : String(unlanded.length);
    return [id, styledState(state), branch, path ?? '-', files];
  });
  return formatTable([['ISSUE', 'STATE', 'BRANCH', 'WORKTREE', 'FILES NOT LANDED'], ...rows]);
}

export function reportCleaning(command: Command, result: CleanReport): void {
  report(command, result, formatCleaning);
  if (result.worktrees.some(({ error }) => error !== undefined)) process.exitCode = EXIT.failed;
}

function formatCleaning({ worktrees, runner, dry_run }: CleanReport): string {
  if (worktrees.length === 0) return NONE;
  if (runner !== null)
    return `${formatWorktrees({ worktrees })}\nA run is going (process ${runner}), so nothing was removed.`;
  const verb = dry_run ? 'Would remove' : 'Removed';
  return formatTable(worktrees.map((work) => [work.id, styledState(work.state), whatHappened(work, verb)]));
}

function whatHappened({ state, branch, path, removed, error }: CleanedWork, verb: string): string {
  if (error !== undefined) return `Not removed: ${error}`;
  if (removed === 'all') return `${verb} ${path === null ? '' : `${path} and `}${branch}.`;
  if (removed === 'worktree') return `${verb} ${path}; ${branch} keeps the changes that have not landed.`;
  if (state === 'waiting') return 'Kept: it waits for an answer.';
  if (state === 'handed_over') return `Kept: ${branch} waits to be merged.`;
  if (path === null) return `Kept: \`git branch -D ${branch}\` drops it with any changes that have not landed.`;
  return `Kept: the next run goes on in ${path}.`;
}
