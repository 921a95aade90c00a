/** `1 rule`, `2 rules`. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** At most `width` characters, the last an ellipsis if any were cut. No character is cut in half. */
export function truncated(text: string, width: number): string {
  if (text.length <= width) return text;
  const characters = [...text.slice(0, 2 * width + 1)];
  return characters.length > width ? `${characters.slice(0, width - 1).join('')}…` : text;
}

/** Ends the text as a sentence, unless it ends so already. */
export function withFullStop(text: string): string {
  return /[.?!…]$/.test(text) ? text : `${text}.`;
}

/** The first few items, and how many are left out. */
export function listFirst(items: readonly string[], most = 5): string {
  return items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');
}

/** Names the first few of many paths. */
export function somePaths(paths: readonly string[]): string {
  return listFirst(paths, 3);
}
