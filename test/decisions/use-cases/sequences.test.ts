import fc from 'fast-check';
import { expect, it } from 'vitest';
import { systemClock } from '../../../src/base/clock.js';
import { TiebreakError } from '../../../src/base/errors.js';
import { revertChanges } from '../../../src/decisions/history.js';
import { readLog } from '../../../src/decisions/read-log.js';
import { syncRules } from '../../../src/decisions/sync/sync.js';
import { addToLog } from '../../../src/decisions/use-cases/add.js';
import { amendEntry } from '../../../src/decisions/use-cases/amend.js';
import {
  confirmEntry,
  deprecateEntry,
  linkEntries,
  recordOutcome,
  undoChange,
} from '../../../src/decisions/use-cases/lifecycle.js';
import { promoteDecision } from '../../../src/decisions/use-cases/promote.js';
import { verify } from '../../../src/rules/verify/verify.js';
import { dismissEntry } from '../../../src/workflow/dismiss.js';
import { sandbox } from '../../support/sandbox.js';

// With one timestamp for all, any entry may supersede any other, so cycles and rivals are tried often.
const timestamp = '2026-03-04T05:06:07Z';
const clock = { ...systemClock, now: () => new Date(timestamp) };
const FILES = {
  '.ll/ll-config.json': { decisions: { append_only: true } },
  '.ll/decisions.yaml': `# Ours
- {id: a, type: decision, timestamp: '${timestamp}', rule: A, extra: [1, 2]}
- id: b # required
  timestamp: ${timestamp}
  rule: B
  enforcement: required
`,
  '.ll/decisions.d/c.json': { id: 'c', timestamp, rule: 'C', status: 'proposed', supersedes: 'b' },
  '.ll/decisions.d/d.json': { id: 'd', type: 'decision', timestamp, rule: 'D', decided_by: { kind: 'host' } },
};

const id = fc.constantFrom('a', 'b', 'c', 'd', 'e');
const text = fc.constantFrom('no', '089', 'one\n## two', 'é: #x', ' padded ');
const enforcement = fc.constantFrom('required', 'advisory');
const ids = fc.uniqueArray(id, { minLength: 1, maxLength: 2 });
const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
const call = (operation, fields = {}) => fc.tuple(fc.constant(operation), fc.record({ id, ...fields }));
const step = fc.oneof(
  call(addToLog, {
    ...{ id: maybe(fc.constant('e')), type: fc.constantFrom('rule', 'decision'), category: text, rule: text },
    ...{ enforcement, supersedes: maybe(ids) },
  }),
  call(recordOutcome, { result: fc.constantFrom('worked', 'reversed'), notes: maybe(text), force: fc.boolean() }),
  call(promoteDecision, { enforcement, forbid: maybe(text), force: fc.boolean() }),
  call(amendEntry, { rule: text, enforcement: maybe(enforcement) }),
  call(amendEntry, { supersedes: ids }),
  call(amendEntry, { unset: fc.subarray(['supersedes', 'check', 'enforcement'], { minLength: 1 }) }),
  call(confirmEntry),
  call(dismissEntry),
  call(deprecateEntry, { supersededBy: maybe(id) }),
  call(linkEntries, { kind: fc.constantFrom('supersedes', 'refines'), target: id, remove: maybe(fc.constant(true)) }),
  { arbitrary: call(undoChange), weight: 3 },
);

const meaning = ({ history: _rows, integrity: _seal, schema_version: _version, ...rest }) => rest;

it('leaves a log that verifies, is synced and can be traced back, after any sequence of commands', async () => {
  let accepted = 0;
  const property = fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 24 }), async (steps) => {
    const box = sandbox(FILES);
    const project = await box.open({ clock });
    await syncRules(project);
    const first = await readLog(project);
    for (const [operation, input] of steps) {
      const { entries } = await readLog(project);
      try {
        await operation(project, input);
        accepted++;
      } catch (error) {
        // A refusal that names a file is a failure to store, not a rule of the log.
        if (!(error instanceof TiebreakError) || error.diagnostic.path) throw error;
        expect((await readLog(project)).entries).toEqual(entries);
      }
      expect((await verify(project)).errors).toEqual([]);
      expect((await syncRules(project, { check: true })).changed).toBe(false);
    }
    expect((await verify(project, { against: 'HEAD' })).errors).toEqual([]);
    const traced = (await readLog(project)).entries.map((entry) => meaning(revertChanges(entry, entry.history ?? [])));
    expect(traced).toEqual(expect.arrayContaining([...first.entries]));
  });
  await fc.assert(property, { numRuns: 8 });
  expect(accepted).toBeGreaterThan(30);
});
