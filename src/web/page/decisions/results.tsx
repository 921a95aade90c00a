import type { EntryPage } from '../../../inbox/index.js';
import { href } from '../shell/router.js';
import { useApi } from '../shell/use-api.js';
import { EmptyState, Loaded } from '../ui/states.js';
import { count, InlineText } from '../ui/text.js';
import { EntryList } from './entry-list.js';
import { type Filters, PAGE_SIZE, readPageNumber } from './filters.js';

interface Props {
  readonly filters: Filters;
  readonly selected: string | undefined;
}

export function Results({ page, filters, selected }: Props & { page: EntryPage }) {
  if (filters.ask && filters.q) return <Nearest query={filters.q} filters={filters} selected={selected} />;
  if (page.entries.length === 0) return <NoMatch filters={filters} />;
  const number = readPageNumber(filters);
  const pages = Math.ceil(page.total / PAGE_SIZE);
  const to = (other: number) => href('decisions', undefined, { ...filters, page: String(other) });
  return (
    <>
      <div class="row small muted log-count">
        <span role="status">
          {count(page.total, 'entry', 'entries')}
          {pages > 1 && `, page ${number} of ${pages}`}
        </span>
        {number > 1 && <a href={to(number - 1)}>Newer</a>}
        {number < pages && <a href={to(number + 1)}>Older</a>}
      </div>
      <EntryList key={number} entries={page.entries} selected={selected} filters={filters} />
    </>
  );
}

// Asking waits for a click, because a project may have set a paid model for it.
function NoMatch({ filters }: { filters: Filters }) {
  return (
    <EmptyState title="No entry matches">
      <div class="stack">
        <p>Try fewer words, or clear the filters.</p>
        {filters.q && (
          <a class="button secondary" href={href('decisions', undefined, { q: filters.q, ask: '1' })}>
            Ask it as a question
          </a>
        )}
      </div>
    </EmptyState>
  );
}

function Nearest({ query, filters, selected }: Props & { query: string }) {
  return (
    <Loaded resource={useApi('/api/why', { query, limit: 10 })}>
      {({ summary, results }) => (
        <>
          <p class="small muted log-count" role="status">
            <InlineText text={summary} />
          </p>
          <EntryList entries={results} selected={selected} filters={filters} />
        </>
      )}
    </Loaded>
  );
}
