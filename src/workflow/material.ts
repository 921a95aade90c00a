import { findFrontmatter } from '../formats/frontmatter.js';
import { splitLines } from '../formats/text.js';
import type { Issue } from '../issues/index.js';
import { intactBlocks } from '../issues/index.js';

/**
 * What a model is shown: the issue's body and some titled lists. It sees no frontmatter, and of our generated blocks
 * only those named in `keep`, so that it never judges an earlier verdict.
 */
export function materialOf(
  issue: Issue,
  lists: Readonly<Record<string, readonly string[]>>,
  keep: readonly string[] = [],
): string {
  const lines = splitLines(issue.text);
  for (const { name, start, end } of intactBlocks(lines)) if (!keep.includes(name)) lines.fill('', start, end);
  const body = lines.slice((findFrontmatter(issue.text)?.close ?? -1) + 1).join('\n');
  return [
    `# Issue ${issue.id}: ${issue.title}`,
    body.replace(/\n{3,}/g, '\n\n').trim(),
    ...Object.entries(lists)
      .filter(([, items]) => items.length > 0)
      .map(([title, items]) => [`# ${title}`, ...items].join('\n')),
  ].join('\n\n');
}
