// Keeps a result small enough for a model's context. Whatever is cut says so.
import { LIMITS } from '../base/limits.js';
import { isRecord } from '../base/records.js';

const WHOLE = LIMITS.mcpResultCharacters;

/** In characters of JSON. A page leaves some of a result's room for the keys around it. */
export const ROOM = { warnings: WHOLE / 10, result: WHOLE * 0.9, page: WHOLE * 0.7, item: WHOLE / 4 } as const;

const CUT = '… [cut]';
// Ids, statuses and most paths stay whole.
const SHORTEST_TEXT = 80;

export function jsonLength(value: unknown): number {
  return JSON.stringify(value).length;
}

/** The longest start of a text that takes no more than `room` as JSON. It never ends within a character. */
export function takeStart(text: string, room: number): string {
  let start = text.slice(0, room);
  while (start !== '' && jsonLength(start) > room) {
    start = start.slice(0, Math.floor((start.length * room) / jsonLength(start)));
  }
  return start.length < text.length ? start.replace(/[\ud800-\udbff]$/, '') : start;
}

export function clip(text: string, room: number): string {
  return takeStart(text, room) === text ? text : takeStart(text, room - CUT.length) + CUT;
}

/** The value itself if it fits. Otherwise its longest texts and lists are cut, and `truncated` names the keys that lost some. */
export function fitJson(value: object, room: number): object {
  if (jsonLength(value) <= room) return value;
  const whole: Record<string, unknown> = JSON.parse(JSON.stringify(value));
  for (let longest = room; longest >= 1; longest = Math.floor(longest * 0.75)) {
    const kept = Object.entries(whole).map(([key, part]) => [key, shrink(part, longest)] as const);
    const truncated = kept.filter(([key, part]) => jsonLength(part) !== jsonLength(whole[key])).map(([key]) => key);
    const result = { ...Object.fromEntries(kept), truncated };
    if (jsonLength(result) <= room) return result;
  }
  // Thousands of keys, or of nested ones.
  return { start: clip(JSON.stringify(whole), room / 2), truncated: ['*'] };
}

function shrink(value: unknown, longest: number): unknown {
  if (typeof value === 'string') return clip(value, Math.max(longest, SHORTEST_TEXT));
  if (Array.isArray(value)) return value.slice(0, Math.ceil(longest / 20)).map((item) => shrink(item, longest));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, shrink(part, longest)]));
}
