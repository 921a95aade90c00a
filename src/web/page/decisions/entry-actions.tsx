import { useContext, useRef } from 'preact/hooks';
import type { EntryDetail } from '../../../inbox/index.js';
import { DraftScope, dropDrafts, useDraft } from '../shell/drafts.js';
import { Button } from '../ui/button.js';
import { Notice } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import { AnswerForm, OutcomeForm, PromoteForm } from './entry-forms.js';
import { useChange } from './use-change.js';

export function EntryActions({ entry }: { entry: EntryDetail }) {
  const { id, hash: seen, type, status, provisional, outcome } = entry;
  const scope = useContext(DraftScope);
  const [form, setForm] = useDraft('form');
  const buttons = useRef<HTMLDivElement>(null);
  const { busy, error, save } = useChange();
  const unconfirmed = status === 'proposed' || (status === 'active' && provisional);
  const stands = (status === 'active' || status === 'proposed') && outcome?.result !== 'reversed';
  const isAnswer = status === 'active' && entry.question !== undefined && entry.issue !== undefined;
  if (type !== 'decision' && !unconfirmed && !isAnswer && !form && !error) return null;
  const close = () => {
    buttons.current?.querySelector<HTMLElement>('[aria-expanded=true]')?.focus();
    setForm('');
    dropDrafts(scope);
  };
  const opener = (name: string, label: string) => (
    <Button aria-expanded={form === name} onClick={() => setForm(form === name ? '' : name)}>
      {label}
    </Button>
  );
  return (
    <>
      <div class="row" ref={buttons}>
        {unconfirmed && (
          <Button variant="primary" disabled={busy} onClick={() => save('Confirmed.', '/api/confirm', { id, seen })}>
            Confirm
          </Button>
        )}
        {status === 'proposed' && (
          <Button disabled={busy} onClick={() => save('Dismissed.', '/api/dismiss', { id, seen })}>
            Dismiss
          </Button>
        )}
        {isAnswer && opener('answer', 'Change answer')}
        {type === 'decision' && opener('outcome', outcome ? 'Change outcome' : 'Record outcome')}
        {type === 'decision' && stands && opener('promote', 'Promote to rule')}
      </div>
      {error && (
        <Notice tone="bad">
          <InlineText text={error.message} />
        </Notice>
      )}
      {form === 'answer' && <AnswerForm entry={entry} close={close} />}
      {form === 'outcome' && <OutcomeForm entry={entry} close={close} />}
      {form === 'promote' && <PromoteForm entry={entry} close={close} />}
    </>
  );
}
