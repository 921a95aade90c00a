import type { ComponentChildren } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { Actions, Reply } from '../../api.js';
import { describe } from '../shell/client.js';
import { DraftScope, dropDrafts } from '../shell/drafts.js';
import { createStore, useStore } from '../shell/store.js';
import { useAction } from '../shell/use-action.js';
import { ChangedNotice, Notice } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import { toast } from '../ui/toast.js';

/** The next item opens under the same key and pointer, so it ignores them for the length of a double press. */
const DOUBLE_PRESS_MS = 400;
let settledAt = Number.NEGATIVE_INFINITY;

/** The last refusal, which outlasts its item: that leaves the inbox when somebody else settles it, or a run takes it up. */
export const refusal = createStore<{ scope: string; message: string } | undefined>(undefined);

interface Done {
  readonly message: string;
  readonly undo?: (() => void) | undefined;
  /** It says what is left to do, so it is not taken away. */
  readonly stays?: boolean;
}

interface Settle {
  settle<Path extends keyof Actions>(
    path: Path,
    input: Actions[Path]['input'],
    done: (reply: Reply<Actions[Path]['output']>) => Done,
  ): Promise<void>;
  readonly busy: boolean;
  readonly disabled: boolean;
  /** Why the item cannot be settled, or was not. */
  readonly notice: ComponentChildren;
}

/** Settles an item, but only in the `version` that the person has read. */
export function useSettle(version: string, onDone: () => void): Settle {
  const scope = useContext(DraftScope);
  const { run, busy } = useAction(({ message }) => refusal.set({ scope, message }));
  const refused = useStore(refusal);
  const error = !busy && refused?.scope === scope ? refused : undefined;
  const [read, setRead] = useState(version);
  const [armed, setArmed] = useState(performance.now() - settledAt > DOUBLE_PRESS_MS);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), DOUBLE_PRESS_MS);
    return () => clearTimeout(timer);
  }, []);

  const changed = read !== version;
  const disabled = busy || changed || !armed;
  const settle: Settle['settle'] = async (path, input, done) => {
    const reply = disabled ? undefined : await run(path, input);
    if (!reply) return;
    settledAt = performance.now();
    dropDrafts(scope);
    refusal.set(undefined);
    const { message, undo, stays } = done(reply);
    toast([message, ...reply.diagnostics.slice(0, 2).map(describe)].join(' '), {
      undo,
      stays: stays || undo !== undefined,
    });
    onDone();
  };
  const notice = (error || changed) && (
    <>
      {error && (
        <Notice tone="bad">
          <InlineText text={error.message} />
        </Notice>
      )}
      {changed && !busy && <ChangedNotice onRead={() => setRead(version)} />}
    </>
  );
  return { settle, busy, disabled, notice };
}
