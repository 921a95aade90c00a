import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { TiebreakError } from '../base/errors.js';
import { nestingError } from './nesting.js';
import { detectLineEnd, lineAt, refuseConflictMarkers } from './text.js';

/** What the program that reads a file allows beyond JSON. */
export interface Dialect {
  readonly comments?: boolean;
  readonly trailingCommas?: boolean;
}

/** The value of a text. Undefined when it holds only white space and comments. */
export function parseJsonc(text: string, path: string, dialect: Dialect): unknown {
  const root = parseNodes(text, path, dialect);
  return root && getNodeValue(root);
}

/**
 * Puts `value` at `keys`, making the objects on the way. Where a list is there already, `value` is a list of items to
 * add to it. Every character that was there stays, which the parser's own `modify` does not promise.
 */
export function addToJsonc(text: string, path: string, keys: readonly string[], value: unknown): string {
  const lineEnd = detectLineEnd(text);
  let node = parseNodes(text, path, { comments: true, trailingCommas: true });
  if (!node) {
    const gap = /[^\r\n]$/.test(text) ? lineEnd : '';
    return text + gap + `${JSON.stringify(nest(keys, value), null, 2)}\n`.replaceAll('\n', lineEnd);
  }
  const refuse = ({ offset }: Node, depth: number, kind: string): never => {
    throw new TiebreakError(`${keys.slice(0, depth).join('.') || 'the top level'} is not ${kind}`, {
      path,
      line: lineAt(text, offset),
      remedy: `Make it ${kind}, then try again.`,
    });
  };
  for (const [depth, key] of keys.entries()) {
    if (node.type !== 'object') refuse(node, depth, 'an object');
    // Of two equal keys the last counts, as in JSON.parse.
    const member: Node | undefined = node.children?.findLast(({ children }) => children?.[0]?.value === key);
    if (!member?.children?.[1])
      return append(text, node, `${JSON.stringify(key)}: `, nest(keys.slice(depth + 1), value));
    node = member.children[1];
  }
  if (node.type !== 'array' || !Array.isArray(value)) return refuse(node, keys.length, 'a list');
  const [first, ...rest] = value;
  const edited = append(text, node, '', first);
  return rest.length > 0 ? addToJsonc(edited, path, keys, rest) : edited;
}

export function nest(keys: readonly string[], value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}

function parseNodes(text: string, path: string, { comments, trailingCommas }: Dialect): Node | undefined {
  const errors: ParseError[] = [];
  const options = { disallowComments: !comments, allowTrailingComma: trailingCommas, allowEmptyContent: true };
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, options);
  } catch (error) {
    throw error instanceof RangeError ? nestingError({ path }) : error;
  }
  if (!errors[0]) return root;
  refuseConflictMarkers(text, path);
  const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
  const banned = [...(comments ? [] : ['comments']), ...(trailingCommas ? [] : ['trailing commas'])].join(' or ');
  throw new TiebreakError(`not valid JSON: ${cause.toLowerCase()}`, {
    path,
    line: lineAt(text, errors[0].offset),
    remedy: `Correct the syntax${banned && `; this file allows no ${banned}`}.`,
  });
}

/** Adds a last child, laid out like its neighbours, below any comment on the one before it. */
function append(text: string, parent: Node, label: string, value: unknown): string {
  const last = parent.children?.at(-1);
  const lastEnd = last ? last.offset + last.length : parent.offset + 1;
  const tail = text.slice(lastEnd, parent.offset + parent.length - 1);
  const hasComma = tail.replace(/\/\*[\s\S]*?\*\/|\/\/[^\r\n]*/g, '').includes(',');
  const closingBreak = /(?:\r\n|\r|\n)[ \t]*$/.exec(tail)?.[0];
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = detectLineEnd(text) + indentAt(text, parent.offset);
  const opensUp = !last && closingBreak === undefined;
  const isOnOwnLine = last && /[\r\n]/.test(text.slice(parent.offset, last.offset));
  const lead = isOnOwnLine ? detectLineEnd(text) + indentAt(text, last.offset) : outer + unit;
  const child =
    opensUp || closingBreak
      ? lead + label + JSON.stringify(value, null, unit).replaceAll('\n', lead)
      : ` ${label}${JSON.stringify(value)}`;
  const at = lastEnd + (closingBreak ? tail.length - closingBreak.length : tail.trimEnd().length);
  const before = text.slice(0, lastEnd) + (last && !hasComma ? ',' : '') + text.slice(lastEnd, at);
  return before + child + (hasComma ? ',' : '') + (opensUp ? outer : '') + text.slice(at);
}

function indentAt(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(start))?.[0] ?? '';
}
