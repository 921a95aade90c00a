import { describe, expect, it } from 'vitest';
import { issueChart } from '../../src/inbox/overview/runs.js';
import { toBrowseInput } from '../../src/web/page/decisions/filters.js';
import { machineDrawing } from '../../src/web/page/runs/machine-drawing.js';
import { layOutMachine } from '../../src/web/page/runs/machine-layout.js';
import { cost, duration } from '../../src/web/page/runs/wording.js';

describe('the drawing of the machine', () => {
  const chart = issueChart();

  it.each(['across', 'down'])('gives every state, even a new one, its own place (%s)', (flow) => {
    const states = [...chart.states, { name: 'deploy', final: false }];
    const { nodes, edges } = machineDrawing({ ...chart, states }, { current: [] });
    const { boxes, lines } = layOutMachine(nodes, edges, flow);
    expect(new Set(boxes.map(({ x, y }) => `${x} ${y}`)).size).toBe(states.length);
    for (const line of lines) expect(line.path).toMatch(/^M[\d. ]+L[\d. ]+$/);
  });

  it('lights the current state and the way there, with a long way back only once taken', () => {
    const path = [{ from: 'gate', to: 'refine' }];
    const { nodes, edges } = machineDrawing(chart, { current: ['refine'], path });
    expect(nodes.filter(({ tone }) => tone).map(({ id, tone }) => [id, tone])).toEqual([
      ['refine', 'current'],
      ['gate', 'visited'],
    ]);
    expect(edges.filter(({ tone }) => tone)).toMatchObject(path);
    expect(machineDrawing(chart, { current: [] }).edges).toHaveLength(edges.length - 1);
  });
});

describe('figures', () => {
  it('does not call requests without a price free', () => {
    expect(cost({ cost_usd: 0, requests: 3 })).toBe('Not reported');
    expect(cost({ cost_usd: 0, requests: 0 })).toBe('$0');
    expect(cost({ cost_usd: 0.0042, requests: 1 })).toBe('$0.0042');
  });

  it('carries a rounded time into the next unit', () => {
    expect([0.24, 9.97, 59.7, 3599.8].map(duration)).toEqual(['0.2 s', '10 s', '1 min 0 s', '1 h 0 min']);
  });
});

describe('a link to the log', () => {
  it('becomes a request', () => {
    expect(toBrowseInput({ q: ' redis ', status: 'active', only: 'stale', page: '3' })).toEqual({
      ...{ text: 'redis', status: ['active'], staleOnly: true },
      ...{ offset: 100, limit: 50 },
    });
  });

  it('filters nothing by values that it does not know', () => {
    expect(toBrowseInput({ type: 'rules', status: 'x', only: 'constructor', page: '-1' })).toEqual({
      offset: 0,
      limit: 50,
    });
  });
});
