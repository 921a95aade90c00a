import { useMemo, useState } from 'preact/hooks';
import type { WhatIfResult } from '../../../graph/index.js';
import { Badge } from '../ui/badge.js';
import { count } from '../ui/text.js';
import { Diagram } from './diagram.js';
import { SIGNS } from './diagram-shapes.js';
import { cropDrawing, toDrawing } from './drawing.js';
import type { DiagramNode } from './layout.js';

const LEGEND = ['added', 'removed', 'changed', 'affected'] as const;
const MOST_MATCHES = 8;

interface Props {
  result: WhatIfResult;
  entity: string | undefined;
  onSelect: (entity: string | undefined) => void;
}

export function MapCanvas({ result, entity, onSelect }: Props) {
  const whole = useMemo(() => toDrawing(result), [result]);
  const part = useMemo(() => cropDrawing(whole, entity), [whole, entity]);
  if (whole.nodes.length === 0) return null;
  // A notice here would move the map at each switch.
  const faults = result.appeared.conflicts.length + result.appeared.invalid_assumptions.length;
  const used = new Set([...part.nodes, ...part.edges].map(({ tone }) => tone));
  return (
    <div class="stack tight map-canvas">
      <div class="row map-toolbar">
        <h2>On record</h2>
        <ul class="row plain-list" aria-label="Legend">
          {LEGEND.map((tone) => (
            <li key={tone} class={used.has(tone) ? 'map-key used' : 'map-key'} data-tone={tone}>
              <span aria-hidden="true">{SIGNS[tone]}</span> {tone}
            </li>
          ))}
        </ul>
        {faults > 0 && <Badge tone="bad">{count(faults, 'new problem')}</Badge>}
        <EntitySearch nodes={whole.nodes} onSelect={onSelect} />
      </div>
      <Diagram
        label="Architecture map"
        {...part}
        selected={entity}
        onSelect={(id) => onSelect(id === entity ? undefined : id)}
      />
      {part !== whole && (
        <p class="muted small">
          Showing {part.nodes.length} of {whole.nodes.length.toLocaleString('en')} entities and {part.edges.length} of{' '}
          {whole.edges.length.toLocaleString('en')} relationships. Find or select an entity to see what is around it.
        </p>
      )}
    </div>
  );
}

function EntitySearch({ nodes, onSelect }: { nodes: DiagramNode[]; onSelect: (id: string) => void }) {
  const [text, setText] = useState('');
  const wanted = text.trim().toLowerCase();
  const matches = (wanted ? nodes : [])
    .filter(({ id, label }) => label.toLowerCase().includes(wanted) || id.toLowerCase() === wanted)
    .sort((a, b) => a.label.length - b.label.length)
    .slice(0, MOST_MATCHES);
  const choose = (id: string) => {
    setText('');
    onSelect(id);
  };
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key === 'Enter' && matches[0]) choose(matches[0].id);
    if (key === 'Escape') setText('');
  };
  return (
    <div class="map-search">
      <input
        type="search"
        aria-label="Find an entity"
        placeholder="Find an entity"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {wanted && (
        <ul class="plain-list" aria-label="Matching entities">
          {matches.map(({ id, label, detail }) => (
            <li key={id}>
              <button type="button" onClick={() => choose(id)}>
                {label} <span class="muted small">{detail}</span>
              </button>
            </li>
          ))}
          {matches.length === 0 && <li class="muted">No entity has that name.</li>}
        </ul>
      )}
    </div>
  );
}
