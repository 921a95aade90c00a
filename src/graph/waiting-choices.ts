import { TiebreakError } from '../base/errors.js';
import type { Log } from '../decisions/index.js';
import type { IssueSummary } from '../issues/index.js';
import { namesIn, openRepository, readIssueFile, readPlan } from '../issues/index.js';
import type { Project } from '../project/project.js';
import { listTopics, waitingOptions } from '../workflow/index.js';
import { findOption } from './compile/choices.js';
import type { Choice } from './compile/model.js';

/** The questions of an issue that have options and no answer, with the deltas that `decide` kept. */
export async function waitingChoices(project: Project, summary: IssueSummary, log: Log): Promise<Choice[]> {
  try {
    const issue = await readIssueFile(project, summary);
    return listTopics(issue, log)
      .filter(({ state, question }) => state !== 'answered' && question.options.length > 0)
      .map(({ question, entry, ...topic }) => ({
        id: `${issue.id}:${question.id}`,
        title: question.text,
        status: 'waiting',
        issue: issue.id,
        question: question.id,
        recorded: null,
        named: null,
        replaces: entry ? [entry.id] : [],
        options: waitingOptions(project, issue.id, { ...topic, question, entry }).map((option) => ({
          ...findOption(option),
          text: question.options.find(({ label }) => label === option.label)?.text,
        })),
        paths: [question.options.map(({ text }) => text), readPlan(issue).lines]
          .map((texts) => namesIn(texts.flatMap((text) => text.split('\n'))).paths)
          .find((paths) => paths.length > 0),
      }));
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn({ path: summary.path, ...error.diagnostic });
    return [];
  }
}

/** Only names that mean exactly one file of the repository. */
export async function filesNamed(project: Project, names: readonly string[]): Promise<string[]> {
  const repository = await openRepository(project);
  return names.map(repository.resolve).flatMap((matches) => (matches.length === 1 ? matches : []));
}
