import type { ComponentChildren } from 'preact';
import type { Resource } from '../shell/use-api.js';
import type { Tone } from './badge.js';
import { Button } from './button.js';
import { Icon, type IconName } from './icon.js';
import { InlineText } from './text.js';

interface EmptyProps {
  readonly title: string;
  readonly icon?: IconName;
  /** A command that would give the view something to show. */
  readonly command?: string;
  readonly children?: ComponentChildren;
}

export function EmptyState({ title, icon = 'search', command, children }: EmptyProps) {
  return (
    <div class="state tone-accent">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children && <div class="muted">{children}</div>}
      {command && <code class="command">{command}</code>}
    </div>
  );
}

export function ErrorState({ error, retry }: { error: Error; retry?: () => void }) {
  return (
    <div class="state tone-bad" role="alert">
      <Icon name="alert" />
      <h2>This could not be shown</h2>
      <p class="muted prose">
        <InlineText text={error.message} />
      </p>
      {retry && <Button onClick={retry}>Try again</Button>}
    </div>
  );
}

export function Notice({ tone = 'warn', children }: { tone?: Tone; children: ComponentChildren }) {
  return (
    <div class={`notice tone-${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

/** Asks a person to look again at something that has changed under them, before they may write to it. */
export function ChangedNotice({ onRead }: { onRead: () => void }) {
  return (
    <Notice>
      <div class="row">
        This has changed since you opened it. Read it again before you go on.
        <Button small onClick={onRead}>
          I have read it
        </Button>
      </div>
    </Notice>
  );
}

/** Shows a resource from `useApi`: a placeholder, its error, or its data. A failed refresh keeps the data. */
export function Loaded<T>({ resource, children }: { resource: Resource<T>; children: (data: T) => ComponentChildren }) {
  const { data, error, reload } = resource;
  if (data === undefined) return error ? <ErrorState error={error} retry={reload} /> : <Loading />;
  return (
    <>
      {error && (
        <Notice tone="bad">
          This may be out of date. <InlineText text={error.message} />
        </Notice>
      )}
      {children(data)}
    </>
  );
}

export function Loading() {
  return (
    <div class="loading" role="status" aria-busy="true">
      <span class="sr-only">Loading</span>
      <i />
      <i />
      <i />
    </div>
  );
}
