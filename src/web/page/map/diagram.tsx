import './diagram.css';
import { useId, useMemo } from 'preact/hooks';
import { ARROWHEAD, EdgeShape, NodeShape } from './diagram-shapes.js';
import { type DiagramEdge, type DiagramNode, layOut, narrowestLayout } from './layout.js';
import { useViewport } from './use-viewport.js';

const NARROW = 560;

interface DiagramProps {
  /** What a screen reader calls the drawing. */
  label: string;
  nodes: DiagramNode[];
  edges: DiagramEdge[];
  selected?: string | undefined;
  /** Makes the nodes buttons. */
  onSelect?: (id: string) => void;
}

/** A laid-out, zoomable drawing of a directed graph. A change of tone alone moves nothing. */
export function Diagram({ label, nodes, edges, selected, onSelect }: DiagramProps) {
  const arrow = useId();
  const narrow = window.innerWidth < NARROW;
  const shape = JSON.stringify([
    nodes.map((node) => [node.id, node.label, node.detail]),
    edges.map((edge) => [edge.from, edge.to, edge.label]),
  ]);
  const layout = useMemo(() => (narrow ? narrowestLayout(nodes, edges) : layOut(nodes, edges, 'LR')), [shape, narrow]);
  const centre = [
    nodes.findIndex((node) => node.id === selected),
    nodes.findIndex((node) => node.tone === 'current' || node.tone === 'added' || node.tone === 'removed'),
  ].find((index) => index >= 0);
  const view = useViewport(layout, layout.boxes[centre ?? 0]);

  return (
    <div class="diagram">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling frame must be reachable by keyboard */}
      <section class="diagram-frame" ref={view.frame} aria-label={label} tabIndex={0} onPointerMove={view.drag}>
        {/* biome-ignore lint/a11y/noSvgWithoutTitle: the frame names it, and a title would cover every node's own */}
        <svg
          viewBox={`0 0 ${layout.width} ${layout.height}`}
          width={layout.width * view.scale}
          height={layout.height * view.scale}
        >
          {[...new Set(edges.map((edge) => edge.tone ?? 'plain'))].map((tone) => (
            <marker key={tone} id={`${arrow}-${tone}`} data-tone={tone} {...ARROWHEAD}>
              <path d="M0 0L8 4L0 8z" />
            </marker>
          ))}
          {edges.map((edge, index) => (
            <EdgeShape
              key={index}
              edge={edge}
              line={layout.lines[index]}
              arrow={`${arrow}-${edge.tone ?? 'plain'}`}
              lit={edge.from === selected || edge.to === selected}
            />
          ))}
          {nodes.map((node, index) => (
            <NodeShape
              key={node.id}
              node={node}
              box={layout.boxes[index]}
              selected={node.id === selected}
              onSelect={onSelect}
            />
          ))}
        </svg>
      </section>
      <div class="diagram-zoom">
        <button type="button" aria-label="Zoom out" onClick={view.zoomOut}>
          −
        </button>
        <button type="button" onClick={view.fit}>
          Fit
        </button>
        <button type="button" aria-label="Zoom in" onClick={view.zoomIn}>
          +
        </button>
      </div>
    </div>
  );
}
