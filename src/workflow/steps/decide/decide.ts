import { TiebreakError } from '../../../base/errors.js';
import { readSoundLog } from '../../../decisions/index.js';
import type { Issue } from '../../../issues/index.js';
import { readIssue } from '../../../issues/index.js';
import type { StepContext } from '../context.js';
import { refineIssue } from '../refine/refine.js';
import { FLAG_QUESTION } from './flag-question.js';
import { tidyScores } from './record.js';
import { type DecideReport, decideReport, type QuestionReport } from './report.js';
import { namedTopic } from './select-topic.js';
import { type SettleOptions, settle } from './settle.js';
import { standingOf } from './standing.js';
import { topicsOf } from './topics.js';

export interface DecideOptions extends SettleOptions {
  /** Only this question; every open one by default. */
  readonly question?: string;
}

/** Scores each open question of an issue, records the answers that may be given, and leaves the rest waiting. */
export async function decideIssue(context: StepContext, id: string, options: DecideOptions): Promise<DecideReport> {
  const { project, dryRun } = context;
  const read = await readIssue(project, id);
  // No answer could be written, so none is paid for.
  if (read.damage) throw new TiebreakError(read.damage.message, read.damage);
  let issue = await withOptions(context, read, options);
  const log = await readSoundLog(project);
  const topics = topicsOf(issue, log);
  const named = options.question === undefined ? undefined : namedTopic(issue.id, topics, options.question);
  const reports: QuestionReport[] = [];
  let hasQuit = false;
  for (const topic of topics) {
    if (hasQuit || topic.state === 'answered' || (named && topic !== named)) {
      reports.push(...standingOf(project, issue, log, [topic]));
      continue;
    }
    const settled = await settle(context, issue, topic, options);
    issue = settled.issue;
    hasQuit = settled.hasQuit ?? false;
    reports.push(settled.report);
  }
  project.drafts?.set(issue.path, issue.text);
  if (!issue.decisionNeeded) await tidyScores(context, issue);
  return decideReport(issue, reports, dryRun, named && reports[topics.indexOf(named)]);
}

async function withOptions(context: StepContext, issue: Issue, { question }: DecideOptions): Promise<Issue> {
  const [first] = topicsOf(issue, await readSoundLog(context.project));
  const lacksOptions = first?.question.id === FLAG_QUESTION && first.state === 'open';
  // A dry run could not keep what a model deposits, so it does not pay for it.
  if (!lacksOptions || question !== undefined || context.dryRun) return issue;
  await refineIssue(context, issue.id, { wantOptions: true });
  return readIssue(context.project, issue.id);
}
