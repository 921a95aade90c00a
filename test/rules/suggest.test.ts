import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { findClusters, neighbourSearch, suggestRules } from '../../src/rules/suggest/suggest-rules.js';
import { buildProfiles } from '../../src/rules/suggest/terms.js';
import { programPath, sandbox } from '../support/sandbox.js';

const ATOMIC = [
  'Save the config through atomic_write',
  'Cache files are saved with atomicWrite',
  'Use atomic-write for the run journal',
];
const UNRELATED = ['Invoices are kept in UTC', 'Prefer tabs in makefiles', 'Retry uploads three times'];
const decisions = (rules, more = () => ({})) =>
  rules.map((rule, index) => ({
    id: `D-${index}`,
    type: 'decision',
    category: 'design',
    scope: 'issue',
    rule,
    ...more(index),
  }));
const idsOf = (entries) => findClusters(entries).map(({ members }) => members.map(({ id }) => id).sort());
const project = (entries) => sandbox({ '.ll/decisions.yaml': stringify(entries) }, { git: false });

test('decisions cluster by a shared name in any spelling, and never by category', () => {
  expect(idsOf(decisions([...ATOMIC, ...UNRELATED]))).toEqual([['D-0', 'D-1', 'D-2']]);
  expect(idsOf(decisions(ATOMIC, (index) => ({ category: `c${index}` })))).toHaveLength(1);
});

test('plain words cluster too, and the shorter statement of a pair leads', () => {
  const rules = ['Timestamps are stored in UTC in the audit table', 'Store timestamps in UTC', 'Prefer tabs'];
  expect(findClusters(decisions(rules))).toMatchObject([{ lead: { id: 'D-1' }, members: { length: 2 } }]);
});

test.each(['Option A:', '**option 2**', 'NO-GO:', 'Captured:', 'Defer FEAT-12:', 'Close as done:', 'This issue:'])(
  'a choice that opens with %s is a one-off',
  (opening) => expect(idsOf(decisions(ATOMIC.map((rule) => `${opening} ${rule}`)))).toEqual([]),
);

test('decisions of one issue, or that failed, are no pattern', () => {
  expect(idsOf(decisions(ATOMIC, () => ({ issue: 'BUG-1' })))).toEqual([]);
  expect(idsOf(decisions(ATOMIC, () => ({ outcome: { result: 'reversed' } })))).toEqual([]);
});

test('a rule hides the decisions that it restates, but not those that only share its topic', () => {
  const withRule = (rule) => idsOf([...decisions(ATOMIC), { id: 'R-1', type: 'rule', category: '', rule }]);
  expect(withRule('Use atomic_write')).toEqual([]);
  const aside = 'Benchmarks of atomic_write, log_rotate or disk_sync run nightly on dedicated hardware';
  expect(withRule(aside)).toHaveLength(1);
});

test('retired decisions do not count', async () => {
  const box = project(decisions([...ATOMIC, ...UNRELATED], (index) => (index < 2 ? { status: 'deprecated' } : {})));
  expect(await suggestRules(await box.open())).toEqual({ decisions: 4, suggestions: [] });
});

test('clusters are small and disjoint, and every member holds the terms', () => {
  const word = fc.constantFrom(...'cache queue token index schema worker socket ledger'.split(' '));
  const rule = fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(' '));
  fc.assert(
    fc.property(fc.array(rule, { minLength: 10, maxLength: 40 }), (rules) => {
      const clusters = findClusters(decisions(rules));
      const all = clusters.flatMap(({ members }) => members);
      expect(new Set(all).size).toBe(all.length);
      for (const { members, terms } of clusters) {
        expect(members.length).toBeGreaterThan(1);
        expect(members.length).toBeLessThan(9);
        expect(terms).not.toEqual([]);
        expect(members.filter(({ rule }) => !terms.every((term) => rule.includes(term)))).toEqual([]);
      }
    }),
  );
});

test('an entry is compared with few others, however many are alike', () => {
  const entries = decisions(Array(1000).fill(ATOMIC[0]));
  const profiles = buildProfiles(entries);
  expect(neighbourSearch(profiles)(profiles[500]).length).toBeLessThanOrEqual(32);
  expect(findClusters(entries)).toHaveLength(1);
});

test('the printed command works in a shell from elsewhere, and ends the suggestion', async () => {
  const box = project(decisions([...ATOMIC, ...UNRELATED]));
  const elsewhere = sandbox({}, { git: false });
  const suggest = () => elsewhere.run(['decisions', 'suggest-rules', '-C', box.root], { program: 'll-issues' });
  const { code, stdout } = await suggest();
  expect(code).toBe(0);
  expect(stdout).toMatch(/^\[SUGGEST\] \[high-signal\] D-\d, D-\d, D-\d share category=design and reference atomic/);
  const script = `tiebreak() { "$NODE" "$PROGRAM" "$@"; }\n${stdout.trim().split('\n').at(-1)}`;
  const env = { ...process.env, NODE: process.execPath, PROGRAM: programPath('tiebreak') };
  expect(execFileSync('sh', ['-c', script], { cwd: elsewhere.root, env, stdio: 'pipe' }).toString()).toMatch(
    /Promoted/,
  );
  expect(await suggest()).toMatchObject({ code: 1, stdout: expect.stringContaining('No suggestions') });
});

test('fewer than three decisions give exit 1, also with --json', async () => {
  const result = await project(decisions(ATOMIC.slice(1))).run(['decisions', 'suggest-rules', '--json']);
  expect([result.code, result.json]).toEqual([1, { decisions: 2, suggestions: [] }]);
});
