import { TiebreakError, UsageError } from '../base/errors.js';
import { field, type Input, required } from '../base/input.js';
import { LIMITS } from '../base/limits.js';
import type { Log } from '../decisions/index.js';
import { readLog } from '../decisions/index.js';
import type { AgentQuestion } from '../formats/generated/question.js';
import { projectRedactor } from '../hosts/index.js';
import {
  addSessionLog,
  adoptScores,
  editIssue,
  type Issue,
  isResolved,
  RAISE_COMMAND,
  setDecisionNeeded,
  withText,
} from '../issues/index.js';
import { runningStep } from '../project/person.js';
import type { Project } from '../project/project.js';
import { raiseFlag } from './raise-flag.js';
import { answerCommand } from './steps/decide/answer-command.js';
import { waitingReport } from './steps/decide/report.js';
import { listTopics, type Topic } from './steps/decide/topics.js';
import { holdsOptions, holdsQuestion, writeQuestion } from './steps/implement/write-question.js';

const PROSE = { max: LIMITS.mcpTextCharacters };

export const RAISE_INPUT = {
  id: required(field.text('the id of an issue that is not closed')),
  question: required(field.text('what a person must decide', PROSE)),
  context: field.text('what you found, and why you cannot choose', PROSE),
  options: field.objects(
    { title: required(field.text('a short name')), description: field.text('what it would mean', PROSE) },
    'two or more ways to go on; without them the answer is given in words',
    { max: LIMITS.optionsPerQuestion },
  ),
};
export type QuestionInput = Input<typeof RAISE_INPUT>;

export interface RaisedQuestion {
  readonly id: string;
  readonly path: string;
  /** False when the issue already held this question, answered or not. */
  readonly raised: boolean;
  readonly decision_needed: boolean;
  /** Every question at which the issue now waits, with the command by which a person answers it. */
  readonly waiting: readonly { readonly question: string; readonly command: string }[];
}

/** Writes an agent's question into an issue and sets its flag. Only a person can answer it. */
export async function raiseQuestion(project: Project, input: QuestionInput): Promise<RaisedQuestion> {
  if (runningStep(project) !== undefined) {
    throw new TiebreakError('a step of a run does not edit the backlog', {
      remedy: 'Write the question to the file that LL_QUESTION_FILE names, or say it in your reply.',
    });
  }
  const asked = withoutSecrets(project, input);
  const log = await readLog(project);
  let raised = false;
  const issue = await editIssue(project, input.id, (current) => {
    if (isResolved(current)) {
      throw new TiebreakError(`${current.id} is ${current.status}, so nobody would see the question`, {
        remedy: 'Ask it on an open issue.',
      });
    }
    if (holdsQuestion(current.text, asked) && holdsOptions(current.text, asked)) return current.text;
    const text = addSessionLog(writeQuestion(adoptScores(current), asked), RAISE_COMMAND, project.clock);
    const flagged = raiseFlag(withText(current, setDecisionNeeded(text, true)));
    requireOwnAnswer(current.id, waitingIn(current, log), waitingIn(withText(current, flagged), log));
    raised = true;
    return flagged;
  });
  const waiting = (issue.decisionNeeded ? waitingIn(issue, log) : []).map(({ question }, _, all) => ({
    question: question.text,
    command: answerCommand(issue.id, waitingReport(question, ''), all.length === 1),
  }));
  return { id: issue.id, path: issue.path, raised, decision_needed: issue.decisionNeeded, waiting };
}

function withoutSecrets(project: Project, { question, context = '', options = [] }: QuestionInput): AgentQuestion {
  if (question.trim() === '') throw new UsageError('the question is empty');
  const { content } = projectRedactor(project);
  return {
    question: content(question),
    context: content(context),
    options: options.map(({ title, description = '' }) => ({
      title: content(title),
      description: content(description),
    })),
  };
}

function waitingIn(issue: Issue, log: Log): Topic[] {
  return listTopics(issue, log).filter(({ state }) => state !== 'answered');
}

/** A question without options is only the flag, which the answer to any other question would clear. */
function requireOwnAnswer(id: string, before: readonly Topic[], after: readonly Topic[]): void {
  const [earlier] = before;
  if (!earlier || after.length > before.length) return;
  throw new TiebreakError(
    `${id} already has an open question, and one answer would close both: ${earlier.question.text}`,
    {
      remedy:
        earlier.question.options.length === 0
          ? 'Ask again once a person has answered that one.'
          : 'Give two or more options of its own, or ask again once a person has answered that one.',
    },
  );
}
