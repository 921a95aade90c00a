// Apart from the reports, which need the Markdown parser, so that a cached inbox does not load it.

export const FLAG_QUESTION = 'flag';

interface WaitingQuestion {
  readonly id: string;
  readonly options: readonly { label: string; total: number | null; vetoes: readonly unknown[] }[];
  readonly suggested?: string | null;
}

/** The command line that answers a waiting question. Ids and labels hold nothing that a shell would read. */
export function answerCommand(
  issueId: string,
  { id, options, suggested }: WaitingQuestion,
  waitsAlone: boolean,
): string {
  const which = waitsAlone && (id === 'q1' || id === FLAG_QUESTION) ? '' : ` --question ${id}`;
  if (options.length === 0) return `tiebreak decide ${issueId}${which} --choose "your answer" --reason "why"`;
  const allowed = options.filter(({ vetoes }) => vetoes.length === 0);
  const [best = options[0]] = allowed.toSorted((one, other) => (other.total ?? 0) - (one.total ?? 0));
  return `tiebreak decide ${issueId}${which} --choose ${suggested ?? best?.label} --reason "why"`;
}
