import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Switch } from '../../src/graph/compile/model.js';
import { cropDrawing, toDrawing } from '../../src/web/page/map/drawing.js';
import { layOut } from '../../src/web/page/map/layout.js';
import { flip, shownOption } from '../../src/web/page/map/map-link.js';

const node = (id: string) => ({ id, label: id });

describe('the layout', () => {
  it('places every node inside the drawing and clear of the others, with cycles, loops and odd ids', () => {
    const ids = ['constructor', '__proto__', 'a', 'b', '注文サービス', 'x'.repeat(200)];
    const end = fc.constantFrom(...ids, 'missing');
    const edges = fc.array(fc.record({ from: end, to: end, label: fc.constantFrom('uses', '') }), { maxLength: 12 });
    const property = fc.property(edges, fc.constantFrom('LR' as const, 'TB' as const), (links, direction) => {
      const { boxes, lines, width, height } = layOut(ids.map(node), links, direction);
      expect(lines.map(Boolean)).toEqual(links.map(({ from, to }) => from !== 'missing' && to !== 'missing'));
      expect(JSON.stringify(lines)).not.toMatch(/NaN|null,"y"/);
      for (const a of boxes) {
        expect(a.x + a.width / 2).toBeLessThanOrEqual(width);
        expect(a.y + a.height / 2).toBeLessThanOrEqual(height);
        const touching = boxes.filter(
          (b) => Math.abs(a.x - b.x) * 2 < a.width + b.width && Math.abs(a.y - b.y) * 2 < a.height + b.height,
        );
        expect(touching).toEqual([a]);
      }
    });
    fc.assert(property, { seed: 8, numRuns: 40 });
  });
});

describe('the drawing', () => {
  it('keeps what a switch removes, and marks each side', () => {
    const entity = (id: string) => ({ type: 'entity' as const, id, name: id, kind: 'service' });
    const link = (to: string) => ({ type: 'relationship' as const, id: to, from: 'shop', to, kind: 'publishes_to' });
    const { nodes, edges } = toDrawing({
      entities: [entity('shop'), entity('sqs'), entity('web')],
      relationships: [link('sqs'), link('nowhere')],
      added: [entity('sqs'), link('sqs')],
      removed: [entity('kafka'), link('kafka')],
      impact: [{ id: 'shop', name: 'shop', cause: 'kafka', depth: 1, path: ['shop', 'kafka'], state: 'rewired' }],
    });
    expect(nodes.map(({ id, tone }) => [id, tone])).toEqual([
      ['kafka', 'removed'],
      ['shop', 'affected'],
      ['sqs', 'added'],
      ['web', undefined],
    ]);
    expect(edges.map(({ to, label, tone }) => [to, label, tone])).toEqual([
      ['kafka', 'publishes to', 'removed'],
      ['sqs', 'publishes to', 'added'],
    ]);
  });

  it('cuts 5,000 entities down to the chosen one, what changes, and their neighbours', () => {
    const nodes = Array.from({ length: 5000 }, (_, n) => ({
      ...node(`e${n}`),
      tone: n === 4000 ? ('added' as const) : undefined,
    }));
    const edges = nodes.slice(1).map(({ id }, n) => ({ from: id, to: `e${n}` }));
    const kept = cropDrawing({ nodes, edges }, 'e2000').nodes.map(({ id }) => id);
    expect(kept).toHaveLength(60);
    expect(kept).toEqual(expect.arrayContaining(['e1999', 'e2000', 'e2001', 'e3999', 'e4000', 'e4001']));
    const affected = nodes.map((each) => ({ ...each, tone: each.tone ?? ('affected' as const) }));
    expect(cropDrawing({ nodes: affected, edges }).edges).toHaveLength(59);
    expect(cropDrawing({ nodes: nodes.slice(0, 100), edges: [] }, 'unknown').nodes).toHaveLength(60);
  });
});

describe('a switch', () => {
  const options = ['A', 'B'].map((label) => ({ label, title: label, operations: 1 }));
  const queue: Switch = { id: 'queue-kind', title: '', status: 'active', recorded: 'A', selected: 'B', options };
  const link = (select: string[], scenario = '') => ({ entity: undefined, select, scenario, compare: '' });

  it('leaves the link when it is set back, unless a scenario lies beneath', () => {
    expect(flip(link(['queue-kind=B', 'db=B']), queue, 'A', [queue])).toEqual(['db=B']);
    expect(flip(link([], 'cheap'), queue, 'A', [queue])).toEqual(['queue-kind=A']);
  });

  it('replaces a selection made by a short name, but not that of a decision with the shorter id', () => {
    expect(flip(link(['queue=B']), queue, 'A', [queue])).toEqual([]);
    expect(flip(link(['queue=B']), queue, 'A', [queue, { ...queue, id: 'queue' }])).toEqual(['queue=B']);
    const waiting = { ...queue, id: 'FEAT-001:q1', status: 'waiting', recorded: null };
    expect(flip(link(['FEAT-001=A']), waiting, 'B', [waiting])).toEqual(['FEAT-001:q1=B']);
  });

  it('shows the link while the result is on its way', () => {
    expect(shownOption(link([]), queue, false)).toBe('A');
    expect(shownOption(link(['queue-kind=B']), { ...queue, selected: 'A' }, false)).toBe('B');
  });
});
