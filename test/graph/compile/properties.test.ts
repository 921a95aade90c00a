import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyPicks } from '../../../src/graph/compile/apply.js';
import { diffGraphs } from '../../../src/graph/compile/difference.js';
import { assessImpact } from '../../../src/graph/compile/impact.js';
import { add, link, remove } from './fixture.js';

const id = fc.constantFrom('a', 'b', 'c', 'd');
const operation = fc.oneof(
  id.map((one) => add(one)),
  id.map((one) => add(one, 'replace_entity')),
  id.map((one) => remove(one)),
  fc.tuple(id, id).map(([from, to]) => link(from, 'calls', to)),
  fc.tuple(id, id).map(([from, to]) => remove(`${from}-${to}`, 'relationship')),
  fc.jsonValue({ maxDepth: 1 }),
);
const deltas = fc.array(fc.array(operation, { maxLength: 6 }), { minLength: 4, maxLength: 4 });
const BASE = {
  entities: ['a', 'b'].map((id) => ({ id, name: id, kind: 'service' })),
  relationships: [{ id: 'a-b', from: 'a', to: 'b', kind: 'uses' }],
  standsFor: { entity: new Map(), relationship: new Map() },
  capabilities: [],
  conflicts: [],
};

test('whatever the deltas, no edge dangles, and the difference leads from one graph to the other', () => {
  const property = fc.property(deltas, (lists) => {
    const choices = ['one', 'two'].map((id, at) => ({
      id,
      replaces: [],
      options: ['x', 'y'].map((label, index) => ({ label, operations: lists[at * 2 + index] })),
    }));
    const [before, after] = ['x', 'y'].map((label) =>
      applyPicks(
        BASE,
        choices,
        new Map([
          ['one', label],
          ['two', 'x'],
        ]),
      ),
    );
    for (const { from, to } of after.relationships.values())
      expect(after.entities.has(from) && after.entities.has(to)).toBe(true);
    const difference = diffGraphs(before, after);
    const reached = new Set([...before.entities.keys(), ...before.relationships.keys()]);
    for (const { id } of difference.removed) reached.delete(id);
    for (const { id } of difference.added) reached.add(id);
    expect(reached).toEqual(new Set([...after.entities.keys(), ...after.relationships.keys()]));
    expect(diffGraphs(after, before).added).toEqual(difference.removed);
    for (const { id, path, depth } of assessImpact(before, after, difference)) {
      expect([after.entities.has(id), path[0], path.length]).toEqual([true, id, depth + 1]);
    }
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});
