import type { EntryRow } from '../../../inbox/index.js';
import { Badge } from '../ui/badge.js';
import { OUTCOMES, STATUS_TONES, sentenceCase } from './wording.js';

export interface Badged extends Pick<EntryRow, 'type' | 'status' | 'enforcement'> {
  readonly provisional?: boolean;
  readonly outcome?: EntryRow['outcome'] | null;
}

/** Most entries are active, so a list says only when one is not. */
export function EntryBadges({ entry, inFull }: { entry: Badged; inFull?: boolean }) {
  const { type, status, enforcement, provisional, outcome } = entry;
  const required = type === 'rule' && enforcement === 'required';
  return (
    <>
      <Badge tone={type === 'rule' ? 'accent' : 'neutral'}>{required ? 'Required rule' : sentenceCase(type)}</Badge>
      {(inFull || status !== 'active') && <Badge tone={STATUS_TONES[status]}>{sentenceCase(status)}</Badge>}
      {provisional && status === 'active' && <Badge tone="warn">Provisional</Badge>}
      {outcome && <Badge tone={OUTCOMES[outcome.result].tone}>{OUTCOMES[outcome.result].name}</Badge>}
    </>
  );
}
