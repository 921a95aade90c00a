// little-loops' issue commands, served by our own steps. Loops written for them route on yes and no, and take any exit
// code but 0 for a crash, so a low score exits 0 unless a flag asks for a check.
import { TiebreakError } from '../../base/errors.js';
import { isActive, isEpic, loadBacklog } from '../../issues/index.js';
import { STOP_BELOW } from '../../workflow/index.js';
import type { StepOutcome } from '../steps.js';
import { checkDecidable } from './backlog-steps.js';
import { manage } from './manage-issue.js';
import { confidenceCheck, decide, refine, wire } from './readying-steps.js';
import { has, type OwnCommand } from './slash-line.js';
import { type StepSetting, yesIf } from './step.js';

type Serve = (command: OwnCommand, setting: StepSetting) => Promise<StepOutcome>;

const COMMON_FLAGS = ['--auto', '--dry-run'];
const COMMANDS: Record<OwnCommand['name'], { flags: readonly string[]; serve: Serve }> = {
  'refine-issue': {
    flags: ['--force', '--gap-analysis', '--full-rewrite'],
    serve: (command, setting) =>
      refine({ ...argumentsOf(command), force: has(command, '--force', '--full-rewrite', '--gap-analysis') }, setting),
  },
  'wire-issue': {
    flags: ['--force'],
    serve: async (command, setting) => ({ ...(await wire(argumentsOf(command), setting)), exitCode: 0 }),
  },
  'confidence-check': { flags: ['--force', '--check', '--all'], serve: score },
  'decide-issue': {
    flags: ['--validate-only'],
    serve: async (command, setting) =>
      has(command, '--validate-only')
        ? checkDecidable(argumentsOf(command), setting)
        : { ...(await decide(argumentsOf(command), setting)), exitCode: 0 },
  },
  'manage-issue': { flags: ['--plan-only', '--resume', '--quick', '--gates', '--force-implement'], serve: manage },
};

export function runCommand(command: OwnCommand, setting: StepSetting): Promise<StepOutcome> {
  const { flags, serve } = COMMANDS[command.name];
  // One that we do not know might have meant "change nothing".
  const unknown = command.flags.find((flag) => !COMMON_FLAGS.includes(flag) && !flags.includes(flag));
  if (unknown) {
    const remedy = `It takes ${[...COMMON_FLAGS, ...flags].join(', ')}.`;
    throw new TiebreakError(`/ll:${command.name} has no flag ${unknown} here`, { remedy });
  }
  if (command.remarks) {
    setting.project.warn({ message: `in state ${setting.state}, the lines after /ll:${command.name} are not read` });
  }
  return serve(command, setting);
}

function argumentsOf(command: OwnCommand): { id: string; force: boolean; dry_run: boolean } {
  const [id, ...rest] = command.words;
  if (id === undefined || rest.length > 0) {
    throw new TiebreakError(`/ll:${command.name} takes one issue, and got ${command.words.join(' ') || 'none'}`);
  }
  return { id, force: has(command, '--force'), dry_run: has(command, '--dry-run') };
}

async function score(command: OwnCommand, setting: StepSetting): Promise<StepOutcome> {
  const isCheck = has(command, '--check');
  const ids = has(command, '--all')
    ? (await loadBacklog(setting.project)).issues.filter((one) => isActive(one) && !isEpic(one)).map(({ id }) => id)
    : [argumentsOf(command).id];
  const options = { force: has(command, '--force'), dry_run: has(command, '--dry-run', '--check') };
  const outcomes: StepOutcome[] = [];
  for (const id of ids) outcomes.push(await confidenceCheck({ ...options, id }, setting));
  const passes = outcomes.every(({ verdict, data = {} }) =>
    isCheck ? Number(data.confidence) >= STOP_BELOW && !data.blocked : verdict === 'yes',
  );
  return {
    verdict: yesIf(passes),
    output: outcomes.map(({ output }) => output).join('\n'),
    exitCode: isCheck && !passes ? 1 : 0,
    data: outcomes.length === 1 ? outcomes[0]?.data : undefined,
  };
}
