import type { Project } from '../../../project/project.js';
import { configOf, revisionTree } from '../../../rules/index.js';
import { checkoutGit } from '../../../workspace/index.js';
import { projectCommands } from './commands.js';

/** For the start of a run, while the user may still be there to read it. */
export async function warnOfNoCommands(project: Project): Promise<void> {
  if (projectCommands({ project, config: project.config }).length > 0) return;
  const head = await checkoutGit(project).ask(['rev-parse', '--quiet', '--verify', 'HEAD']);
  const config = head ? await configOf(project, revisionTree(project, head)) : project.config;
  if (projectCommands({ project, config }).length > 0) return;
  const message = 'there is no test, lint or type command, so only the diff and the rules judge the work';
  project.warn({ message, remedy: 'Set project.test_cmd.' });
}
