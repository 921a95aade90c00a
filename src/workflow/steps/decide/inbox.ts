import { formatDiagnostic } from '../../../base/diagnostics.js';
import { TiebreakError } from '../../../base/errors.js';
import type { Log } from '../../../decisions/index.js';
import { readLog } from '../../../decisions/index.js';
import {
  findDependants,
  type Issue,
  type IssueSummary,
  isActive,
  lastWordedQuestion,
  loadBacklog,
  type Question,
  readBackground,
  readIssue,
} from '../../../issues/index.js';
import type { Project } from '../../../project/project.js';
import type { QuestionReport } from './report.js';
import { answerCommand } from './report.js';
import { findRivalAnswers } from './rival-answers.js';
import { readStanding } from './standing.js';
import { FLAG_QUESTION, topicsOf } from './topics.js';

export interface InboxItem extends Omit<QuestionReport, 'id'> {
  /** The issue's id. */
  readonly id: string;
  readonly question_id: string;
  readonly title: string;
  readonly priority: string;
  readonly path: string;
  /** The active issues that wait for this one, directly or through others. */
  readonly holds_up: readonly string[];
  readonly command: string;
  /** The question in full; `question` may be cut short. */
  readonly wording: string;
  /** What the issue or the agent says just before it, as Markdown. */
  readonly context: string;
  /** All that the issue says of each option, by label. */
  readonly option_texts: Readonly<Record<string, string>>;
}

type Waiting = QuestionReport & Pick<InboxItem, 'wording' | 'context' | 'option_texts'>;

/** Every waiting question of the active issues that are flagged or have rival answers, by priority. */
export async function readInbox(project: Project): Promise<InboxItem[]> {
  const backlog = await loadBacklog(project);
  const log = await readLog(project);
  const items: InboxItem[] = [];
  const rivals = findRivalAnswers(log);
  for (const issue of backlog.issues.filter(
    (issue) => (issue.decisionNeeded || rivals.has(issue.id)) && isActive(issue),
  )) {
    const { id, title, priority, path } = issue;
    const holds_up = findDependants(backlog, id).map((dependant) => dependant.id);
    const waiting = await listWaiting(project, issue, log);
    for (const report of waiting) {
      const { id: question_id, ...rest } = report;
      const command = answerCommand(id, report, waiting.length === 1);
      items.push({ id, title, priority, path, question_id, ...rest, holds_up, command });
    }
  }
  return items;
}

async function listWaiting(project: Project, { id, path }: IssueSummary, log: Log): Promise<Waiting[]> {
  try {
    const issue = await readIssue(project, id);
    const open = topicsOf(issue, log).filter(({ state }) => state !== 'answered');
    const standing = open.flatMap((topic) =>
      readStanding(project, issue, log, [topic]).map((report) => ({ ...report, ...readTexts(issue, topic.question) })),
    );
    if (!issue.damage) return standing;
    const reason = `No answer can be recorded until the file is mended. ${formatDiagnostic(issue.damage)}`;
    return standing.map((report) => ({ ...report, reason }));
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn({ path, ...error.diagnostic });
    return [];
  }
}

function readTexts({ text }: Issue, question: Question): Omit<Waiting, keyof QuestionReport> {
  const worded = question.id === FLAG_QUESTION ? lastWordedQuestion(text) : undefined;
  return {
    ...readBackground(text, { ...question, text: worded ?? question.text }),
    option_texts: Object.fromEntries(question.options.map(({ label, text }) => [label, text])),
  };
}
