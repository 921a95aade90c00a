import { useEffect, useRef } from 'preact/hooks';
import { href } from '../shell/router.js';
import { InlineText } from '../ui/text.js';
import { type Badged, EntryBadges } from './entry-badges.js';
import type { Filters } from './filters.js';
import { formatDay, shortId } from './wording.js';

interface Listed extends Badged {
  readonly id: string;
  readonly title?: string;
  readonly statement: string;
  readonly timestamp: string;
  readonly issue?: string | undefined;
}

interface Props {
  readonly entries: readonly Listed[];
  readonly selected?: string | undefined;
  readonly filters?: Filters;
}

export function EntryList({ entries, selected, filters }: Props) {
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    const frame = list.current;
    const row = frame?.querySelector('[aria-current]')?.getBoundingClientRect();
    if (!frame || !row) return;
    // Only the list scrolls: the page stays at the top of the entry beside it.
    const { top, bottom } = frame.getBoundingClientRect();
    frame.scrollBy(0, Math.min(0, row.top - top) + Math.max(0, row.bottom - bottom));
  }, [selected]);
  return (
    <ul class="plain-list log-list" ref={list}>
      {entries.map((entry) => (
        <li key={entry.id}>
          <a href={href('decisions', entry.id, filters)} aria-current={entry.id === selected ? 'true' : undefined}>
            <span class="log-title">
              <InlineText text={entry.title || entry.statement || shortId(entry.id)} />
            </span>
            <span class="row small muted">
              <EntryBadges entry={entry} />
              {entry.issue && <span>{entry.issue}</span>}
              <span class="log-day">{formatDay(entry.timestamp)}</span>
            </span>
          </a>
        </li>
      ))}
    </ul>
  );
}
