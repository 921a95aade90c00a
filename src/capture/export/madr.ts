import type { Log } from '../../decisions/index.js';
import {
  addExportStamp,
  type Entry,
  findSuccessors,
  getStatus,
  getTargets,
  LINK_KINDS,
  summarizeEntry,
} from '../../decisions/index.js';
import { readOutline } from '../../formats/markdown.js';
import { oneLine, splitLines } from '../../formats/text.js';
import { cutAtWord } from '../../formats/words/sentences.js';
import { HEADINGS, LINK_PHRASES } from '../adr/exported.js';

export function entryTitle(entry: Entry): string {
  return oneLine(entry.title ?? '') || cutAtWord(oneLine(summarizeEntry(entry)), 80) || entry.id;
}

/** One decision as a MADR 4 file. `names` gives the file name of each exported entry, by id. */
export function renderMadr(log: Log, entry: Entry, names: ReadonlyMap<string, string>): string {
  const status = getStatus(log, entry);
  const successor = findSuccessors(log, entry).flatMap(({ id }) => names.get(id) ?? [])[0];
  const front = {
    status: status === 'active' ? 'accepted' : successor ? `superseded by ${displayName(successor)}` : status,
    date: entry.timestamp?.slice(0, 10),
    tags: entry.labels,
    files: entry.files,
    'tiebreak-id': entry.id,
    'tiebreak-timestamp': entry.timestamp,
  };
  const options = (entry.options ?? []).map(({ label, title }) => ({
    label,
    text: `Option ${escaped(label)}: ${escaped(title ?? '')}`,
  }));
  const chosen = options.find(({ label }) => label === entry.selected);
  const links = LINK_KINDS.flatMap((kind) =>
    getTargets(entry, kind)
      .flatMap((id) => names.get(id) ?? [])
      .map((name) => `* ${LINK_PHRASES[kind]} [${displayName(name)}](${name.replaceAll(' ', '%20')})`),
  );
  const sections = [
    [`## ${HEADINGS.context}`, block(entry.context)],
    ['## Considered Options', options.map(({ text }) => `* ${text}`).join('\n')],
    [
      `## ${HEADINGS.decision}`,
      `${chosen ? `Chosen option: "${chosen.text}".\n\n` : ''}${block(summarizeEntry(entry))}`,
    ],
    [`### ${HEADINGS.rationale}`, block(entry.rationale)],
    [`### ${HEADINGS.consequences}`, block(entry.consequences)],
    [`## ${HEADINGS.alternatives}`, block(entry.alternatives_rejected)],
    ['## More Information', links.join('\n')],
  ];
  const yaml = Object.entries(front).flatMap(([key, value]) =>
    value?.length ? `${key}: ${key === 'date' || key === 'status' ? value : JSON.stringify(value)}\n` : [],
  );
  const body = sections.flatMap(([heading, text]) => (text ? `\n${heading}\n\n${text}\n` : []));
  return addExportStamp(`---\n${yaml.join('')}---\n\n# ${escaped(entryTitle(entry))}\n${body.join('')}`);
}

function displayName(file: string): string {
  return `ADR-${/^\d+/.exec(file)?.[0] ?? file.replace(/[^\w.-]/g, '-')}`;
}

function escaped(text: string): string {
  return oneLine(text).replace(/[\\<]|#$/g, '\\$&');
}

/** The text as it is, or as a quotation where it would add a section, swallow the next, or pass for our own lines. */
function block(written: string | null | undefined): string {
  const lines = splitLines((written ?? '').trim());
  const text = lines.join('\n');
  const { headings } = readOutline(`.\n\n${text}\n\n# End\n`);
  const isPlain = headings[0]?.start === lines.length + 3 && !/^(?:>|Chosen option:|[=-]+\s*$)/m.test(text);
  return isPlain ? text : lines.map((line) => (line ? `> ${line}` : '>')).join('\n');
}
