import { oneLine } from '../../formats/text.js';
import type { OptionReport, QuestionReport } from '../../workflow/index.js';
import { CRITERIA, hasTellingScores } from '../../workflow/index.js';
import { styled } from '../output.js';
import { formatTable, shorten } from '../table.js';

const HEADER = ['Option', 'Consistency', 'Simplicity', 'Testability', 'Risk', 'Total'];
/** All of a row but the title. */
const ROW_WIDTH = 65;
const BARE_ROW_WIDTH = 16;

type Scored = Pick<QuestionReport, 'options' | 'selected' | 'suggested' | 'scored_by'>;

/** A question's options with their vetoes, and their scores if those differ. Empty for a question that has no options. */
export function formatScoreTable(question: Scored, indent = ''): string {
  const { options, scored_by } = question;
  const vetoes = formatVetoes(options, indent);
  const isScored = hasTellingScores(options);
  const width = Math.max(12, (process.stdout.columns || 120) - indent.length - (isScored ? ROW_WIDTH : BARE_ROW_WIDTH));
  if (!isScored) {
    const rows = options.map(
      (option) => `${indent}${option.label}  ${shorten(option.title, width)}  ${formatMark(question, option)}`,
    );
    return [...rows.map((row) => row.trimEnd()), vetoes].filter(Boolean).join('\n');
  }
  const rows = options.map((option) => [
    `${option.label}  ${shorten(option.title, width)}`,
    ...CRITERIA.map((criterion) => (option.scores ? `${option.scores[criterion]}/3` : '-')),
    option.total === null ? '-' : `${option.total}/12`,
    formatMark(question, option),
  ]);
  const scorer = scored_by === 'builtin' ? 'builtin, a heuristic' : scored_by;
  const table = formatTable([HEADER.map((cell) => styled('dim', cell)), ...rows], indent);
  return [table, vetoes, scorer && indent + styled('dim', `Scored by ${scorer}.`)].filter(Boolean).join('\n');
}

export function formatVetoes(options: readonly OptionReport[], indent: string): string {
  const lines = options.flatMap(({ label, vetoes }) => vetoes.map((veto) => `${label} is vetoed: ${oneLine(veto)}`));
  return lines.map((line) => indent + line).join('\n');
}

function formatMark({ selected, suggested }: Scored, { label, vetoes }: OptionReport): string {
  if (label === selected) return styled('green', 'selected');
  if (vetoes.length > 0) return styled('red', 'vetoed');
  return label === suggested ? styled('cyan', 'suggested') : '';
}
