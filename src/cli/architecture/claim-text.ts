import { truncated } from '../../base/wording.js';
import { oneLine } from '../../formats/text.js';
import type { ListedClaim, SetAsideDelta } from '../../graph/index.js';
import { styled } from '../output.js';

const QUOTE_CHARACTERS = 160;
const SHOWN_IN_INBOX = 5;

export function formatClaim({ id, state, text, evidence, reason }: ListedClaim): string {
  const notes = evidence.slice(0, 2).map(({ path, quote }) => `${path}: "${cut(oneLine(quote))}"`);
  return [
    `${id}  ${state}  ${oneLine(text)}`,
    ...[...notes, ...(reason ? [reason] : [])].map((note) => styled('dim', `  ${oneLine(note)}`)),
  ].join('\n');
}

const cut = (text: string): string => truncated(text, QUOTE_CHARACTERS);

/** The inbox's section; empty when nothing waits. */
export function formatWaitingClaims(claims: readonly ListedClaim[]): string {
  if (claims.length === 0) return '';
  return [
    `${claims.length === 1 ? '1 claim about the architecture waits' : `${claims.length} claims about the architecture wait`} for review:`,
    ...claims.slice(0, SHOWN_IN_INBOX).map(({ id, text }) => `  ${id}  ${oneLine(text)}`),
    'See the evidence with `tiebreak architecture claims`, then `confirm`, `reject` or `correct`.',
  ].join('\n');
}

/** The inbox's section; empty when nothing waits. */
export function formatSetAsideDeltas(deltas: readonly SetAsideDelta[]): string {
  if (deltas.length === 0) return '';
  return [
    `${deltas.length === 1 ? '1 delta from a model was' : `${deltas.length} deltas from a model were`} kept aside:`,
    ...deltas.map(
      ({ decision, option, title, errors }) =>
        `  ${decision}  ${oneLine(option)}  ${cut(oneLine(`${title}: ${errors.join('; ')}`))}`,
    ),
    'Write one with `tiebreak architecture delta DECISION OPTION --add …`, or drop it with `--clear`.',
  ].join('\n');
}
