import { posix } from 'node:path';
import type { AdrDocument } from './document.js';
import type { Adr, Reference } from './references.js';

/** The sections of an exported record that hold a field word for word. */
export const HEADINGS = {
  context: 'Context and Problem Statement',
  decision: 'Decision Outcome',
  rationale: 'Rationale',
  consequences: 'Consequences',
  alternatives: 'Rejected Alternatives',
} as const;

export const LINK_PHRASES = {
  supersedes: 'Supersedes',
  refines: 'Refines',
  relates_to: 'Relates to',
  conflicts_with: 'Conflicts with',
} as const;

/** The id of the entry that a record was exported from. */
export function exportedId(text: string): string | undefined {
  const written = /^---\r?\n(?:.+\r?\n)*?tiebreak-id: (.+)/.exec(text)?.[1];
  return written === undefined ? undefined : (strings(written)[0] ?? written.trim());
}

/** Reads a record that `decisions export` wrote, with nothing cut or guessed. */
export function readExported(
  path: string,
  { lines, sections, bodyStart }: AdrDocument,
  fields: ReadonlyMap<string, string>,
  day: string | undefined,
): Omit<Adr, 'source' | 'key' | 'span'> {
  const hashed = sections.filter(({ start }) => lines[start]?.startsWith('#'));
  const read = (title: string): string => {
    const index = hashed.findIndex((section, at) => at > 0 && section.title === title);
    return index < 0
      ? ''
      : lines
          .slice(hashed[index]?.body, hashed[index + 1]?.start)
          .join('\n')
          .trim();
  };
  const front = (key: string): string[] =>
    strings(lines.slice(0, bodyStart).find((line) => line.startsWith(`${key}:`)) ?? '');
  const options = [...read('Considered Options').matchAll(/^[*-] Option (.+?): (.*)/gm)].map(
    ([, label = '', title = '']) => ({ label, title: unescaped(title) }),
  );
  const [marker = '', selected] = /^Chosen option: "Option (.+?): .*\n*/.exec(read(HEADINGS.decision)) ?? [];
  const links = read('More Information');
  const references = Object.entries(LINK_PHRASES).flatMap(([kind, phrase]) =>
    [...links.matchAll(new RegExp(`^[*-] ${phrase} \\[.*\\]\\((.+)\\)`, 'gm'))].map(([, file = '']) => ({
      kind: kind as Reference['kind'],
      path: posix.join(posix.dirname(path), decodeURI(file.replace(/%(?!20)/g, '%25'))),
    })),
  );
  const [instant] = front('tiebreak-timestamp');
  return {
    title: unescaped(lines[hashed[0]?.start ?? -1]?.slice(2) ?? ''),
    decision: unquoted(read(HEADINGS.decision).slice(marker.length)),
    rationale: unquoted(read(HEADINGS.rationale)),
    context: unquoted(read(HEADINGS.context)),
    consequences: unquoted(read(HEADINGS.consequences)),
    alternatives: unquoted(read(HEADINGS.alternatives)),
    options,
    selected,
    timestamp:
      day && instant?.startsWith(fields.get('date') ?? '') && !Number.isNaN(Date.parse(instant)) ? instant : day,
    files: front('files'),
    labels: front('tags'),
    references,
  };
}

function strings(line: string): string[] {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string
  return (line.match(/"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[\da-f]{4})*"/g) ?? []).map((json) =>
    String(JSON.parse(json)),
  );
}

function unquoted(text: string): string {
  return text.split('\n').every((line) => line.startsWith('>')) ? text.replace(/^> ?/gm, '') : text;
}

function unescaped(text: string): string {
  return text.replace(/\\([\\<#])/g, '$1');
}
