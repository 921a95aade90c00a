import { useState } from 'preact/hooks';
import type { Actions } from '../../api.js';
import { href } from '../shell/router.js';
import { undoBy } from '../shell/use-action.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { useReason, Verdict } from './controls.js';
import type { Claim } from './items.js';
import { DetailHead, Quotes } from './parts.js';
import { useSettle } from './use-settle.js';

type Review = Omit<Actions['/api/review']['input'], 'id' | 'reason'>;
type Wording = Pick<Claim, 'subject' | 'predicate' | 'object'>;

const KINDS = {
  claim: ['Claim', 'This was inferred from the text below, and nobody has checked it.'],
  alias: ['Alias', 'This other name was inferred, and nobody has checked it.'],
  same_entity: ['Same entity', 'Confirming merges the two into one on the map. Until then they stay apart.'],
} as const;
const DONE = { confirm: 'Confirmed', reject: 'Rejected', correct: 'Corrected' };

export function ClaimDetail({ claim, onDone }: { claim: Claim; onDone: () => void }) {
  const { id, text, confidence } = claim;
  const [kind, meaning] = KINDS[claim.type];
  const [reason, reasonField] = useReason();
  const { settle, disabled, notice } = useSettle(text, onDone);
  const review = (input: Review) =>
    settle('/api/review', { id, reason, ...input }, (added) => ({
      message: `${DONE[input.verdict]}: ${added.text}.`,
      undo: added.changed ? undoBy('/api/undo-review', { id: added.id }) : undefined,
    }));
  return (
    <article class="card stack">
      <DetailHead
        title={text}
        facts={
          <>
            <Badge tone="info">{kind}</Badge>
            {confidence !== undefined && <span>Confidence: {Math.round(confidence * 100)}%</span>}
            <a href={href('map', claim.subject)}>Open on the map</a>
          </>
        }
      >
        <p class="muted small">{meaning}</p>
      </DetailHead>
      <Quotes evidence={claim.evidence} />
      {notice}
      <Verdict
        reject="Reject"
        disabled={disabled}
        onConfirm={() => review({ verdict: 'confirm' })}
        onReject={() => review({ verdict: 'reject' })}
      >
        {reasonField}
      </Verdict>
      <Correction
        claim={claim}
        disabled={disabled}
        onCorrect={(wording) => review({ verdict: 'correct', ...wording })}
      />
    </article>
  );
}

function Correction({
  claim,
  disabled,
  onCorrect,
}: {
  claim: Claim;
  disabled: boolean;
  onCorrect: (wording: Partial<Wording>) => void;
}) {
  const [edits, setEdits] = useState<Partial<Wording>>({});
  const parts: (keyof Wording)[] = claim.type === 'claim' ? ['subject', 'predicate', 'object'] : ['subject', 'object'];
  const edited = parts.some((part) => (edits[part] ?? claim[part]) !== claim[part]);
  const submit = (event: Event) => {
    event.preventDefault();
    onCorrect(edits);
  };
  return (
    <details>
      <summary class="muted">Nearly right? Correct it</summary>
      <form class="inbox-correction" onSubmit={submit}>
        {parts.map((part) => (
          <label key={part}>
            <span class="eyebrow">{part}</span>
            <input
              required
              value={edits[part] ?? claim[part]}
              onInput={(event) => setEdits({ ...edits, [part]: event.currentTarget.value })}
            />
          </label>
        ))}
        <Button type="submit" disabled={disabled || !edited}>
          Save the correction
        </Button>
      </form>
      <p class="muted small">Name an entity by its name or its id.</p>
    </details>
  );
}
