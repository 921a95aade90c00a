import { useEffect, useMemo } from 'preact/hooks';
import { useKeys } from '../shell/keys.js';
import { href, navigate, useRoute } from '../shell/router.js';
import { useApi } from '../shell/use-api.js';
import { Tabs } from '../ui/controls.js';
import { Diagnostics } from '../ui/diagnostics.js';
import { Icon } from '../ui/icon.js';
import { PageHeader } from '../ui/page-header.js';
import { EmptyState, Loaded } from '../ui/states.js';
import { EntryPane } from './entry-pane.js';
import { FilterBar } from './filter-bar.js';
import { type Filters, toBrowseInput } from './filters.js';
import { LogHealth } from './health.js';
import { Results } from './results.js';

import './decisions.css';

export function DecisionsView() {
  const { id, query } = useRoute();
  const tab = query.get('tab') === 'health' ? 'Health' : 'Log';
  const links = { Log: href('decisions'), Health: href('decisions', undefined, { tab: 'health' }) };
  return (
    <>
      <PageHeader title="Decisions" summary="What was decided, why, and whether it still holds.">
        <Tabs label="Parts of Decisions" current={tab} links={links} />
      </PageHeader>
      {tab === 'Health' ? <LogHealth /> : <Log id={id} filters={Object.fromEntries(query)} />}
    </>
  );
}

/** The list, and beside it the entry that the link names or else the first. A phone shows one of the two. */
function Log({ id, filters }: { id: string | undefined; filters: Filters }) {
  const page = useApi('/api/entries', toBrowseInput(filters), { keep: true });
  const entries = page.data?.entries ?? [];
  // A live update must not swap the entry that is being read, or lose a form that is half filled in.
  const search = JSON.stringify(filters);
  // While a search loads, the list still holds the last one's entries.
  const isListed = entries.length > 0;
  const first = useMemo(() => entries[0]?.id, [search, isListed, page.loading]);
  const selected = id ?? first;
  const move = (by: number) => {
    const next = entries[entries.findIndex((entry) => entry.id === selected) + by];
    if (next) navigate(href('decisions', next.id, filters), { replace: true });
  };
  useEffect(() => void scrollTo(0, 0), [id]);
  useKeys({ j: () => move(1), k: () => move(-1) });
  if (page.data?.facets.total === 0 && page.data.diagnostics.length === 0) {
    return (
      <EmptyState title="The log is empty" icon="decisions" command="tiebreak decisions mine">
        Each question that you answer is kept here. To start from what the project has already decided, run:
      </EmptyState>
    );
  }
  return (
    <div class={`log ${id ? 'has-entry' : ''}`}>
      <Diagnostics list={page.data?.diagnostics ?? []} />
      <FilterBar filters={filters} facets={page.data?.facets} />
      <section class="card log-results" aria-label="Entries">
        <Loaded resource={page}>{(data) => <Results page={data} filters={filters} selected={selected} />}</Loaded>
      </section>
      {selected && (
        <div class="stack tight log-entry">
          <a class="back-link" href={href('decisions', undefined, filters)}>
            <Icon name="back" /> All entries
          </a>
          <EntryPane key={selected} id={selected} filters={filters} />
        </div>
      )}
    </div>
  );
}
