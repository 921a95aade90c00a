import type { QuestionReport } from './report.js';

/** The command line that answers a waiting question. Ids and labels hold nothing that a shell would read. */
export function answerCommand(
  issueId: string,
  { id, options, suggested }: QuestionReport,
  waitsAlone: boolean,
): string {
  if (options.length === 0) return `tiebreak decide ${issueId} --choose "your answer" --reason "why"`;
  const allowed = options.filter(({ vetoes }) => vetoes.length === 0);
  const [best = options[0]] = allowed.toSorted((one, other) => (other.total ?? 0) - (one.total ?? 0));
  const which = waitsAlone && id === 'q1' ? '' : ` --question ${id}`;
  return `tiebreak decide ${issueId}${which} --choose ${suggested ?? best?.label} --reason "why"`;
}
