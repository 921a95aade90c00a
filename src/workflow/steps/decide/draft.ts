import { withCurrentDeltas } from '../../../capture/index.js';
import type { Actor, Draft } from '../../../decisions/index.js';
import { readSoundLog } from '../../../decisions/index.js';
import { splitLines } from '../../../formats/text.js';
import type { Issue, Option } from '../../../issues/index.js';
import { namesIn, openRepository } from '../../../issues/index.js';
import type { Project } from '../../../project/project.js';
import { actorName, optionName } from './rationale.js';
import type { Scorecard } from './scoring/scorecard.js';
import type { Topic } from './topics.js';
import { subjectOf } from './vetoed.js';

export interface Answer {
  /** One of the question's options, or an answer in somebody's own words. */
  readonly choice: Option | string;
  readonly reason: string;
  readonly by: Actor;
  /** Absent for a question without options. */
  readonly card?: Scorecard;
}

// The log states the choice, which may become a rule; that it was recommended is no part of it.
const AUTHORS_MARK = / \((?:recommended|preferred)\)$/i;

/** The log entry for an answer. */
export async function draftOf(project: Project, issue: Issue, topic: Topic, answer: Answer): Promise<Draft> {
  const { question } = topic;
  const { choice, card } = answer;
  const [selected, rule, text] =
    typeof choice === 'string'
      ? [null, choice, choice]
      : [choice.label, choice.title.replace(AUTHORS_MARK, '') || optionName(choice), choice.text];
  const rejected = question.options.filter(({ label }) => label !== selected);
  const files = await filesNamedIn(project, text);
  const options = card?.options.some(({ delta }) => delta)
    ? await withCurrentDeltas(project, card.options, subjectOf(issue, topic, await readSoundLog(project)).log.entries)
    : card?.options;
  return {
    type: 'decision',
    category: 'architecture',
    issue: issue.id,
    rule,
    rationale: answer.reason,
    alternatives_rejected: rejected.map(optionName).join('; ') || undefined,
    supersedes: topic.entry?.id,
    context: `Raised by ${issue.id}: ${issue.title}${card ? ` (options scored by ${actorName(card.by)})` : ''}`,
    files: files.length > 0 ? files : undefined,
    question: { id: question.id, hash: question.hash, text: question.text },
    options,
    selected,
    decided_by: answer.by,
  };
}

/** Only names that mean exactly one file of the repository. */
async function filesNamedIn(project: Project, text: string): Promise<string[]> {
  const { paths } = namesIn(splitLines(text));
  if (paths.length === 0) return [];
  const repository = await openRepository(project);
  return [...new Set(paths.map(repository.resolve).flatMap((matches) => (matches.length === 1 ? matches : [])))];
}
