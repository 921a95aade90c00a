import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { EntryDetail } from '../../../inbox/index.js';
import { Button } from '../ui/button.js';
import { Notice } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import { type Save, useChange } from './use-change.js';
import { OUTCOMES, RESULTS, type Result } from './wording.js';

interface Props {
  readonly entry: EntryDetail;
  readonly close: () => void;
}

/** What was typed in a field, by its name. */
type Typed = (name: string) => string;

export function OutcomeForm({ entry, close }: Props) {
  // Only an outcome that was there when the form opened is replaced; one recorded meanwhile is not.
  const [earlier] = useState(entry.outcome);
  const send = (typed: Typed, save: Save) => {
    const notes = typed('notes').trim();
    const result = typed('result') as Result;
    return save('Outcome recorded.', '/api/outcome', {
      id: entry.id,
      result,
      force: earlier !== undefined,
      ...(notes && { notes }),
    });
  };
  return (
    <ChangeForm action="Save outcome" send={send} close={close}>
      <fieldset class="row">
        <legend>How did it turn out?</legend>
        {RESULTS.map((result) => (
          <label key={result} class="entry-choice">
            <input type="radio" name="result" value={result} required defaultChecked={result === earlier?.result} />
            {OUTCOMES[result].name}
          </label>
        ))}
      </fieldset>
      <label>
        Notes (optional)
        <textarea name="notes" rows={2} defaultValue={earlier?.notes ?? ''} />
      </label>
    </ChangeForm>
  );
}

export function PromoteForm({ entry, close }: Props) {
  const send = (typed: Typed, save: Save) => {
    const paths = typed('paths')
      .split('\n')
      .flatMap((line) => line.trim() || []);
    const forbid = typed('forbid');
    return save('It is now a rule.', '/api/promote', {
      id: entry.id,
      rule: typed('rule').trim(),
      enforcement: typed('enforcement') === 'advisory' ? 'advisory' : 'required',
      ...(paths.length > 0 && { paths }),
      ...(forbid && { forbid }),
    });
  };
  return (
    <ChangeForm action="Promote" send={send} close={close}>
      <label>
        The rule
        <textarea name="rule" rows={2} required defaultValue={entry.statement} />
      </label>
      <fieldset class="row">
        <legend>Enforcement</legend>
        <label class="entry-choice">
          <input type="radio" name="enforcement" value="required" defaultChecked />
          Required: a violation blocks
        </label>
        <label class="entry-choice">
          <input type="radio" name="enforcement" value="advisory" />
          Advisory: it only warns
        </label>
      </fieldset>
      <label>
        Forbid new lines that match (optional, a regular expression)
        <input class="mono" name="forbid" spellcheck={false} autocomplete="off" />
      </label>
      <label>
        In these paths (optional, one glob a line)
        <textarea class="mono" name="paths" rows={2} spellcheck={false} placeholder="src/**" />
      </label>
    </ChangeForm>
  );
}

interface FormProps extends Pick<Props, 'close'> {
  readonly action: string;
  readonly send: (typed: Typed, save: Save) => Promise<boolean>;
  readonly children: ComponentChildren;
}

/** A refusal leaves the form open with all that was typed. */
function ChangeForm({ action, send, close, children }: FormProps) {
  const form = useRef<HTMLFormElement>(null);
  const { busy, error, save } = useChange();
  useEffect(() => form.current?.querySelector<HTMLElement>('input, textarea')?.focus(), []);
  const submit = async (event: Event) => {
    event.preventDefault();
    if (busy || !form.current) return;
    const data = new FormData(form.current);
    if (await send((name) => String(data.get(name) ?? ''), save)) close();
  };
  // The view's keys would move to another entry and lose what was typed.
  const keepKeys = (event: KeyboardEvent) => {
    event.stopPropagation();
    if (event.key === 'Escape') close();
  };
  return (
    <form class="stack entry-form" ref={form} aria-label={action} onSubmit={submit} onKeyDown={keepKeys}>
      {children}
      {error && (
        <Notice tone="bad">
          <InlineText text={error} />
        </Notice>
      )}
      <div class="row">
        <Button type="submit" variant="primary" aria-busy={busy}>
          {action}
        </Button>
        <Button variant="quiet" onClick={close}>
          Cancel
        </Button>
      </div>
    </form>
  );
}
