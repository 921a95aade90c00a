export type Direction = 'LR' | 'TB';

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** The point on the side of `box` that faces `towards`. Edges that share a side fan out along it. */
function port(box: Box, towards: Point, direction: Direction): Point {
  const fan = (distance: number, side: number) => (distance / (Math.abs(distance) + 70)) * (side / 2 - 4);
  const [dx, dy] = [towards.x - box.x, towards.y - box.y];
  return direction === 'LR'
    ? { x: box.x + (Math.sign(dx) * box.width) / 2, y: box.y + fan(dy, box.height) }
    : { x: box.x + fan(dx, box.width), y: box.y + (Math.sign(dy) * box.height) / 2 };
}

/**
 * Leaves and arrives along the flow. Dagre's own ends aim at the centres, so a steep edge would pass behind the
 * next node of the rank and seem to start there.
 */
export function curveBetween(from: Box, bends: Point[], to: Box, direction: Direction): string {
  let last = port(from, bends[0] ?? to, direction);
  let path = `M${at(last)}`;
  for (const next of [...bends, port(to, bends.at(-1) ?? from, direction)]) {
    const middle = direction === 'LR' ? { x: (last.x + next.x) / 2 } : { y: (last.y + next.y) / 2 };
    path += `C${at({ ...last, ...middle })} ${at({ ...next, ...middle })} ${at(next)}`;
    last = next;
  }
  return path;
}

/** An edge from a node to itself, on the side where dagre has left room for it. */
export function loopOn({ x, y, width, height }: Box, direction: Direction): string {
  return direction === 'LR'
    ? `M${x - 12} ${y + height / 2}c-10 28 34 28 24 0`
    : `M${x + width / 2} ${y - 9}c32 -10 32 28 0 18`;
}
