import { createStore, useStore } from '../shell/store.js';
import { Button } from './button.js';
import { Icon } from './icon.js';
import { InlineText } from './text.js';

interface Toast {
  readonly text: string;
  readonly undo?: (() => void) | undefined;
}

interface Options extends Pick<Toast, 'undo'> {
  readonly stays?: boolean;
}

const SHOWN_MS = 8000;
const shown = createStore<Toast | undefined>(undefined);

/** Says that something was done. One that can be undone stays until it is closed or replaced. */
export function toast(text: string, { undo, stays = undo !== undefined }: Options = {}): void {
  const message = { text, undo };
  shown.set(message);
  if (!stays) setTimeout(() => shown.get() === message && shown.set(undefined), SHOWN_MS);
}

export function Toasts() {
  const message = useStore(shown);
  const close = () => shown.set(undefined);
  const undo = () => {
    close();
    message?.undo?.();
  };
  return (
    <div class="toasts" role="status">
      {message && (
        <div class="toast">
          <span>
            <InlineText text={message.text} />
          </span>
          {message.undo && (
            <Button small onClick={undo}>
              Undo
            </Button>
          )}
          <Button small variant="quiet" aria-label="Close" onClick={close}>
            <Icon name="close" />
          </Button>
        </div>
      )}
    </div>
  );
}
