import type { GraphResult, WhatIfResult } from '../../../graph/index.js';
import type { DiagramEdge, DiagramNode, Tone } from './layout.js';

export type MapResult = Pick<GraphResult, 'entities' | 'relationships'> &
  Partial<Pick<WhatIfResult, 'added' | 'removed' | 'changed' | 'impact'>>;

export interface Drawing {
  nodes: DiagramNode[];
  edges: DiagramEdge[];
}

export const inWords = (kind: string) => kind.replaceAll('_', ' ');

export function createNameLookup(result: MapResult): (id: string) => string {
  const removed = (result.removed ?? []).filter((element) => element.type === 'entity');
  const names = new Map([...removed, ...result.entities].map(({ id, name }) => [id, name]));
  return (id) => names.get(id) ?? id;
}

/** Both sides of a what-if in one drawing: what would go stays in it, marked. */
export function toDrawing(result: MapResult): Drawing {
  const { added = [], removed = [], changed = [], impact = [] } = result;
  const tones = new Map<string, Tone>(impact.map(({ id }) => [`entity ${id}`, 'affected']));
  for (const { type, id } of changed) tones.set(`${type} ${id}`, 'changed');
  for (const { type, id } of added) tones.set(`${type} ${id}`, 'added');
  for (const { type, id } of removed) tones.set(`${type} ${id}`, 'removed');

  // Sorted, so that an element keeps its place in the layout's input when a switch removes it.
  const byId = (a: { id: string }, b: { id: string }) => (a.id < b.id ? -1 : 1);
  const entities = [...result.entities, ...removed.filter((element) => element.type === 'entity')].sort(byId);
  const links = [...result.relationships, ...removed.filter((element) => element.type === 'relationship')].sort(byId);
  const known = new Set(entities.map(({ id }) => id));
  return {
    nodes: entities.map(({ id, name, kind }) => ({
      id,
      label: name,
      detail: inWords(kind),
      tone: tones.get(`entity ${id}`),
    })),
    edges: links
      .filter(({ from, to }) => known.has(from) && known.has(to))
      .map(({ id, from, to, kind }) => ({ from, to, label: inWords(kind), tone: tones.get(`relationship ${id}`) })),
  };
}

/** More than this is unreadable, and the layout's time grows faster than the drawing. */
const MOST_NODES = 60;
const MOST_EDGES = 120;

/** The part of a large drawing that matters: the chosen entity, what a switch changes, and what lies nearest. */
export function cropDrawing(drawing: Drawing, chosen?: string): Drawing {
  const { nodes, edges } = drawing;
  if (nodes.length <= MOST_NODES && edges.length <= MOST_EDGES) return drawing;
  const neighbours = new Map<string, string[]>(nodes.map(({ id }) => [id, []]));
  for (const { from, to } of edges) {
    neighbours.get(from)?.push(to);
    neighbours.get(to)?.push(from);
  }
  const around = (id: string) => neighbours.get(id) ?? [];
  const kept = new Set<string>();
  const keep = (ids: string[]) => {
    for (const id of ids) if (kept.size < MOST_NODES && neighbours.has(id)) kept.add(id);
  };
  // A set's iterator also visits what is added meanwhile, which makes this a breadth-first walk.
  const spread = () => {
    for (const id of kept) keep(around(id));
  };

  if (chosen) keep([chosen]);
  keep(nodes.filter(({ tone }) => tone && tone !== 'affected').map(({ id }) => id));
  if (chosen) keep(around(chosen));
  keep(edges.filter(({ tone }) => tone).flatMap(({ from, to }) => [from, to]));
  // Outwards from the change, so that no affected entity shows without the path that affects it.
  const marked = new Set(nodes.filter(({ tone }) => tone).map(({ id }) => id));
  for (const id of kept) keep(around(id).filter((next) => marked.has(next)));
  spread();
  if (kept.size === 0) {
    for (const id of [...neighbours.keys()].sort((a, b) => around(b).length - around(a).length)) {
      if (kept.size >= MOST_NODES) break;
      keep([id]);
      spread();
    }
  }

  const weight = (edge: DiagramEdge) => (edge.tone ? 2 : 0) + (edge.from === chosen || edge.to === chosen ? 1 : 0);
  return {
    nodes: nodes.filter(({ id }) => kept.has(id)),
    edges: edges
      .filter(({ from, to }) => kept.has(from) && kept.has(to))
      .sort((a, b) => weight(b) - weight(a))
      .slice(0, MOST_EDGES),
  };
}
