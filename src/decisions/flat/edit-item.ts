import { isScalar, isSeq, type Pair, type YAMLMap } from 'yaml';
import { changedKeys, sameData } from '../compare.js';
import { commentsIn, insertLines, lineStart, nextLine, nodeEnd, nodeStart, type Splice } from './source.js';
import { flowPair, itemLines, pairLines } from './write-yaml.js';

/** The splices that turn a map that reads as `before` into one that reads as `after`. Every comment stays. */
export function mapSplices(source: string, map: YAMLMap, before: object, after: object): Splice[] {
  const style = map.flow ? flowStyle(source, map) : blockStyle(source, map);
  const old = new Map(Object.entries(before));
  const now = new Map(Object.entries(after));
  const splices: Splice[] = [];
  const added: [string, unknown][] = [];
  for (const key of changedKeys(before, after)) {
    const pairs = map.items.filter((pair) => isScalar(pair.key) && pair.key.value === key);
    // Of repeated keys, the last counts.
    const last = pairs.at(-1);
    if (now.get(key) === undefined) splices.push(...pairs.flatMap(style.remove));
    else if (last) splices.push(style.change(last, key, old.get(key), now.get(key)));
    else added.push([key, now.get(key)]);
  }
  return added.length > 0 ? [...splices, style.add(added)] : splices;
}

interface Style {
  add(members: readonly [string, unknown][]): Splice;
  change(pair: Pair, key: string, old: unknown, value: unknown): Splice;
  remove(pair: Pair): Splice[];
}

function blockStyle(source: string, map: YAMLMap): Style {
  const column = (node: unknown): number => nodeStart(node) - lineStart(source, nodeStart(node));
  const indent = column(map);
  const below = (node: unknown): number => nextLine(source, nodeEnd(node));
  const rewrite = (pair: Pair, lines: readonly string[]): Splice => {
    const start = lineStart(source, nodeStart(pair));
    const end = below(pair);
    const comments = commentsIn(source).filter(({ offset }) => offset >= start && offset < end);
    const all = [...lines, ...comments.map(({ text }) => text)];
    const [beside] = comments;
    if (beside && lines.length > 0 && beside.offset < nextLine(source, start + 1)) {
      all[0] += source.slice(source.slice(0, beside.offset).trimEnd().length, beside.offset) + beside.text;
      all.splice(lines.length, 1);
    }
    // The first key shares its line with the item's dash.
    const lead = source.slice(start, start + indent);
    const text = all.map((line, index) => `${index === 0 ? lead : ' '.repeat(indent)}${line}\n`).join('');
    return { start, end, text: text || (lead.trim() && `${lead.trimEnd()}\n`) };
  };
  return {
    add(members) {
      const lines = members.flatMap(([key, value]) => pairLines(key, value));
      return insertLines(source, below(map), indent, lines);
    },
    change(pair, key, old, value) {
      const more = isSeq(pair.value) && !pair.value.flow ? appended(old, value) : undefined;
      if (more) return insertLines(source, below(pair), column(pair.value), more.flatMap(itemLines));
      return rewrite(pair, pairLines(key, value));
    },
    remove: (pair) => [rewrite(pair, [])],
  };
}

/** The items that a list has gained at its end, if that is the only change. */
function appended(old: unknown, value: unknown): unknown[] | undefined {
  if (!Array.isArray(old) || !Array.isArray(value)) return undefined;
  return sameData(old, value.slice(0, old.length)) ? value.slice(old.length) : undefined;
}

function flowStyle(source: string, map: YAMLMap): Style {
  const margin = (pair: Pair): string => ' '.repeat(nodeStart(pair) - lineStart(source, nodeStart(pair)));
  const rewrite = (pair: Pair, text: string): Splice => {
    const [start, end] = [nodeStart(pair), nodeEnd(pair)];
    const comments = commentsIn(source).filter(({ offset }) => offset >= start && offset < end);
    return { start, end, text: comments.map((comment) => ` ${comment.text}\n${margin(pair)}`).join('') + text };
  };
  return {
    add(members) {
      const end = nodeEnd(map.items.at(-1));
      return { start: end, end, text: members.map(([key, value]) => `, ${flowPair(key, value)}`).join('') };
    },
    change: (pair, key, _old, value) => rewrite(pair, flowPair(key, value)),
    remove(pair) {
      const index = map.items.indexOf(pair);
      const [from, to] = index === 0 ? [pair, map.items[1]] : [map.items[index - 1], pair];
      const gap = source.slice(nodeEnd(from), nodeStart(to)).replace(/#.*/g, (comment) => ' '.repeat(comment.length));
      const comma = nodeEnd(from) + gap.indexOf(',');
      return [rewrite(pair, ''), { start: comma, end: comma + 1, text: '' }];
    },
  };
}
