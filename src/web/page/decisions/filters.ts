import type { EntryType, Status } from '../../../decisions/index.js';
import type { BrowseInput } from '../../../inbox/index.js';
import { OUTCOMES, RESULTS } from './wording.js';

export const PAGE_SIZE = 50;
export const TYPES: readonly EntryType[] = ['decision', 'rule', 'exception', 'coupling'];
export const STATUSES: readonly Status[] = ['active', 'proposed', 'superseded', 'deprecated', 'dismissed'];

/** The filters as a link holds them. */
export type Filters = Readonly<Record<string, string | undefined>>;

export const NARROWINGS: readonly { key: string; name: string; input: BrowseInput }[] = [
  { key: 'required', name: 'Required rules', input: { enforcement: 'required' } },
  { key: 'stale', name: 'Stale', input: { staleOnly: true } },
  { key: 'provisional', name: 'Provisional', input: { provisional: true } },
  { key: 'person', name: 'Decided by a person', input: { source: 'person' } },
  { key: 'host', name: 'Decided by a host', input: { source: 'host' } },
  { key: 'no-outcome', name: 'No outcome yet', input: { noOutcome: true } },
  ...RESULTS.map((outcome) => ({ key: outcome, name: OUTCOMES[outcome].name, input: { outcome } })),
];

export function isFiltered(filters: Filters): boolean {
  return ['q', 'type', 'status', 'category', 'label', 'only'].some((key) => filters[key]);
}

export function readPageNumber({ page }: Filters): number {
  return /^[1-9]\d{0,4}$/.test(page ?? '') ? Number(page) : 1;
}

/** A value that no filter knows, as in a link edited by hand, filters nothing. */
export function toBrowseInput(filters: Filters): BrowseInput {
  const { q, category, label, only } = filters;
  const type = TYPES.find((name) => name === filters.type);
  const status = STATUSES.find((name) => name === filters.status);
  return {
    ...(q?.trim() && { text: q.trim() }),
    ...(type && { type }),
    ...(status && { status: [status] }),
    ...(category && { category }),
    ...(label && { label }),
    ...NARROWINGS.find(({ key }) => key === only)?.input,
    offset: (readPageNumber(filters) - 1) * PAGE_SIZE,
    limit: PAGE_SIZE,
  };
}
