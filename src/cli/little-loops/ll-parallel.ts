import type { Command } from 'commander';
import { LIMITS } from '../../base/limits.js';
import type { Config } from '../../project/config.js';
import type { Project } from '../../project/project.js';
import type { RunInput } from '../../workflow/index.js';
import { cleanWorktrees } from '../../workflow/index.js';
import { addExamples, EXIT, loadProject, report, wholeNumber } from '../command.js';
import { main } from '../main.js';
import { note } from '../output.js';
import { reportCleaning } from '../worktrees/worktrees.js';
import { acceptFlags, addSharedFlags, refuseFlags, type SharedFlags } from './flags.js';
import { requireAgent, runBacklog, summarizeRun, withOverrides } from './legacy-run.js';

interface Flags extends SharedFlags {
  readonly workers?: number;
  readonly cleanup?: boolean;
  readonly cleanupOrphans?: boolean;
  readonly pruneMergedBranches?: boolean;
  readonly featureBranches?: boolean;
  readonly warnOnly?: boolean;
  readonly streamOutput?: boolean;
  readonly showModel?: boolean;
}

void main('ll-parallel', (program) => {
  addSharedFlags(program)
    .description("Implement several issues at once: `tiebreak run --until done --workers N` under little-loops' name.")
    .option(
      '-w, --workers <count>',
      'how many at once; parallel.max_workers by default',
      wholeNumber(1, LIMITS.workers),
    )
    .option('-t, --timeout <seconds>', 'the time for one issue', wholeNumber(1))
    .option('--worktree-base <dir>', 'where worktrees go')
    .option('--feature-branches', "keep each issue's branch, and merge nothing")
    .option('--no-feature-branches', 'merge, whatever the config says')
    .option('--warn-only', 'let issues that plan to touch the same files run at once')
    .option('--stream-output', 'the same as --verbose')
    .option('--show-model', 'first name the host and model that edit code')
    .option('-c, --cleanup', 'only remove worktrees: `tiebreak worktrees --clean --force`')
    .option('--cleanup-orphans', 'only remove what is finished or orphaned: `tiebreak worktrees --clean`')
    .option('--prune-merged-branches', 'the same as --cleanup-orphans')
    .action(async (flags: Flags) => {
      const project = withOverrides(await loadProject(program), flags);
      const { cleanup: force, cleanupOrphans, pruneMergedBranches, dryRun } = flags;
      if (!force && !cleanupOrphans && !pruneMergedBranches) return implementAll(program, project, flags);
      reportCleaning(program, await cleanWorktrees(project, { force, dryRun }));
    });
  acceptFlags(program, '--merge-pending', '--overlap-detection', '--no-epic-branches');
  const goesOn = 'A run goes on with kept work. To drop some, run `ll-parallel --cleanup` and delete its branch.';
  refuseFlags(program, {
    '--clean-start': goesOn,
    '--ignore-pending': goesOn,
    '--epic-branches': "Check out the epic's branch: work lands on the branch that a run starts on.",
  });
  addExamples(program, 'll-parallel --workers 4 --priority P1,P2', 'll-parallel --cleanup-orphans --dry-run');
});

async function implementAll(program: Command, project: Project, flags: Flags): Promise<void> {
  const { max_workers, p0_sequential } = project.config.parallel;
  if (flags.showModel) note(`Implementing with ${await requireAgent(project)}`);
  const result = await runBacklog(
    project,
    { ...flags, verbose: flags.verbose || flags.streamOutput },
    {
      workers: flags.workers ?? max_workers,
      p0Sequential: p0_sequential,
      overlap: flags.warnOnly ? 'ignore' : 'avoid',
      land: chooseLanding(project.config, flags),
    },
  );
  report(program, result, () => summarizeRun(result, flags));
  if (result.stopped !== null || result.issues.some((issue) => issue.result === 'failed')) {
    process.exitCode = EXIT.failed;
  }
}

function chooseLanding({ workflow }: Config, { featureBranches }: Flags): RunInput['land'] {
  if (featureBranches === undefined) return undefined;
  if (!featureBranches) return 'merge';
  return workflow.land === 'pr' ? 'pr' : 'branch';
}
