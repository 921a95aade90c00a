import { oneLine } from '../../formats/text.js';
import type { DecideReport, QuestionReport } from '../../workflow/index.js';
import { answerCommand } from '../../workflow/index.js';
import { styled } from '../output.js';
import { formatScoreTable } from './score-table.js';

const INDENT = '  ';

/** A question's heading and score table, followed by `lines`. */
export function formatQuestion(issueId: string, question: QuestionReport, lines: readonly string[]): string {
  const heading = `${styled('bold', `${issueId} ${question.id}`)}  ${oneLine(question.question)}`;
  return [heading, formatScoreTable(question, INDENT), ...lines.map((line) => INDENT + line)]
    .filter(Boolean)
    .join('\n');
}

/** `shown` holds the ids of the questions whose tables a prompt has already printed. */
export function formatDecideReport(report: DecideReport, shown: ReadonlySet<string> = new Set()): string {
  const { id, questions, dry_run } = report;
  const waitsAlone = questions.filter(({ state }) => state === 'waiting').length === 1;
  if (questions.length === 0) return `${id} has nothing to decide. ${report.reason}`;
  const blocks = questions.map((question) => {
    const brief = shown.has(question.id) || (question.state === 'answered' && questions.length > 1);
    return formatQuestion(
      id,
      brief ? { ...question, options: [] } : question,
      describeOutcome(id, question, dry_run, waitsAlone),
    );
  });
  return [...blocks, closingLine(report)].join('\n\n');
}

/** A question with its scores, and what became of it. */
export function formatOutcome(issueId: string, question: QuestionReport, dryRun: boolean): string {
  return formatQuestion(issueId, question, describeOutcome(issueId, question, dryRun));
}

export function waitingLines(reason: string, command: string): string[] {
  return [`${styled('yellow', 'Waiting:')} ${oneLine(reason)}`, `Answer: ${command}`];
}

function describeOutcome(issueId: string, question: QuestionReport, dryRun: boolean, waitsAlone = false): string[] {
  const { state, options, selected, answer, reason, entry } = question;
  if (state === 'waiting') return waitingLines(reason, answerCommand(issueId, question, waitsAlone));
  const option = options.find(({ label }) => label === selected);
  const chosen = option ? `Option ${option.label}: ${option.title}` : (answer ?? 'none of the options');
  const verb = state === 'answered' ? 'Already answered:' : dryRun ? 'Would select:' : 'Selected:';
  const logged = entry ? [styled('dim', `Log entry ${entry}`)] : [];
  return [`${styled('green', verb)} ${oneLine(chosen)}`, oneLine(reason), ...logged];
}

function closingLine({ id, questions, flag_set, decided, dry_run }: DecideReport): string {
  const waiting = questions.filter(({ state }) => state === 'waiting').map((question) => question.id);
  const remains = `${waiting.length === 1 ? '1 question waits' : `${waiting.length} questions wait`} (${waiting.join(', ')})`;
  if (dry_run) return `Dry run: nothing was written. ${flag_set ? `${id} would stay flagged: ${remains}.` : ''}`.trim();
  if (flag_set) return `${id} stays flagged: ${remains}.`;
  return decided > 0
    ? `${id} is no longer flagged. The next \`tiebreak run\` goes on from here.`
    : `${id} is not flagged.`;
}
