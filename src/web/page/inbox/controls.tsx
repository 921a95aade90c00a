import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import { useDraft } from '../shell/drafts.js';
import { useKeys } from '../shell/keys.js';
import { Button } from '../ui/button.js';

/** The optional reason that goes with an answer or a review, and its field. */
export function useReason(): [string | undefined, ComponentChildren] {
  const [reason, setReason] = useDraft('reason');
  const input = useRef<HTMLInputElement>(null);
  useKeys({ r: () => input.current?.focus() });
  const leave = (event: KeyboardEvent) => {
    if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    input.current?.closest('article')?.querySelector('h2')?.focus({ preventScroll: true });
  };
  const field = (
    <label class="inbox-field">
      <span>Reason</span>
      <input
        ref={input}
        value={reason}
        placeholder="Optional. It is kept in the log."
        aria-keyshortcuts="r"
        onInput={(event) => setReason(event.currentTarget.value)}
        onKeyDown={leave}
      />
      <span class="shortcut" aria-hidden="true">
        R
      </span>
    </label>
  );
  return [reason.trim() || undefined, field];
}

interface WordsProps {
  readonly label: string;
  readonly action?: string;
  readonly disabled: boolean;
  readonly onAnswer: (words: string) => void;
}

export function AnswerInWords({ label, action = 'Answer', disabled, onAnswer }: WordsProps) {
  const [words, setWords] = useDraft('words');
  const submit = (event: Event) => {
    event.preventDefault();
    onAnswer(words.trim());
  };
  return (
    <form class="inbox-words" onSubmit={submit}>
      <label class="inbox-field">
        <span>{label}</span>
        <input value={words} onInput={(event) => setWords(event.currentTarget.value)} />
      </label>
      <Button type="submit" variant="primary" disabled={disabled || words.trim() === ''}>
        {action}
      </Button>
    </form>
  );
}

/** Binds 1 to 9 to the first nine options. */
export function useOptionKeys(
  labels: readonly string[],
  choose: (label: string) => void,
): (label: string) => string | undefined {
  const findKey = (label: string) => {
    // Options that are numbered keep their own numbers, wherever those start.
    const key = labels.every((other) => /^\d+$/.test(other)) ? label : String(labels.indexOf(label) + 1);
    return key.length === 1 ? key : undefined;
  };
  useKeys(Object.fromEntries(labels.map((label) => [findKey(label), () => choose(label)])));
  return findKey;
}

interface VerdictProps {
  readonly reject?: string;
  readonly disabled: boolean;
  readonly onConfirm: () => void;
  readonly onReject: () => void;
  /** The reason's field. */
  readonly children: ComponentChildren;
}

export function Verdict({ reject = 'Dismiss', disabled, onConfirm, onReject, children }: VerdictProps) {
  useKeys({ y: onConfirm, x: onReject });
  return (
    <div class="inbox-verdict">
      {children}
      <Button variant="primary" shortcut="y" disabled={disabled} onClick={onConfirm}>
        Confirm
      </Button>
      <Button variant="danger" shortcut="x" disabled={disabled} onClick={onReject}>
        {reject}
      </Button>
    </div>
  );
}
