import type { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import { field, type Input, optional, pick } from '../../base/input.js';
import { runningStep } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import type { QuestionReport, Reply } from '../../workflow/index.js';
import { ANSWER_INPUT, answer, decide, validate } from '../../workflow/index.js';
import { commonOptions, EXIT, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { isInteractive, print } from '../output.js';
import { formatDecideReport, formatQuestion } from './decide-view.js';
import { noteTokens } from './step-command.js';

const INPUT = {
  ...pick(ANSWER_INPUT, 'id', 'question', 'reason'),
  choose: optional(ANSWER_INPUT.choose),
  auto: field.boolean('ask for no confirmation, as off a terminal'),
  dryRun: field.boolean('score and choose, but write nothing'),
  validateOnly: field.boolean('only say whether it has options; exit 1 if not', { conflicts: 'choose' }),
  host: field.text('who scores: builtin, openai or an agent CLI', { takes: 'host' }),
  decider: field.oneOf(['auto', 'human'], 'who may choose', { takes: 'who' }),
};
type Flags = Input<typeof INPUT>;

export const { define } = defineCommand({
  input: INPUT,
  examples: [
    'tiebreak decide FEAT-12 --auto',
    'tiebreak decide FEAT-12 --choose B --reason "We already run Redis"',
    'tiebreak decide FEAT-12 --question q2 --choose "Keep both formats for a year" --reason "Old clients"',
  ],
  run,
});

async function run(flags: Flags, command: Command): Promise<void> {
  const { id, question, choose, reason, dryRun } = flags;
  if (reason !== undefined && choose === undefined) {
    throw new UsageError('--reason explains an answer, and none was given', { remedy: 'Add --choose LABEL.' });
  }
  if (flags.validateOnly) return validateOnly(command, id, question);
  const project = await loadProject(command);
  if (choose !== undefined) {
    report(command, await answer(project, { id, dryRun, question, choose, reason }), formatDecideReport);
    return;
  }
  const shown = new Set<string>();
  const ask = async (issueId: string, asked: QuestionReport): Promise<Reply> => {
    shown.add(asked.id);
    print(formatQuestion(issueId, asked, [asked.reason]));
    return (await import('./ask-person.js')).askPerson(asked);
  };
  const { host, decider } = flags;
  const input = { id, dryRun, question, host, decider, ask: asksPerson(command, project, flags) ? ask : undefined };
  const result = await decide(project, input);
  report(command, result, () => formatDecideReport(result, shown));
  noteTokens(result);
  if (result.flag_set) process.exitCode = EXIT.needsPerson;
}

function asksPerson(command: Command, project: Project, { auto, dryRun }: Flags): boolean {
  return isInteractive() && !auto && !dryRun && !commonOptions(command).json && runningStep(project) === undefined;
}

async function validateOnly(command: Command, id: string, question: string | undefined): Promise<void> {
  const result = await validate(await loadProject(command), { id, question });
  report(command, result, ({ id, status, reason, questions }) =>
    status === 'OPTIONS_MISSING'
      ? `${id}: ${reason}`
      : questions.map((found) => formatQuestion(id, found, [found.reason])).join('\n\n'),
  );
  if (result.status === 'OPTIONS_MISSING') process.exitCode = EXIT.failed;
}
