import { ChangedError, type TiebreakError } from '../../../base/errors.js';
import type { Entry } from '../../../decisions/index.js';
import { oneLine } from '../../../formats/text.js';
import type { Issue, Option, Question } from '../../../issues/index.js';
import { requirePerson } from '../../../project/person.js';
import { choiceOf, type PersonAnswer } from './choice.js';
import { actorName, selectionOf } from './rationale.js';
import { type Context, type Recorded, record } from './record.js';
import type { Scorecard } from './scoring/scorecard.js';
import { isByPerson, type Topic } from './topics.js';

interface Input extends PersonAnswer {
  readonly question: Question;
  readonly card: Scorecard | undefined;
  /** The person named this question, and so may change an answer that it already has. */
  readonly named: boolean;
}

export async function recordPersonAnswer(context: Context, issue: Issue, input: Input): Promise<Recorded> {
  const { project } = context;
  const { question, card, named } = input;
  const by = await requirePerson(project, 'answer a question');
  const choice = choiceOf(question, input.choose);
  const reason = oneLine(input.reason ?? '') || `Chosen by ${actorName(by)}, who gave no reason.`;
  const recorded = await record(context, issue, question, (topic) => {
    const { state, entry } = topic;
    const isSame = entry !== undefined && entry.question?.hash === question.hash && gives(entry, choice);
    if (isSame && state === 'interrupted') return 'finish';
    if (isSame && state === 'answered' && inIssue(topic, choice) && !(named && !isByPerson(entry))) {
      return named ? 'finish' : 'leave';
    }
    const isTaken = state === 'answered' || (state === 'interrupted' && entry && isByPerson(entry));
    if (isTaken && !named) throw alreadyAnswered(issue, topic);
    return { choice, reason, by, card };
  });
  const scored = typeof choice === 'string' ? undefined : card?.options.find(({ label }) => label === choice.label);
  for (const veto of (recorded.entry && scored?.vetoes) ?? []) {
    project.warn({ path: issue.path, message: `Option ${scored?.label} is vetoed, and you chose it: ${veto}` });
  }
  return recorded;
}

function gives({ selected, rule }: Entry, choice: Option | string): boolean {
  return typeof choice === 'string' ? !selected && rule === choice : selected === choice.label;
}

function inIssue({ question }: Topic, choice: Option | string): boolean {
  return question.answered?.label === (typeof choice === 'string' ? undefined : choice.label);
}

function alreadyAnswered(issue: Issue, { question, entry }: Topic): TiebreakError {
  const answer = entry ? ` by ${actorName(entry.decided_by)}: ${selectionOf(entry)}` : '';
  return new ChangedError(`${question.id} of ${issue.id} is already answered${answer}`, {
    remedy: (name) => `To change the answer, add ${name('question')} ${question.id}.`,
  });
}
