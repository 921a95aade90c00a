import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Box } from './curves.js';

/** Below this, fitting would make the text unreadable, so the drawing scrolls instead. */
const SMALLEST_FIT = 0.68;
const LARGEST_FIT = 1.1;
const BORDERS = 4;
const ZOOM_STEP = 1.25;

const clamp = (value: number, least: number, most: number) => Math.min(most, Math.max(least, value));

/** Zoom and panning for a drawing in a scrolling frame. Keys, wheel and touch are the browser's own scrolling. */
export function useViewport(drawing: { width: number; height: number }, centre: Box | undefined) {
  const frame = useRef<HTMLElement>(null);
  const [room, setRoom] = useState({ width: 0, height: 0 });
  const [zoom, setZoom] = useState<number>();
  const whole = Math.min(room.width / Math.max(drawing.width, 1), room.height / Math.max(drawing.height, 1));
  const scale = zoom ?? clamp(whole, SMALLEST_FIT, LARGEST_FIT);

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    const measure = () => {
      const { maxHeight, paddingBottom } = getComputedStyle(element);
      const height = Number.parseFloat(maxHeight) - Number.parseFloat(paddingBottom) || window.innerHeight;
      setRoom({ width: element.offsetWidth - BORDERS, height: height - BORDERS });
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element || !centre) return;
    element.scrollTo(centre.x * scale - element.clientWidth / 2, centre.y * scale - element.clientHeight / 2);
  }, [centre?.x, centre?.y, scale]);

  return {
    frame,
    scale,
    zoomIn: () => setZoom(Math.min(2, scale * ZOOM_STEP)),
    zoomOut: () => setZoom(Math.max(0.1, scale / ZOOM_STEP)),
    fit: () => setZoom(whole < SMALLEST_FIT ? whole : undefined),
    drag: (event: PointerEvent) => {
      if (event.pointerType === 'mouse' && event.buttons === 1) {
        frame.current?.scrollBy(-event.movementX, -event.movementY);
      }
    },
  };
}
