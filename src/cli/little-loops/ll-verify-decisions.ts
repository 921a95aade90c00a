import { isFolder } from '../../platform/files.js';
import { openProject } from '../../project/project.js';
import { verify } from '../../rules/index.js';
import { addExamples } from '../command.js';
import { reportVerdict } from '../enforce/fault-lines.js';
import { main } from '../main.js';

void main('ll-verify-decisions', (program) => {
  program
    .description("Check the decisions log strictly: `tiebreak verify` under little-loops' name.")
    .option('--config-root <dir>', 'the folder that holds .ll/')
    .action(async ({ configRoot, config }: { configRoot?: string; config?: string }) => {
      const exactRoot = configRoot !== undefined;
      // As in little-loops, a folder that does not exist holds no log, and so no fault.
      if (exactRoot && !isFolder(configRoot)) {
        return reportVerdict(program, { ok: true, entries: 0, errors: [], warnings: [] });
      }
      const project = await openProject({ cwd: configRoot ?? config, exactRoot, defaultConfig: true });
      reportVerdict(program, await verify(project));
    });
  addExamples(program, 'll-verify-decisions', 'll-verify-decisions --config-root ../service');
});
