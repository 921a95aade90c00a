import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFlat } from '../../src/decisions/flat/parse-flat.js';
import { parseItems, toTier } from '../../src/decisions/flat/parse-items.js';
import { parseLog } from '../../src/decisions/read-log.js';

const path = 'log.yaml';
const inParts = (text) => parseFlat({ path, bytes: Buffer.from(text) });
const whole = (text) => toTier(parseItems(text, path), path);

test('after any edit, the items kept from the last read give what a first read would', async () => {
  const item = fc.constantFrom(
    ...[
      '- id: A\n',
      '- id: A\n  rule: b\n',
      '- id: B\n  ticket: 0123\n  issue: null\n',
      '- id: "C\n',
      '- rule: no id\n',
    ],
    ...[
      '- id: D\n  labels: &l [a]\n',
      '- id: E\n  labels: &l [e]\n',
      '- id: F\n  labels: *l\n',
      '# note\n',
      '  category: c\n',
    ],
  );
  const texts = fc.array(fc.array(item, { maxLength: 5 }), { minLength: 2, maxLength: 4 });
  const agrees = fc.asyncProperty(texts, async (versions) => {
    const saved = new Map();
    const cache = {
      read: (name, key) => (saved.get(name)?.key === key ? JSON.parse(saved.get(name).json) : undefined),
      write: (name, key, value) => saved.set(name, { key, json: JSON.stringify(value) }),
    };
    for (const items of versions) {
      const files = { flat: { path, bytes: Buffer.from(items.join('')) }, fragments: [] };
      expect(await parseLog(files, cache)).toEqual(await parseLog(files));
    }
  });
  await fc.assert(agrees, { seed: 9, numRuns: 200 });
});

test.each([
  '- id: A\n  labels: &l [a]\n- id: B\n- id: C\n  labels: *l\n- id: D\n  labels: &l [d]\n- id: E\n  labels: *l',
  '- id: A\n  labels: &l [a]\n- &b {id: B, labels: *l}\n- id: C\n  rule: a &l *b\n- <<: *b\n  id: D\n',
  'usual: &l [a]\nentries:\n- id: A\n  labels: *l\n',
  '[\n{"id": "A", "rule": "} \\" {\\\\"},\n\n{"id": 7,\n "outcome": {"result": "worked"}}, {"id": "C"}]',
])('read in parts, %j gives what it gives as a whole', (text) => {
  expect(whole(text).stored.length).toBeGreaterThan(0);
  expect(inParts(text)).toEqual(whole(text));
});

test('a broken item does not hide those that use an alias', () => {
  const { stored, faults } = inParts('- id: A\n  labels: &l [a]\n- id: "B\n- id: C\n  labels: *l\n');
  expect(stored.map(({ entry }) => `${entry.id} ${entry.labels}`)).toEqual(['A a', 'C a']);
  expect(faults).toHaveLength(1);
});
