import { useRef, useState } from 'preact/hooks';
import type { EntryDetail } from '../../../inbox/index.js';
import { Button } from '../ui/button.js';
import { Notice } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import { OutcomeForm, PromoteForm } from './entry-forms.js';
import { useChange } from './use-change.js';

export function EntryActions({ entry }: { entry: EntryDetail }) {
  const { id, type, status, provisional, outcome } = entry;
  const [form, setForm] = useState<'outcome' | 'promote'>();
  const buttons = useRef<HTMLDivElement>(null);
  const { busy, error, save } = useChange();
  const unconfirmed = status === 'proposed' || (status === 'active' && provisional);
  const stands = (status === 'active' || status === 'proposed') && outcome?.result !== 'reversed';
  if (type !== 'decision' && !unconfirmed) return null;
  const close = () => {
    buttons.current?.querySelector<HTMLElement>('[aria-expanded=true]')?.focus();
    setForm(undefined);
  };
  const opener = (name: typeof form, label: string) => (
    <Button aria-expanded={form === name} onClick={() => setForm(form === name ? undefined : name)}>
      {label}
    </Button>
  );
  return (
    <>
      <div class="row" ref={buttons}>
        {unconfirmed && (
          <Button variant="primary" disabled={busy} onClick={() => save('Confirmed.', '/api/confirm', { id })}>
            Confirm
          </Button>
        )}
        {status === 'proposed' && (
          <Button disabled={busy} onClick={() => save('Dismissed.', '/api/dismiss', { id })}>
            Dismiss
          </Button>
        )}
        {type === 'decision' && opener('outcome', outcome ? 'Change outcome' : 'Record outcome')}
        {type === 'decision' && stands && opener('promote', 'Promote to rule')}
      </div>
      {error && (
        <Notice tone="bad">
          <InlineText text={error} />
        </Notice>
      )}
      {form === 'outcome' && <OutcomeForm entry={entry} close={close} />}
      {form === 'promote' && <PromoteForm entry={entry} close={close} />}
    </>
  );
}
