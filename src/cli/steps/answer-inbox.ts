import { TiebreakError } from '../../base/errors.js';
import { type InboxItem, listInbox } from '../../inbox/index.js';
import { waitingAsks } from '../../loops/index.js';
import { runningStep } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import type { PersonAnswer } from '../../workflow/index.js';
import { answer } from '../../workflow/index.js';
import { EXIT } from '../command.js';
import { print, warn } from '../output.js';
import { askPerson, pickFrom } from './ask-person.js';
import { formatDecideReport, formatQuestion } from './decide-view.js';

/** Lets a person pick waiting questions and answer them, until none is left or they leave. */
export async function answerInbox(project: Project, first: readonly InboxItem[]): Promise<void> {
  if (runningStep(project) !== undefined) return;
  for (let items = first; items.length > 0; items = (await listInbox(project)).questions) {
    const labels = items.map(({ id, question_id, question }) => `${id} ${question_id}  ${question}`);
    const picked = await pickFrom('Which question will you answer?', labels, 'None for now');
    const item = picked === undefined ? undefined : items[picked];
    if (!item) return;
    const question = { ...item, id: item.question_id };
    print(formatQuestion(item.id, question, []));
    const reply = await askPerson(question);
    if (reply === 'quit') return;
    if (reply !== 'later') await recordReply(project, item, reply);
  }
  if (waitingAsks(project).length === 0) print('No question is waiting.');
}

async function recordReply(project: Project, item: InboxItem, reply: PersonAnswer): Promise<void> {
  try {
    const result = await answer(project, { id: item.id, question: item.question_id, seen: item.hash, ...reply });
    print(formatDecideReport(result, new Set(result.questions.map(({ id }) => id))));
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    // The other questions can still be answered.
    warn(error.diagnostic);
    process.exitCode = EXIT.failed;
  }
}
