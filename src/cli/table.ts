// Lays text out by the columns that it takes on a terminal, where a CJK character or an emoji takes two.
import measure from 'fast-string-truncated-width';
import { oneLine } from '../formats/text.js';
import { printable, withoutStyles } from './output.js';

/** Lines up cells in columns, two spaces apart. */
export function formatTable(rows: readonly (readonly string[])[], indent = ''): string {
  const sizes = rows.map((row) => row.map((cell) => measure(printable(withoutStyles(cell))).width));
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
  const { index, truncated } = measure(shown, { limit: width, ellipsis });
  return truncated ? shown.slice(0, index).replace(/[\ud800-\udbff]$/, '') + ellipsis : shown;
}

/** The text on one line, cut to `width` columns. */
export function shorten(text: string, width: number): string {
  return fitWidth(oneLine(text), width);
}
