import { type Command, Option } from 'commander';
import { LIMITS } from '../../base/limits.js';
import { type CreateInput, createIssue } from '../../issues/index.js';
import { addExamples, commaList, projectOf, report } from '../command.js';
import { readInput } from '../read-input.js';

export function define(command: Command): void {
  command
    .requiredOption('-T, --type <type>', 'BUG, FEAT, ENH or EPIC')
    .requiredOption('--title <title>', 'one line')
    .option('-p, --priority <priority>', 'P0 to P5 (default: P2)')
    .option('--body-file <file>', 'Markdown for the body, or - for standard input')
    .option('--parent <id>', 'the epic or issue that it belongs to')
    .option('--labels <labels>', 'such as cli,docs', commaList)
    .addOption(new Option('--variant <name>', 'which sections it starts with').choices(['minimal', 'full', 'legacy']))
    .option('--stage', 'add the file to the git index')
    .action(async ({ bodyFile, ...input }: CreateInput & { bodyFile?: string }) => {
      const project = await projectOf(command);
      const body = bodyFile === undefined ? undefined : await readInput(bodyFile, LIMITS.newIssueBodyBytes);
      report(command, await createIssue(project, { ...input, body }), ({ id, path }) => `${id} ${path}`);
    });
  addExamples(command, 'tiebreak issues create --type BUG --priority P1 --title "Export drops the last row"');
}
