// Each checkbox of a Markdown file is a task, and one that is nested in another is its child.
import { shortHash } from '../../base/hash.js';
import { readOutline } from '../../formats/markdown.js';
import type { Project } from '../../project/project.js';
import { readSource, type Task } from '../task.js';

const CHECKBOX = /^(\s*(?:[-*+]|\d+[.)])\s+)\[([ xX])\]\s+(\S.*)/;
const SPEC_KIT_ID = /^(T\d{3,})\s+(?:\[(?:P|US\d+)\]\s+)*/;

export function readChecklist(project: Project, path: string): Task[] {
  const { lines, blocks, headings } = readOutline(readSource(project, path));
  const items = blocks.filter(({ kind, start }) => kind === 'item' && CHECKBOX.test(lines[start] ?? ''));
  const owners = new Array<number>(lines.length);
  for (const { start, end } of items) owners.fill(start, start, end);
  const above: { key: string; end: number }[] = [];
  const counts = new Map<string, number>();
  return items.map(({ start, end }) => {
    while ((above.at(-1)?.end ?? Infinity) <= start) above.pop();
    const parent = above.at(-1)?.key;
    const [, lead = '', mark, words = ''] = CHECKBOX.exec(lines[start] ?? '') ?? [];
    const title = words.replace(SPEC_KIT_ID, '').trim();
    // Without an id, an item is known by its words, so that it may move.
    const name = SPEC_KIT_ID.exec(words)?.[1] ?? shortHash(`${parent ?? ''}\n${title}`);
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    const key = count === 1 ? name : `${name}-${count}`;
    above.push({ key, end });
    const indent = new RegExp(`^\\s{0,${lead.length}}`);
    const rest = lines.slice(start + 1, end).filter((_, offset) => owners[start + 1 + offset] === start);
    const section = headings.findLast((heading) => heading.level > 1 && heading.start < start)?.text;
    return {
      key,
      title,
      body: [title, ...rest.map((line) => line.replace(indent, ''))].join('\n'),
      status: mark === ' ' ? 'open' : 'done',
      kind: /^bugs?$/i.test(section ?? '') ? 'bug' : undefined,
      labels: [],
      parent,
      dependsOn: [],
    };
  });
}
