import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Markdown } from '../ui/markdown.js';
import { Part } from '../ui/part.js';
import { InlineText } from '../ui/text.js';

const LONG_TITLE_CHARACTERS = 120;

interface HeadProps {
  readonly title: string;
  /** The title comes from an issue, and may hold escapes and links. */
  readonly isMarkdown?: boolean;
  /** Badges and links, above the title. */
  readonly facts: ComponentChildren;
  readonly children?: ComponentChildren;
}

export function DetailHead({ title, isMarkdown, facts, children }: HeadProps) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    // The control that had the focus went with the last item, or with the list on a phone.
    const { activeElement } = document;
    if (activeElement === document.body || !activeElement?.checkVisibility())
      heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <div class="stack tight">
      <div class="row small muted">{facts}</div>
      <h2
        class={title.length > LONG_TITLE_CHARACTERS ? 'inbox-question long' : 'inbox-question'}
        tabIndex={-1}
        ref={heading}
      >
        {isMarkdown ? <Markdown inline text={title} /> : <InlineText text={title} />}
      </h2>
      {children}
    </div>
  );
}

interface Quoted {
  readonly quote?: string;
  readonly path?: string;
  readonly heading?: string;
  readonly source?: string;
}

export function Quotes({ evidence }: { evidence: readonly Quoted[] }) {
  if (evidence.length === 0) return null;
  return (
    <Part title="Evidence">
      {evidence.map(({ quote, path, heading, source }, index) => (
        <figure class="inbox-quote" key={index}>
          {quote && (
            <blockquote class="prose">
              <InlineText text={quote} />
            </blockquote>
          )}
          <figcaption class="small muted">{[path ?? source, heading].filter(Boolean).join(' › ')}</figcaption>
        </figure>
      ))}
    </Part>
  );
}
