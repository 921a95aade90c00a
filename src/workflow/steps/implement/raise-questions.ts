import {
  addSessionLog,
  adoptScores,
  editIssue,
  readIssue,
  setDecisionNeeded,
  withText,
} from '../../../issues/index.js';
import { fs } from '../../../platform/fs.js';
import type { Project } from '../../../project/project.js';
import { saveWork, type Work } from '../../../workspace/index.js';
import { raiseFlag } from '../../raise-flag.js';
import { clipped } from '../decide/flag-question.js';
import { questionPath, readQuestions } from './read-questions.js';
import { holdsQuestion, writeQuestion } from './write-question.js';

/**
 * Moves the questions that an agent has left into the checkout's issue, and sets the flag. Gives the reason for
 * waiting, if it wrote any. `asked` is saved first, so that no host ever answers in a person's place.
 */
export async function raiseQuestions(project: Project, work: Work): Promise<string | undefined> {
  const issue = await readIssue(project, work.id);
  const found = await readQuestions(project, work, issue);
  // While `asked` stands, no agent has run since: a kill has left behind what the issue may already hold.
  const questions = found.filter((question) => !(work.asked && holdsQuestion(issue.text, question)));
  if (questions.length > 0) {
    saveWork(project, { ...work, asked: true });
    await editIssue(project, work.id, (current) => {
      const text = addSessionLog(questions.reduce(writeQuestion, adoptScores(current)), 'implement', project.clock);
      return raiseFlag(withText(current, setDecisionNeeded(text, true)));
    });
  }
  fs.rmSync(questionPath(work), { recursive: true, force: true });
  const [first] = questions;
  return first && `The agent asks: ${clipped(first.question)}`;
}
