import { counted } from '../../base/wording.js';
import type { Project } from '../../project/project.js';
import { checkedOutBranch } from '../../workspace/index.js';
import { asWarning, type Examination } from './check.js';

/** Runs the set-up and the commands on the branch's last commit, as a run does before it pays an agent. */
export async function examineCommands(project: Project): Promise<Examination> {
  const { checkBase } = await import('../../workflow/index.js');
  const { target } = await checkedOutBranch(project);
  const runs = await checkBase({ project }, { target, issues: [] });
  const tested = runs.find(({ command }) => command.kind === 'test');
  const passed = tested?.tests.filter(({ outcome }) => outcome === 'passed').length ?? 0;
  const told = runs.map(({ command, seconds }) => `${command.kind} ${seconds.toFixed(1)} s`).join(', ');
  const summary =
    runs.length === 0
      ? 'there are none'
      : `pass on ${target} (${told})${passed > 0 ? `, with ${counted(passed, 'test')}` : ''}`;
  if (project.config.workflow.proof === 'commands' || passed > 0) return { summary, findings: [] };
  const warning = tested
    ? {
        message: 'no test names could be read, so a removed or skipped test may go unseen',
        remedy: 'Set project.test_report to a JUnit file that the test command writes.',
      }
    : { message: 'there is no test command, so all work will be held for a person', remedy: 'Set project.test_cmd.' };
  return { summary, findings: [asWarning(warning)] };
}
