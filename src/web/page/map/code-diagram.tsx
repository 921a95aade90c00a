import './diagram.css';
import { useId, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { CodeMap, Part, PartImport } from '../../../graph/index.js';
import { count } from '../ui/text.js';
import { layOutCode, listPackages, listTags, PADDING } from './code-layout.js';
import type { Box } from './curves.js';
import { ARROWHEAD, pressable } from './diagram-shapes.js';
import { shorten } from './layout.js';

const LINE_TONES = ['plain', 'imports', 'importer', 'cycle', 'violation'] as const;

interface Props {
  map: CodeMap;
  /** A part or a dependency. */
  selected: string;
  /** The parts that import what a switch drops. */
  affected: ReadonlySet<string>;
  onSelect: (id: string) => void;
  onOpen: (part: Part) => void;
}

/** The parts in layers. An import that a chain of others implies gets no line: it shows as a tint, when an end is in focus. */
export function CodeDiagram({ map, selected, affected, onSelect, onOpen }: Props) {
  const [arrow, frame] = [useId(), useRef<HTMLElement>(null)];
  const [room, setRoom] = useState(0);
  const [pointed, setPointed] = useState('');
  useLayoutEffect(() => {
    const measure = () => setRoom(Math.floor((frame.current?.offsetWidth ?? 0) / 40) * 40);
    const observer = new ResizeObserver(measure);
    if (frame.current) observer.observe(frame.current);
    measure();
    return () => observer.disconnect();
  }, []);
  const layout = useMemo(() => layOutCode(map, Math.max(room, 320), createMeasure()), [map, room]);
  const scale = Math.min(1, room / layout.width);
  const focus = layout.boxes.has(pointed) ? pointed : selected;
  const relations = listRelations(map, focus);
  const lines = [...layout.lines].filter(([{ from, to }, { isHidden }]) => !isHidden || from === focus || to === focus);

  return (
    <section class="code-frame" ref={frame} aria-label="Map of the code">
      {/* biome-ignore lint/a11y/noSvgWithoutTitle: the frame names it, and a title would cover every part's own */}
      <svg
        viewBox={`${layout.left} 0 ${layout.width} ${layout.height}`}
        width={layout.width * scale}
        height={layout.height * scale}
      >
        {LINE_TONES.map((tone) => (
          <marker key={tone} id={`${arrow}-${tone}`} data-tone={tone} {...ARROWHEAD} orient="auto-start-reverse">
            <path d="M1 1L8 4L1 7z" />
          </marker>
        ))}
        {lines.map(([one, { path, isReversed }]) => {
          const tone = chooseLineTone(one, focus);
          const isDim = relations.size > 0 && one.from !== focus && one.to !== focus;
          return (
            <g key={`${one.from} ${one.to}`} class={isDim ? 'diagram-edge dim' : 'diagram-edge'} data-tone={tone}>
              <path
                d={path}
                style={{ strokeWidth: Math.min(3.2, 1 + Math.log2(one.files) / 2.2) }}
                {...{ [isReversed ? 'marker-start' : 'marker-end']: `url(#${arrow}-${tone})` }}
              />
            </g>
          );
        })}
        {map.parts.map((part) => {
          const [{ id }, box] = [part, layout.boxes.get(part.id)];
          if (!box) return null;
          const tone = affected.has(id) ? 'affected' : relations.get(id);
          return (
            // biome-ignore lint/a11y/noStaticElementInteractions: `pressable` gives it the role of a button
            <g
              key={id}
              class={relations.size > 0 && !tone && id !== focus ? 'diagram-node unrelated' : 'diagram-node'}
              data-tone={tone}
              transform={`translate(${box.x} ${box.y})`}
              {...pressable(id === selected, () => onSelect(id))}
              onDblClick={() => onOpen(part)}
              onPointerEnter={({ pointerType }) => pointerType === 'mouse' && setPointed(id)}
              onPointerLeave={() => setPointed('')}
            >
              <title>{describePart(part, affected.has(id))}</title>
              <PartShape part={part} map={map} box={box} isAffected={affected.has(id)} />
            </g>
          );
        })}
      </svg>
    </section>
  );
}

function PartShape({ part, map, box, isAffected }: { part: Part; map: CodeMap; box: Box; isAffected: boolean }) {
  const [left, top] = [-box.width / 2, -box.height / 2];
  const tags = listTags(part, map);
  const packages = listPackages(part, map);
  const firstLine = top + 14;
  const startOf = (index: number) => -left - 3 - tags.slice(index).reduce((sum, { width }) => sum + width + 3, 0);
  return (
    <>
      <rect class="diagram-ring" x={left - 3} y={top - 3} width={box.width + 6} height={box.height + 6} rx={9} />
      <rect class="diagram-box" x={left} y={top} width={box.width} height={box.height} rx={6} />
      <text class="diagram-label" x={left + PADDING} y={firstLine} text-anchor="start">
        {shorten(part.name)}
      </text>
      {packages && (
        <text class="diagram-detail" x={left + PADDING} y={firstLine + 16} text-anchor="start">
          {packages}
        </text>
      )}
      {tags.map(({ tone, text, width }, index) => (
        <g key={tone} class="code-tag" data-tone={tone} transform={`translate(${startOf(index)} ${firstLine})`}>
          <rect y={-8} width={width} height={16} rx={8} />
          <text x={width / 2}>{text}</text>
        </g>
      ))}
      {isAffected && (
        <g class="diagram-sign" transform={`translate(${left} ${top + 2})`}>
          <circle r={8} />
          <text>!</text>
        </g>
      )}
    </>
  );
}

/** How each part stands to the one, or to the dependency, in focus. */
function listRelations({ imports, dependencies }: CodeMap, focus: string): Map<string, 'imports' | 'importer'> {
  const users = dependencies.find(({ id }) => id === focus)?.importers ?? [];
  return new Map<string, 'imports' | 'importer'>([
    ...users.map(({ part }) => [part, 'importer'] as const),
    ...imports.filter(({ to }) => to === focus).map(({ from }) => [from, 'importer'] as const),
    ...imports.filter(({ from }) => from === focus).map(({ to }) => [to, 'imports'] as const),
  ]);
}

function chooseLineTone({ from, to, kind, violations }: PartImport, focus: string): (typeof LINE_TONES)[number] {
  if (violations > 0) return 'violation';
  if (kind === 'cycle') return 'cycle';
  if (from === focus) return 'imports';
  return to === focus ? 'importer' : 'plain';
}

function createMeasure(): (text: string, font: string) => number {
  const pen = document.createElement('canvas').getContext('2d');
  const { fontFamily } = getComputedStyle(document.body);
  return (text, font) => {
    if (pen) pen.font = `${font} ${fontFamily}`;
    return pen?.measureText(text).width ?? text.length * 8;
  };
}

function describePart({ name, files, governed_by, violations }: Part, isAffected: boolean): string {
  return [
    name,
    count(files, 'file'),
    governed_by.length > 0 && count(governed_by.length, 'decision or rule', 'decisions and rules'),
    violations > 0 && count(violations, 'violation'),
    isAffected && 'affected',
  ]
    .filter(Boolean)
    .join(', ');
}
