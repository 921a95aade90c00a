import type { EntryPage } from '../../../inbox/index.js';
import { href, navigate } from '../shell/router.js';
import { Button } from '../ui/button.js';
import { SearchField } from '../ui/controls.js';
import { type Filters, isFiltered, NARROWINGS, STATUSES, TYPES } from './filters.js';
import { sentenceCase } from './wording.js';

interface Props {
  readonly filters: Filters;
  readonly facets: EntryPage['facets'] | undefined;
}

export function FilterBar({ filters, facets }: Props) {
  const set = (key: string, value: string) => {
    const link = href('decisions', undefined, { ...filters, page: undefined, ask: undefined, [key]: value });
    navigate(link, { replace: key === 'q' });
  };
  const select = (key: string, label: string, any: string, choices: readonly (readonly [string, string])[]) => (
    <select aria-label={label} value={filters[key] ?? ''} onChange={(event) => set(key, event.currentTarget.value)}>
      <option value="">{any}</option>
      {choices.map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
  const counted = (names: readonly string[], counts: Partial<Record<string, number>> = {}) =>
    names.map((name) => [name, `${sentenceCase(name)} (${counts[name] ?? 0})`] as const);
  const categories = Object.keys(facets?.categories ?? {}).sort();
  const narrowings = NARROWINGS.map(({ key, name }) => [key, name] as const);
  return (
    <search class="row log-filters">
      <SearchField label="Search the log" value={filters.q ?? ''} onSearch={(text) => set('q', text)} />
      {select('type', 'Type', 'Any type', counted(TYPES, facets?.types))}
      {select('status', 'Status', 'Any status', counted(STATUSES, facets?.statuses))}
      {select('category', 'Category', 'Any category', counted(categories, facets?.categories))}
      {select('only', 'Show only', 'Everything', narrowings)}
      {filters.label && <span class="muted">Label: {filters.label}</span>}
      {isFiltered(filters) && (
        <Button variant="quiet" onClick={() => navigate(href('decisions'))}>
          Clear
        </Button>
      )}
    </search>
  );
}
