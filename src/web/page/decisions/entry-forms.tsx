import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { EntryDetail } from '../../../inbox/index.js';
import { FIELD_LABELS } from '../../field-labels.js';
import { useDraft } from '../shell/drafts.js';
import { Button } from '../ui/button.js';
import { ChangedNotice, Notice } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import { type Change, useChange } from './use-change.js';
import { OUTCOMES, RESULTS, type Result } from './wording.js';

interface Props {
  readonly entry: EntryDetail;
  readonly close: () => void;
}

/** What was typed in a field, by its name. */
type Typed = (name: string) => string;

/** `seen` is the version of the entry that the form was filled in for. */
type Send = (typed: Typed, change: Change, seen: string) => Promise<boolean>;

export function AnswerForm({ entry, close }: Props) {
  const { id, issue = '', options = [], selected } = entry;
  const send: Send = (typed, { changeAnswer }) => {
    const choose = typed('words').trim() || typed('option');
    return changeAnswer({ id: issue, replaces: id, choose, reason: typed('reason').trim() || undefined });
  };
  const choices = options.map(({ label, title }) => [label, `${label}. ${title}`] as const);
  return (
    <ChangeForm entry={entry} action="Save answer" send={send} close={close}>
      {choices.length > 0 && (
        <Choices name="option" legend="The new answer" choices={choices} initial={selected ?? ''} />
      )}
      <Field
        name="words"
        label={choices.length > 0 ? 'Or, in your words' : 'The new answer'}
        required={choices.length === 0}
      />
      <Field name="reason" label={FIELD_LABELS.reason} hint="optional" />
    </ChangeForm>
  );
}

export function OutcomeForm({ entry, close }: Props) {
  const { id, outcome } = entry;
  const send: Send = (typed, { save }, seen) => {
    const [result, notes] = [typed('result') as Result, typed('notes').trim() || undefined];
    return save('Outcome recorded.', '/api/outcome', { id, seen, result, notes, force: true });
  };
  const choices = RESULTS.map((result) => [result, OUTCOMES[result].name] as const);
  return (
    <ChangeForm entry={entry} action="Save outcome" send={send} close={close}>
      <Choices name="result" legend="How did it turn out?" choices={choices} initial={outcome?.result ?? ''} required />
      <Field name="notes" label={FIELD_LABELS.notes} hint="optional" initial={outcome?.notes ?? ''} multiline />
    </ChangeForm>
  );
}

const ENFORCEMENTS = [
  ['required', 'Required: a violation blocks'],
  ['advisory', 'Advisory: it only warns'],
] as const;

export function PromoteForm({ entry, close }: Props) {
  const send: Send = (typed, { save }, seen) =>
    save('It is now a rule.', '/api/promote', {
      ...{ id: entry.id, seen, rule: typed('rule').trim() },
      enforcement: typed('enforcement') === 'advisory' ? 'advisory' : 'required',
      forbid: typed('forbid') || undefined,
      forbidImport: splitLines(typed('forbidImport')),
      paths: splitLines(typed('paths')),
    });
  return (
    <ChangeForm entry={entry} action="Promote" send={send} close={close}>
      <Field name="rule" label={FIELD_LABELS.rule} initial={entry.statement} multiline required />
      <Choices name="enforcement" legend="Enforcement" choices={ENFORCEMENTS} initial="required" />
      <Field
        name="forbidImport"
        label={FIELD_LABELS.forbidImport}
        hint="optional, one module a line"
        multiline
        isCode
      />
      <Field name="forbid" label={FIELD_LABELS.forbid} hint="optional, a regular expression" isCode />
      <Field name="paths" label={FIELD_LABELS.paths} hint="optional, one glob a line" multiline isCode />
    </ChangeForm>
  );
}

function splitLines(text: string): string[] | undefined {
  const lines = text.split('\n').flatMap((line) => line.trim() || []);
  return lines.length > 0 ? lines : undefined;
}

interface FormProps extends Props {
  readonly action: string;
  readonly send: Send;
  readonly children: ComponentChildren;
}

/** A refusal leaves the form open with all that was typed. */
function ChangeForm({ entry, action, send, close, children }: FormProps) {
  const form = useRef<HTMLFormElement>(null);
  const change = useChange();
  const { busy, error } = change;
  const [seen, setSeen] = useDraft('seen', entry.hash);
  useEffect(() => {
    setSeen(seen);
    form.current?.querySelector<HTMLElement>('input, textarea')?.focus();
  }, []);
  const submit = async (event: Event) => {
    event.preventDefault();
    if (busy || !form.current) return;
    const data = new FormData(form.current);
    if (await send((name) => String(data.get(name) ?? ''), change, seen)) close();
  };
  // The view's keys would move to another entry.
  const keepKeys = (event: KeyboardEvent) => {
    event.stopPropagation();
    if (event.key === 'Escape') close();
  };
  return (
    <form class="stack entry-form" ref={form} aria-label={action} onSubmit={submit} onKeyDown={keepKeys}>
      {children}
      {error && (
        <Notice tone="bad">
          <InlineText text={error.message} />
        </Notice>
      )}
      {seen !== entry.hash && !busy && <ChangedNotice onRead={() => setSeen(entry.hash)} />}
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

interface FieldProps {
  readonly name: string;
  readonly label: string;
  readonly hint?: string;
  readonly initial?: string;
  readonly required?: boolean;
  readonly multiline?: boolean;
  readonly isCode?: boolean;
}

function Field({ name, label, hint, initial, required, multiline, isCode }: FieldProps) {
  const [value, setValue] = useDraft(name, initial);
  const shared = {
    ...{ name, value, required, class: isCode ? 'mono' : undefined, spellcheck: !isCode, autocomplete: 'off' },
    onInput: (event: { currentTarget: { value: string } }) => setValue(event.currentTarget.value),
  };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: either branch is the control
    <label>
      <span>
        {label} {hint && <span class="muted">({hint})</span>}
      </span>
      {multiline ? <textarea rows={2} {...shared} /> : <input {...shared} />}
    </label>
  );
}

interface ChoicesProps extends Pick<FieldProps, 'name' | 'initial' | 'required'> {
  readonly legend: string;
  readonly choices: readonly (readonly [value: string, label: string])[];
}

function Choices({ name, legend, choices, initial, required }: ChoicesProps) {
  const [chosen, choose] = useDraft(name, initial);
  return (
    <fieldset class="row">
      <legend>{legend}</legend>
      {choices.map(([value, label]) => (
        <label key={value} class="entry-choice">
          <input
            type="radio"
            {...{ name, value, required }}
            checked={value === chosen}
            onChange={() => choose(value)}
          />
          <span>
            <InlineText text={label} />
          </span>
        </label>
      ))}
    </fieldset>
  );
}
