import { mermaidText } from '../../formats/mermaid.js';
import type { CodeMap } from '../code/model.js';
import type { GraphEntity, GraphRelationship, WhatIfResult } from './model.js';

const STYLES = {
  added: 'stroke:#1a7f37,stroke-width:3px',
  removed: 'stroke:#cf222e,stroke-width:3px,stroke-dasharray:5 5',
  changed: 'stroke:#0969da,stroke-width:3px',
  affected: 'stroke:#bf8700,stroke-width:3px',
} as const;

type Mark = keyof typeof STYLES;

/** A flowchart. That of a what-if also draws what was removed, and marks each difference in words and in colour. */
export function renderMermaid(graph: Partial<WhatIfResult> & { readonly code?: CodeMap }): string {
  const { added = [], removed = [], changed = [], impact = [] } = graph;
  const marks = new Map<string, Mark>(impact.map(({ id }) => [`entity ${id}`, 'affected']));
  for (const { type, id } of added) marks.set(`${type} ${id}`, 'added');
  for (const { type, id } of removed) marks.set(`${type} ${id}`, 'removed');
  for (const { type, id } of changed) marks.set(`${type} ${id}`, 'changed');
  const entities: GraphEntity[] = [
    ...(graph.entities ?? []),
    ...removed.filter((element) => element.type === 'entity'),
  ];
  const relationships: GraphRelationship[] = [
    ...(graph.relationships ?? []),
    ...removed.filter((element) => element.type === 'relationship'),
  ];
  // An id such as `end` is a word of the language, so nodes are numbered.
  const nodes = new Map(entities.map(({ id }, index) => [id, `n${index}`]));
  const label = (text: string, mark: Mark | undefined): string => `"${mermaidText(text)}${mark ? ` (${mark})` : ''}"`;
  const used = new Set(marks.values());
  const lines = [
    ...entities.map(({ id, name }) => {
      const mark = marks.get(`entity ${id}`);
      return `${nodes.get(id)}[${label(name, mark)}]${mark ? `:::${mark}` : ''}`;
    }),
    ...relationships.map(({ id, from, to, kind }) => {
      const mark = marks.get(`relationship ${id}`);
      const arrow = mark === 'removed' ? '-.->' : mark ? '==>' : '-->';
      return `${nodes.get(from)} ${arrow}|${label(kind.replaceAll('_', ' '), mark)}| ${nodes.get(to)}`;
    }),
    ...[...used].map((mark) => `classDef ${mark} ${STYLES[mark]}`),
  ];
  return ['flowchart LR', ...(graph.code ? drawCode(graph.code) : []), ...lines].join('\n  ');
}

/** As on the Map, an import that a chain of others implies is left out, unless a rule forbids it. */
function drawCode({ parts, imports }: CodeMap): string[] {
  const layered = parts.filter(({ layer }) => layer !== null);
  const nodes = new Map(layered.map(({ id }, index) => [id, `p${index}`]));
  return [
    ...layered.map(({ id, name }) => `${nodes.get(id)}["${mermaidText(name)}"]`),
    ...imports.flatMap(({ from, to, kind, violations }) => {
      if (kind === 'aside' || (kind === 'implied' && violations === 0)) return [];
      const arrow = violations > 0 ? '==>|"forbidden"|' : kind === 'cycle' ? '-.->|"cycle"|' : '-->';
      return `${nodes.get(from)} ${arrow} ${nodes.get(to)}`;
    }),
  ];
}
