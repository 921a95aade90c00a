import { UsageError } from '../../base/errors.js';
import { field, type Input, isValid } from '../../base/input.js';
import { requirePerson } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { editIssue } from '../edit-issue.js';
import { scoreState, stampScores } from '../score-stamp.js';
import { setFields } from '../set-fields.js';
import { ISSUE_ID } from './vocabulary.js';

const SCORES = {
  confidence: score('confidence_score', 100),
  outcome: score('outcome_confidence', 100),
  scoreComplexity: score('score_complexity', 25),
  scoreTestCoverage: score('score_test_coverage', 25),
  scoreAmbiguity: score('score_ambiguity', 25),
  scoreChangeSurface: score('score_change_surface', 25),
};

export const SCORES_INPUT = { ...ISSUE_ID, ...SCORES };

/** Records a person's scores. They stand until the issue's text changes. */
export async function setScores(
  project: Project,
  input: Input<typeof SCORES_INPUT>,
): Promise<{ id: string; scores: Record<string, number> }> {
  const scores = checkedScores(input);
  await requirePerson(project, 'set scores by hand');
  const totalsGiven = [input.confidence, input.outcome].filter((score) => score !== undefined).length;
  const { id } = await editIssue(project, input.id, (issue) => {
    const text = setFields(issue.text, scores);
    if (totalsGiven === 0) return text;
    if (totalsGiven === 1 && scoreState(issue).state === 'stale') {
      const message = 'its other score was given for an earlier text, and now stands as yours';
      project.warn({ path: issue.path, message, remedy: 'Give both --confidence and --outcome to replace it.' });
    }
    return stampScores(text, 'person');
  });
  return { id, scores };
}

function score(key: string, max: number) {
  return { ...field.integer(`${key}, from 0 to ${max}`, { takes: 'score', max }), key };
}

/** The given scores, by their keys in the frontmatter. */
function checkedScores(input: Readonly<Record<string, unknown>>): Record<string, number> {
  const scores: Record<string, number> = {};
  for (const [name, one] of Object.entries(SCORES)) {
    const value = input[name];
    if (value === undefined) continue;
    if (!isValid(one, value))
      throw new UsageError(`${one.key} must be a whole number from 0 to ${one.max}, not ${value}`);
    scores[one.key] = Number(value);
  }
  if (Object.keys(scores).length > 0) return scores;
  throw new UsageError('no score was given', { remedy: 'Give at least one, such as --confidence 90.' });
}
