import { TiebreakError } from '../../base/errors.js';
import { listCategories } from '../../issues/index.js';
import type { StepOutcome } from '../steps.js';
import { bestOpenIssue } from './backlog-steps.js';
import { implement } from './implement.js';
import { confidenceCheck, gate, refine, wire } from './readying-steps.js';
import { has, type OwnCommand } from './slash-line.js';
import { type StepSetting, yesIf } from './step.js';

const ACTIONS = ['fix', 'implement', 'improve', 'plan', 'verify'];

/** `/ll:manage-issue [TYPE] [ACTION] [ID]`. Without an id it takes the next issue of that type. */
export async function manage(command: OwnCommand, setting: StepSetting): Promise<StepOutcome> {
  const action = command.words.map((word) => word.toLowerCase()).find((word) => ACTIONS.includes(word));
  if (action === 'verify') {
    const remedy = 'Work is verified before it lands. To test the checkout, use `step: checks`.';
    throw new TiebreakError('/ll:manage-issue has no action verify here', { remedy });
  }
  if (has(command, '--force-implement')) {
    setting.project.warn({ message: '--force-implement is ignored: in a loop, the gate holds' });
  }
  const id = await managedIssue(command, action, setting);
  if (id === undefined) return { verdict: 'no', output: 'There is no issue to take up.' };

  if (action === 'plan' || has(command, '--plan-only', '--dry-run')) {
    const planning = has(command, '--dry-run') ? [] : [refine, wire, confidenceCheck];
    for (const step of planning) await step({ id }, setting);
    const reading = await gate({ id }, setting);
    return { ...reading, verdict: yesIf(reading.verdict === 'ready'), exitCode: 0 };
  }
  // Said before a model is paid to refine the issue.
  if (!setting.agent) {
    const message = `${id} cannot be implemented: no host that edits code is chosen. Set workflow.implement_host.`;
    return { verdict: 'error', output: message, failure: { kind: 'misconfigured', message } };
  }
  const outcome = await implement({ id }, setting);
  const isDone = outcome.verdict === 'done';
  return outcome.failure ? outcome : { ...outcome, verdict: yesIf(isDone), exitCode: isDone ? 0 : 1 };
}

async function managedIssue(
  { words }: OwnCommand,
  action: string | undefined,
  { project }: StepSetting,
): Promise<string | undefined> {
  const typeOf = (word: string): string | undefined =>
    listCategories(project).find(({ name, prefix }) =>
      [name, name.replace(/s$/, ''), prefix].some((known) => known.toLowerCase() === word.toLowerCase()),
    )?.prefix;
  const type = words.map(typeOf).find(Boolean);
  const [id, ...rest] = words.filter((word) => !typeOf(word) && word.toLowerCase() !== action);
  if (rest.length > 0 || (id === undefined && type === undefined)) {
    throw new TiebreakError(`/ll:manage-issue takes TYPE ACTION ID, and got ${words.join(' ') || 'nothing'}`, {
      remedy: 'Write it like `/ll:manage-issue bug fix BUG-012`.',
    });
  }
  return id ?? bestOpenIssue(project, [], type);
}
