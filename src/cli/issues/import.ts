import { resolve } from 'node:path';
import { counted } from '../../base/wording.js';
import { IMPORT_INPUT, type ImportReport, importIssues } from '../../trackers/index.js';
import { EXIT, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';

export const importBacklogs = defineCommand({
  input: IMPORT_INPUT,
  examples: ['tiebreak issues import --dry-run', 'tiebreak issues import docs/plan.md'],
  async run(input, command) {
    const reports = await importIssues(await loadProject(command), {
      ...input,
      path: input.path && resolve(input.path),
    });
    const clashes = reports.some((one) => one.clashes.length > 0);
    report(command, reports, () =>
      [
        ...reports.flatMap(formatReport),
        ...(clashes ? ['Copy over what you want by hand, then run `tiebreak issues import --keep`.'] : []),
        ...(input.dryRun ? ['Dry run: nothing was written.'] : []),
      ].join('\n'),
    );
    if (clashes) process.exitCode = EXIT.needsPerson;
  },
});

function formatReport({ tool, path, tasks, created, updated, clashes, missing }: ImportReport): string[] {
  return [
    `${path} (${tool}): ${counted(tasks, 'task')}, ${created.length} new, ${updated.length} updated.`,
    ...updated.map(({ id, parts }) => `  ${id}: updated ${parts.join(', ')}.`),
    ...clashes.map(
      ({ id, parts }) => `  ${id}: clash in ${parts.join(', ')}. Both sides changed; the issue's is kept.`,
    ),
    ...missing.map((id) => `  ${id}: its task is gone. The issue is left as it is.`),
  ];
}
