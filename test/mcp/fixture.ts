export const ISSUE = '.issues/features/P2-FEAT-001-export.md';

export const entries = (...list) =>
  Object.fromEntries(
    list.map((entry) => [
      `.ll/decisions.d/${entry.id}.json`,
      { type: 'decision', timestamp: '2026-01-05T10:00:00Z', category: 'architecture', rationale: 'Agreed.', ...entry },
    ]),
  );

export const FILES = {
  'src/store.js': 'export const store = 1;\n',
  [ISSUE]: '---\nstatus: open # kept\n---\n\n# FEAT-001: Export invoices\n\n## Summary\n\nFinance needs a file.\n',
  '.issues/bugs/P1-BUG-002-crash.md': '---\nstatus: done\n---\n\n# BUG-002: Crash on start\n',
  '.ll/architecture/entities/store.json': {
    schema_version: 1,
    record_type: 'entity',
    id: 'store',
    kind: 'module',
    name: 'Store',
  },
  ...entries(
    { id: 'old-store', rule: 'Keep invoices in JSON files', timestamp: '2025-01-05T10:00:00Z' },
    {
      id: 'sqlite',
      rule: 'Keep invoices in SQLite',
      rationale: 'Two writers corrupted the files.',
      supersedes: 'old-store',
      files: ['src/store.js'],
    },
    {
      id: 'no-console',
      type: 'rule',
      rule: 'Never print from the store',
      enforcement: 'required',
      timestamp: '2026-02-05T10:00:00Z',
      check: { paths: ['src/**'], forbid: 'console\\.log' },
    },
    { id: 'queue', rule: 'Send mail through a queue', status: 'proposed' },
  ),
};

export const OPTIONS = [
  { title: 'CSV', description: 'Recommended: it follows the existing pattern in `src/store.js`, and is the simplest.' },
  { title: 'Parquet', description: 'Needs a new dependency and a risky migration.' },
];

/** Arguments that make each tool succeed on `FILES`. */
export const CALLS = {
  why: { question: 'Why are invoices kept in SQLite?' },
  search_decisions: { query: 'invoices' },
  decision_health: {},
  list_decisions: {},
  show_decision: { id: 'sql' },
  audit: {},
  list_issues: {},
  show_issue: { id: 'feat-1' },
  inbox: {},
  inspect_architecture: {},
  inspect_code: {},
  inspect_entity: { entity: 'store' },
  diff_scenarios: { selections: { sqlite: 'postgres' } },
  propose_decision: { decision: 'Amounts are whole cents', rationale: 'Floats drift.' },
  raise_question: { issue: 'FEAT-001', question: 'Which file format?', options: OPTIONS },
};
