import type { Box } from './curves.js';
import { type DiagramEdge, type DiagramNode, type Layout, shorten, type Tone } from './layout.js';

/** So that colour is never the only sign. */
export const SIGNS: Partial<Record<Tone, string>> = { added: '+', removed: '−', changed: '~', affected: '!' };

export const ARROWHEAD = {
  markerUnits: 'userSpaceOnUse',
  markerWidth: 8,
  markerHeight: 8,
  refX: 8,
  refY: 4,
  orient: 'auto',
};

/** The attributes that make a shape a toggle button. */
export function pressable(isPressed: boolean, onPress: () => void) {
  return {
    role: 'button' as const,
    // SVG attributes keep their letter case, so `tabIndex` would do nothing.
    tabindex: 0,
    'aria-pressed': isPressed,
    onClick: onPress,
    onKeyDown: (event: KeyboardEvent) => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      onPress();
    },
  };
}

interface NodeProps {
  node: DiagramNode;
  box: Box | undefined;
  selected: boolean;
  onSelect: ((id: string) => void) | undefined;
}

export function NodeShape({ node, box, selected, onSelect }: NodeProps) {
  if (!box) return null;
  const sign = node.tone && SIGNS[node.tone];
  const name = [node.label, node.detail, node.tone !== 'muted' && node.tone].filter(Boolean).join(', ');
  const behaviour = onSelect ? pressable(selected, () => onSelect(node.id)) : { role: 'img' as const };
  const [left, top] = [-box.width / 2, -box.height / 2];
  return (
    <g class="diagram-node" data-tone={node.tone} transform={`translate(${box.x} ${box.y})`} {...behaviour}>
      <title>{name}</title>
      <rect class="diagram-ring" x={left - 4} y={top - 4} width={box.width + 8} height={box.height + 8} rx={12} />
      <rect class="diagram-box" x={left} y={top} width={box.width} height={box.height} rx={8} />
      <text class="diagram-label" y={node.detail ? -8 : 0}>
        {shorten(node.label)}
      </text>
      {node.detail && (
        <text class="diagram-detail" y={10}>
          {shorten(node.detail)}
        </text>
      )}
      {sign && (
        <g class="diagram-sign" transform={`translate(${-left - 2} ${top + 2})`}>
          <circle r={8} />
          <text>{sign}</text>
        </g>
      )}
    </g>
  );
}

interface EdgeProps {
  edge: DiagramEdge;
  line: Layout['lines'][number];
  arrow: string;
  lit: boolean;
}

export function EdgeShape({ edge, line, arrow, lit }: EdgeProps) {
  if (!line) return null;
  return (
    <g class={lit ? 'diagram-edge lit' : 'diagram-edge'} data-tone={edge.tone}>
      <path d={line.path} marker-end={`url(#${arrow})`} />
      {edge.label && (
        <text x={line.label.x} y={line.label.y}>
          {shorten(edge.label)}
        </text>
      )}
    </g>
  );
}
