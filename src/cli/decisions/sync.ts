import type { Command } from 'commander';
import { counted } from '../../base/wording.js';
import type { SyncedFile, SyncResult } from '../../decisions/index.js';
import { syncRules } from '../../decisions/index.js';
import { addExamples, projectOf, report } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { styled } from '../output.js';

export function define(command: Command): void {
  command
    .option('--check', 'write nothing, and exit 1 if a list is out of date')
    .action(async ({ check = false }: { check?: boolean }) => {
      const result = await syncRules(await projectOf(command), { check });
      report(command, result, () => render(result, check));
      if (check && result.changed) process.exitCode = EXIT.failed;
    });
  addExamples(command, 'tiebreak decisions sync', 'tiebreak decisions sync --check');
}

function render({ changed, rules, files }: SyncResult, check: boolean): string {
  if (!changed) return `Up to date: ${counted(rules.length, 'active required rule')}.`;
  const lines = files.filter((file) => file.changed).flatMap((file) => fileLines(file, check));
  return [...lines, ...(check ? ['Run `tiebreak decisions sync`.'] : [])].join('\n');
}

function fileLines({ path, existed, added, removed }: SyncedFile, check: boolean): string[] {
  const found = existed ? `${path} is out of date` : `${path} is missing, as it is from every fresh clone`;
  const done = `${existed ? 'Updated' : 'Created'} ${path}`;
  return [
    `${check ? found : done}${added.length + removed.length > 0 ? ':' : '.'}`,
    ...added.map((rule) => `  ${styled('green', '+')} ${rule}`),
    ...removed.map((rule) => `  ${styled('red', '-')} ${rule}`),
  ];
}
