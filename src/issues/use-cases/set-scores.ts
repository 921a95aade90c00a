import { UsageError } from '../../base/errors.js';
import { requirePerson } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { editIssue } from '../edit-issue.js';
import { scoreState, stampScores } from '../score-stamp.js';
import { setFields } from '../set-fields.js';

/** The frontmatter key and the highest value of each score. */
export const SCORES = [
  { name: 'confidence', key: 'confidence_score', max: 100 },
  { name: 'outcome', key: 'outcome_confidence', max: 100 },
  { name: 'scoreComplexity', key: 'score_complexity', max: 25 },
  { name: 'scoreTestCoverage', key: 'score_test_coverage', max: 25 },
  { name: 'scoreAmbiguity', key: 'score_ambiguity', max: 25 },
  { name: 'scoreChangeSurface', key: 'score_change_surface', max: 25 },
] as const;

export type Scores = Readonly<Partial<Record<(typeof SCORES)[number]['name'], number>>>;

/** Records a person's scores. They stand until the issue's text changes. */
export async function setScores(
  project: Project,
  input: Scores & { readonly id: string },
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

function checkedScores(input: Scores): Record<string, number> {
  const scores: Record<string, number> = {};
  for (const { name, key, max } of SCORES) {
    const score = input[name];
    if (score === undefined) continue;
    if (!Number.isInteger(score) || score < 0 || score > max) {
      throw new UsageError(`${key} must be a whole number from 0 to ${max}, not ${score}`);
    }
    scores[key] = score;
  }
  if (Object.keys(scores).length > 0) return scores;
  throw new UsageError('no score was given', { remedy: 'Give at least one, such as --confidence 90.' });
}
