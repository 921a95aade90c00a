import type { Issue, Question } from '../../../issues/index.js';
import { editIssue, setDecisionNeeded, withText } from '../../../issues/index.js';
import { type Kept, keptScorecard, readKept, scoredHash, updateKept } from './kept-scores.js';
import { actorName } from './rationale.js';
import { type Context, type Recorded, topicNow } from './record.js';
import type { Scorecard } from './scoring/scorecard.js';

/** Leaves a scored question waiting: its scores are kept, and an issue that came without the flag gets it. */
export async function hold(context: Context, issue: Issue, question: Question, card: Scorecard): Promise<Recorded> {
  const { project, dryRun } = context;
  if (dryRun) {
    return {
      issue: withText(issue, setDecisionNeeded(issue.text, true)),
      topic: await topicNow(project, issue, question),
    };
  }
  const held = await editIssue(project, issue.id, async (current) => {
    if ((await topicNow(project, current, question)).state === 'answered') return current.text;
    updateKept(project, current, newScores(readKept(project, issue.id), issue, question, card));
    return issue.decisionNeeded ? current.text : setDecisionNeeded(current.text, true);
  });
  return { issue: held, topic: await topicNow(project, held, question) };
}

/** Scores that were only read back stay as they are on disk, though their vetoes may have changed. */
function newScores(kept: Kept, issue: Issue, question: Question, card: Scorecard): Kept {
  const issue_hash = scoredHash(issue);
  const added = { [question.hash]: { issue_hash, ...card } };
  const earlier = keptScorecard(kept, question);
  if (earlier?.issueHash !== issue_hash) return added;
  const gist = ({ by, options }: Scorecard): string =>
    JSON.stringify([actorName(by), options.map(({ scores }) => scores)]);
  const isOutranked = card.by.host === 'builtin' && earlier.card.by.host !== 'builtin';
  return isOutranked || gist(earlier.card) === gist(card) ? {} : added;
}
