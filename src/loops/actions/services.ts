import { projectRedactor } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';
import { HostFailedError } from '../../workflow/index.js';
import type { Services, StepCall, StepOutcome } from '../steps.js';
import { STEP_CATALOGUE } from './catalogue.js';
import { loopHosts, type ServiceOptions } from './hosts.js';
import { ownCommandIn } from './slash-line.js';
import type { StepSetting } from './step.js';

/** What a loop's run needs of the operations. Each step's code is loaded when it is first used. */
export async function loopServices(project: Project, options: ServiceOptions = {}): Promise<Services> {
  const hosts = await loopHosts(project, options);
  const attempts = { used: 0 };
  const { content } = projectRedactor(project);

  async function serve(call: StepCall, work: (setting: StepSetting) => Promise<StepOutcome>): Promise<StepOutcome> {
    try {
      const outcome = await work({ ...call, attempts, ...(await hosts.forModel(call.model)) });
      const output = content(outcome.output);
      // Shown as a shell action's is, or a step's findings would reach nobody.
      if (output !== '') for (const line of output.split(/\r?\n/)) call.onOutput(line);
      return { ...outcome, output };
    } catch (error) {
      if (!(error instanceof HostFailedError)) throw error;
      call.onOutput(error.message);
      return { verdict: 'error', output: error.message, failure: error.failure };
    }
  }

  return {
    steps: STEP_CATALOGUE,
    host: hosts.judge,
    meter: hosts.meter,
    runStep: (name, args, call) =>
      serve(call, async (setting) => (await import('./perform.js')).performStep(name, args, setting)),
    isOwnCommand: (text) => ownCommandIn(text) !== undefined,
    slashCommand(text, call) {
      const command = ownCommandIn(text);
      return command && serve(call, async (setting) => (await import('./slash.js')).runCommand(command, setting));
    },
    prompt: (text, call) => serve(call, async (setting) => (await import('./prompt.js')).sendPrompt(text, setting)),
  };
}
