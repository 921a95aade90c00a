// Lays text out by the columns that it takes on a terminal, where a CJK character or an emoji takes two.
import type measureText from 'fast-string-truncated-width';
import { oneLine } from '../formats/text.js';
import { printable, withoutStyles } from './output.js';

const NOT_ASCII = /[^ -~]/;

/** Lines up cells in columns, two spaces apart. */
export function formatTable(rows: readonly (readonly string[])[], indent = ''): string {
  // Nothing stands after the last column, so its width does not matter.
  const last = rows.reduce((most, row) => Math.max(most, row.length), 0) - 1;
  const sizes = rows.map((row) => row.slice(0, last).map(measureCell));
  const widths: number[] = [];
  for (const row of sizes)
    for (const [column, size] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, size);
  const lines = rows.map((row, index) =>
    row.map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - (sizes[index]?.[column] ?? 0))),
  );
  return lines.map((cells) => `${indent}${cells.join('  ')}`.trimEnd()).join('\n');
}

/** Cuts unstyled text to at most `width` columns. */
export function fitWidth(text: string, width: number, ellipsis = '…'): string {
  const shown = printable(text);
  if (width === Number.POSITIVE_INFINITY) return shown;
  const { index, truncated } = measure(shown, { limit: width, ellipsis });
  return truncated ? shown.slice(0, index).replace(/[\ud800-\udbff]$/, '') + ellipsis : shown;
}

/** The text on one line, cut to `width` columns. */
export function shorten(text: string, width: number): string {
  return fitWidth(oneLine(text), width);
}

function measureCell(cell: string): number {
  const text = withoutStyles(cell);
  return NOT_ASCII.test(text) ? measure(printable(text)).width : text.length;
}

// Loaded on first use: its Unicode patterns are slow to compile, and most tables need none.
const measure: typeof measureText = (...given) => require('fast-string-truncated-width').default(...given);
