// The rules inside a file that agents load by themselves. They are written out rather than imported: Codex and opencode
// follow no `@` import, and the git-ignored ll.local.md is missing from every fresh clone and worktree.
import { TiebreakError } from '../../base/errors.js';
import { readOutline } from '../../formats/markdown.js';
import { detectLineEnd, spliceLines, splitLines } from '../../formats/text.js';
import { bulletText, type RulesEdit } from './rules-section.js';

export const AGENT_FILES = ['AGENTS.md', 'CLAUDE.md'] as const;

const BEGIN = '<!-- tiebreak:rules -->';
const END = '<!-- /tiebreak:rules -->';
const PREAMBLE = [
  '## Active Rules',
  '',
  'Follow these rules. `tiebreak decisions sync` copies them from the decisions log to here and to `ll.local.md`,',
  'so change them in the log. `tiebreak audit` checks your changes against them.',
];

/** The text with its block up to date. Undefined when it has none: the block is how a person has asked for edits. */
export function withRulesBlock(text: string, rules: readonly string[], path: string): RulesEdit | undefined {
  const span = findBlock(text, path);
  if (!span) return undefined;
  const lines = splitLines(text).slice(span.begin, span.end + 1);
  const old = lines.filter((line) => line.startsWith('- ')).map((line) => line.slice(2).trimEnd());
  const wanted = rules.map(bulletText);
  const block = blockLines(rules);
  const [had, has] = [new Set(old), new Set(wanted)];
  return {
    text: lines.join('\n') === block.join('\n') ? text : spliceLines(text, span.begin, span.end + 1, block),
    added: wanted.filter((rule) => !had.has(rule)),
    removed: old.filter((rule) => !has.has(rule)),
  };
}

/** The text with a block at its end, unless it has one. */
export function withNewRulesBlock(text: string, rules: readonly string[], path: string): string {
  if (findBlock(text, path)) return text;
  const lines = splitLines(text);
  const block = [...(lines.at(-1)?.trim() ? [''] : []), ...blockLines(rules)];
  const edited = spliceLines(text, lines.length, lines.length, block);
  if (findBlock(edited, path)) return edited;
  throw new TiebreakError('it ends inside a code fence or a comment', { path, remedy: 'Close that, then try again.' });
}

/** The line, from 0, that follows the block; without a block, the one that follows the text. */
export function rulesBlockEnd(text: string, path: string): number {
  return (findBlock(text, path)?.end ?? splitLines(text).length - 1) + 1;
}

/** How many bytes of the text an agent must read to have seen every rule. */
export function bytesToLastRule(text: string, path: string): number {
  return Buffer.byteLength(
    splitLines(text)
      .slice(0, findBlock(text, path)?.end ?? 0)
      .join(detectLineEnd(text)),
  );
}

function blockLines(rules: readonly string[]): string[] {
  const list = rules.length === 0 ? ['No rule is required yet.'] : rules.map((rule) => `- ${bulletText(rule)}`);
  return [BEGIN, '', ...PREAMBLE, '', ...list, '', END];
}

function findBlock(text: string, path: string): { begin: number; end: number } | undefined {
  if (!text.includes('tiebreak:rules')) return undefined;
  const lines = splitLines(text).map((line) => line.trimEnd());
  const isMarker = (line: string): boolean => line === BEGIN || line === END;
  // With headings in their place, the outline tells markers from examples of them in a fence.
  const { literal } = readOutline(lines.map((line) => (isMarker(line) ? '#\n' : `${line}\n`)).join(''));
  const [begin, end, extra] = lines.flatMap((line, index) => (isMarker(line) && !literal[index] ? index : []));
  if (begin === undefined) return undefined;
  if (end !== undefined && extra === undefined && lines[begin] === BEGIN && lines[end] === END) return { begin, end };
  throw new TiebreakError('the markers around the rules are not one pair', {
    path,
    line: (extra ?? begin) + 1,
    remedy: `Leave one ${BEGIN} and, below it, one ${END}.`,
  });
}
