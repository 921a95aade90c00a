import { proseLines, sectionLines } from '../formats/markdown-lines.js';
import { listField } from './fields.js';
import type { Fields } from './issue.js';

const LINK_SECTION = /##\s+block/i;
const ID = /\b(?!P\d-)[a-z]+-\d+\b/gi;
const ID_BULLET = /^[-*+] +[*[`]{0,3}(?:P\d-)?([a-z]+-\d+)\b/i;

/** The ids under a key, as a list or separated by commas. */
export function linkedIds(fields: Fields, key: string): string[] {
  return fields[key] ? [...new Set(listField(fields, key).flatMap(idsIn))] : [];
}

/** Where a key names no id, the bullets under `## Blocked By` or `## Blocks` are read. */
export function blockingLinks(fields: Fields, text: string): { blockedBy: string[]; blocks: string[] } {
  const prose = LINK_SECTION.test(text) ? proseLines(text) : undefined;
  const idsOf = (key: string, section: string): string[] => {
    const listed = linkedIds(fields, key);
    if (listed.length > 0 || !prose) return listed;
    return [
      ...new Set(
        sectionLines(prose, section).flatMap((line) => ID_BULLET.exec(withPlainIds(line))?.[1]?.toUpperCase() ?? []),
      ),
    ];
  };
  return { blockedBy: idsOf('blocked_by', 'blocked by'), blocks: idsOf('blocks', 'blocks') };
}

/** What holds no id is kept as it is, to be resolved as a bare number or reported. */
function idsIn(item: string): string[] {
  if (/^(?:none|n\/a|-)$/i.test(item)) return [];
  const ids = withPlainIds(item)
    .match(ID)
    ?.map((id) => id.toUpperCase());
  return ids ? ids.slice(0, item.endsWith('.md') ? 1 : undefined) : [item];
}

/** Word processors turn the hyphen of `BUG-1` into a dash. */
function withPlainIds(text: string): string {
  return text.replace(/(?<=[A-Z])[\u2010-\u2013\u2212\uff0d](?=\d)/g, '-');
}
