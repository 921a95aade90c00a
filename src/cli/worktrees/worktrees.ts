import type { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import { listWorktrees } from '../../workflow/index.js';
import { addExamples, loadProject, report } from '../command.js';
import { formatWorktrees, reportCleaning } from './view.js';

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
