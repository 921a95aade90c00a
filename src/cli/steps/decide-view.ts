import { oneLine, splitLines } from '../../formats/text.js';
import type { DecideReport, QuestionReport } from '../../workflow/index.js';
import { answerCommand, hasTellingScores } from '../../workflow/index.js';
import { styled } from '../output.js';
import { describeFollowUp } from './follow-up-text.js';
import { formatScoreTable, formatVetoes } from './score-table.js';

const INDENT = '  ';
const MOST_LINES = 20;
// As in `**Option A**:` or `### Option A —`, which the list says already.
const LABEL = /^[#\s-]*(?:\*\*Option \w+:?\*\*|Option \w+\b)[\s:.—–-]*/;

/** A question with what leads up to it, its options and their scores, followed by `lines`. */
export function formatQuestion(issueId: string, question: QuestionReport, lines: readonly string[]): string {
  const { id, wording = question.question, context = '', options, option_texts } = question;
  const texts = options.map(({ label, title }) => {
    const text = option_texts?.[label]?.replace(LABEL, '').trim() || title;
    return `${INDENT}${label}  ${formatExcerpt(text, `${INDENT}   `).trimStart()}`;
  });
  return [
    `${styled('bold', `${issueId} ${id}`)}  ${oneLine(wording)}`,
    formatExcerpt(context, INDENT),
    ...(option_texts ? texts : []),
    option_texts && !hasTellingScores(options) ? formatVetoes(options, INDENT) : formatScoreTable(question, INDENT),
    ...lines.map((line) => INDENT + line),
  ]
    .filter(Boolean)
    .join('\n');
}

function formatExcerpt(markdown: string, indent: string): string {
  const lines = splitLines(markdown).filter((line) => line.trim() !== '');
  const rest = lines.length > MOST_LINES ? [styled('dim', '… (the issue has the rest)')] : [];
  return [...lines.slice(0, MOST_LINES), ...rest].map((line) => indent + line).join('\n');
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
      brief ? { ...question, options: [], context: '' } : question,
      describeOutcome(id, question, dry_run, waitsAlone),
    );
  });
  return [...blocks, describeFollowUp(id, report) || closingLine(report)].join('\n\n');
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
