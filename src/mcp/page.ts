import { field, withDefault } from '../base/input.js';
import { LIMITS } from '../base/limits.js';
import { fitJson, jsonLength, ROOM, takeStart } from './fit.js';

export const offset = withDefault(field.integer('the next_offset of the page before', { max: 1e9 }), 0);

/** The arguments of a tool that gives a list. */
export function paging(limit = 20) {
  return {
    offset,
    limit: withDefault(field.integer('the most items in a page', { min: 1, max: LIMITS.mcpPageItems }), limit),
  };
}

interface Place {
  readonly offset: number;
  readonly limit: number;
}

interface Page {
  readonly total: number;
  /** Null on the last page. */
  readonly next_offset: number | null;
  readonly items: object[];
}

/** Up to `limit` items: fewer when they are large, and at least one, so that paging always gets to the end. */
export function takePage(all: readonly object[], at: Place): Page {
  const items: object[] = [];
  let used = 0;
  for (const whole of all.slice(at.offset, at.offset + at.limit)) {
    const item = fitJson(whole, ROOM.item);
    used += jsonLength(item) + 1;
    if (used > ROOM.page && items.length > 0) break;
    items.push(item);
  }
  const end = at.offset + items.length;
  return { total: all.length, next_offset: end < all.length ? end : null, items };
}

/** The other keys give way to the page: cutting its items would make `next_offset` skip some. */
export function withPage(others: object, page: object): object {
  return { ...fitJson(others, ROOM.result - jsonLength(page)), ...page };
}

/** A page of a ranking, which has no total. One result more than the page holds shows whether another follows. */
export async function rankedPage(
  at: Place,
  rank: (limit: number) => Promise<{ readonly results: readonly object[] }>,
): Promise<object> {
  const { results, ...others } = await rank(at.offset + at.limit + 1);
  const { next_offset, items } = takePage(results, at);
  return withPage(others, { next_offset, items });
}

interface TextPage {
  readonly total_characters: number;
  readonly next_offset: number | null;
  readonly text: string;
}

export function takeTextPage(whole: string, from: number): TextPage {
  const text = takeStart(whole.slice(from), ROOM.page);
  const end = from + text.length;
  return { total_characters: whole.length, next_offset: end < whole.length ? end : null, text };
}
