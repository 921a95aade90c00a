import { join, sep } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { sha256 } from '../../base/hash.js';
import { LIMITS } from '../../base/limits.js';
import { parseTime, type Ref, toSnapshot } from '../../decisions/index.js';
import { findFrontmatter } from '../../formats/frontmatter.js';
import { readOutline } from '../../formats/markdown.js';
import { closesFence, fenceOpenedBy } from '../../formats/markdown-lines.js';
import { decodeText } from '../../formats/utf8.js';
import { parseYaml } from '../../formats/yaml.js';
import { fs } from '../../platform/fs.js';
import {
  asMap,
  citeSection,
  optionalText,
  otherSections,
  readTime,
  requiredText,
  sectionTexts,
  textList,
  type Values,
} from './fields.js';
import { filesUnder, readLogBytes, readLogText } from './files.js';
import { emptyReading, type ForeignLog, type ForeignRecord, orSkip, type Reading, type Skipped } from './record.js';

const ID = /DEC-\d{8}-\d{6}(?:-\d{2,})?/g;
const SECTIONS = ['Decision', 'Rationale', 'Consequences', 'Agent action'];

/** The labels of the current form, with the keys that the two YAML forms use for them. */
const KEYS = new Map([
  ['ID', 'id'],
  ['Decided at', 'decided_at'],
  ['Scope', 'scope'],
  ['Tags', 'tags'],
  ['Supersedes', 'supersedes'],
  ['Related', 'related'],
  ['References', 'refs'],
  ['Reference SHA256', 'ref_hashes'],
  ['Source', 'source'],
  ['Integrity SHA256', 'integrity_sha256'],
]);
const SINGLE = new Set(['id', 'decided_at', 'scope', 'integrity_sha256']);

interface HistoryBlock {
  /** Exactly the text that its hash covers. */
  readonly text: string;
  readonly line: number;
  /** `file` is the oldest form, one record with frontmatter. An `open` block lacks its end marker. */
  readonly kind: 'marked' | 'open' | 'file';
}

const MARKER = /^<!-- decision:(start|end) -->\s*$/;

/** Reads every block of `.knowledges/decisions/`, and checks each against its hash. */
export function readDecisionHistory(log: ForeignLog): Reading {
  const reading = emptyReading();
  const files = log.file ? [log.file] : filesUnder(log, log.folder, /^(?!readme\.).*\.md$/i);
  for (const file of files.filter((path) => !path.startsWith(join(log.folder, 'ref', sep)))) {
    const path = log.name(file);
    const { blocks = [], stray } = orSkip(reading.skipped, { path }, () => parseBlocks(readLogText(log, file))) ?? {};
    if (stray) {
      const remedy = 'If it is a record, restore its start marker.';
      reading.skipped.push({ path, line: stray, message: 'this text is outside any decision block', remedy });
    }
    for (const block of blocks) {
      orSkip(reading.skipped, readClaims(block, path), () =>
        reading.records.push(readBlock(log, path, block, reading)),
      );
    }
  }
  return withoutBackdating(reading);
}

/** What can be told of a block without trusting it. */
function readClaims({ text, line }: HistoryBlock, path: string): Omit<Skipped, 'message'> {
  const idsAfter = (label: RegExp): string[] => label.exec(text)?.[0].match(ID) ?? [];
  return { path, line, id: idsAfter(/^(?:- )?id:.*/im)[0], supersedes: idsAfter(/^(?:- )?supersedes:.*/im) };
}

function readBlock(log: ForeignLog, path: string, block: HistoryBlock, { warnings }: Reading): ForeignRecord {
  if (block.kind === 'open') throw new TiebreakError('the block has no end marker');
  const { values, isYaml } = readMetadata(block, path);
  const hash = optionalText(values, 'integrity_sha256');
  if (hash) checkIntegrity(block, hash, isYaml);
  else if (!isYaml) throw new TiebreakError('the integrity hash is missing', { remedy: 'Restore it from git.' });
  requiredText(values, 'decided_at');
  const [id, timestamp] = [requiredText(values, 'id'), readTime(values, 'decided_at')];
  checkId(id, timestamp);

  const outline = readOutline(renderMarkdown(block));
  const level = block.kind === 'file' ? 1 : 2;
  const title = outline.headings.find((heading) => heading.level === level)?.text || requiredText(values, 'title');
  const section = (name: string): string => sectionTexts(outline, level + 1, name).join('\n\n');
  const [rule, second] = sectionTexts(outline, level + 1, 'Decision');
  if (!rule || second !== undefined) throw new TiebreakError('there must be exactly one Decision section, with text');
  const action = section('Agent action');
  const references = readReferences(log, values, isYaml);
  const place = { path, line: block.line };
  if (!hash) {
    const remedy = `Read it, then run \`tiebreak decisions confirm ${id}\`.`;
    warnings.push({ ...place, message: `${id} has no integrity hash, so it arrives as proposed`, remedy });
  }
  return {
    id,
    place,
    status: hash ? 'active' : 'proposed',
    supersedes: textList(values, 'supersedes'),
    related: textList(values, 'related'),
    snapshots: new Map(references.map(({ ref, text }) => [ref.path, text])),
    fields: {
      timestamp,
      title,
      rule,
      labels: textList(values, 'tags'),
      scope: optionalText(values, 'scope') ?? 'project',
      rationale: section('Rationale'),
      consequences: [section('Consequences'), action && `Agent action: ${action}`].join('\n\n').trim() || undefined,
      evidence: citeSection('decision-history', path, [title, 'Decision'], rule),
      refs: references.length > 0 ? references.map(({ ref }) => ref) : undefined,
      imported: {
        sources: textList(values, 'source'),
        integrity_sha256: hash,
        sections: otherSections(outline, level + 1, SECTIONS),
      },
    },
  };
}

function checkId(id: string, timestamp: string): void {
  if (id.match(ID)?.[0] !== id) throw new TiebreakError(`the id ${id} is not of the form DEC-YYYYMMDD-HHMMSS`);
  if (id.replace(/\D/g, '').slice(0, 14) !== timestamp.replace(/\D/g, '').slice(0, 14)) {
    throw new TiebreakError(`the id does not agree with the time ${timestamp}`);
  }
}

function withoutBackdating(reading: Reading): Reading {
  const times = new Map(reading.records.map(({ id, fields }) => [id, parseTime(fields.timestamp ?? '')]));
  const records = reading.records.filter(({ id, place, supersedes = [] }) => {
    const newer = supersedes.find((other) => (times.get(other) ?? 0) > (times.get(id) ?? 0));
    if (newer) reading.skipped.push({ ...place, id, message: `it supersedes ${newer}, which is newer` });
    return !newer;
  });
  return { ...reading, records };
}

/** Checks a record's reference files, and gives a snapshot of each. The YAML forms have no hashes for them. */
function readReferences(log: ForeignLog, values: Values, isYaml: boolean): { ref: Ref; text: string }[] {
  const hashes = new Map(
    textList(values, 'ref_hashes').map((item) => {
      const split = item.lastIndexOf('=');
      return [item.slice(0, split), item.slice(split + 1).toLowerCase()];
    }),
  );
  return textList(values, 'refs').map((path) => {
    const fault = (cause: string): TiebreakError => new TiebreakError(`the reference ${path} ${cause}`);
    if (!/^ref\/[^\\\p{Cc}]+\.md$/iu.test(path) || path.split('/').includes('..')) {
      throw fault('is not a Markdown file under ref/');
    }
    const file = join(log.folder, path);
    if (!fs.existsSync(file)) throw fault('is missing');
    const bytes = readLogBytes(log, file, { within: join(log.folder, 'ref'), maxBytes: LIMITS.referenceBytes });
    const source = log.name(file);
    const text = decodeText(bytes, source).replaceAll('\r\n', '\n');
    const stated = hashes.get(path);
    if (stated === undefined && !isYaml) throw fault('has no hash');
    // A checkout may have converted its line ends, either way.
    const forms = [bytes, text, text.replaceAll('\n', '\r\n')];
    if (stated !== undefined && !forms.some((form) => sha256(form) === stated)) throw fault('does not match its hash');
    return { ref: { ...toSnapshot({ path, text }), source }, text };
  });
}

/** A block's metadata under one set of keys, whichever of the three forms it has. */
function readMetadata({ text, line, kind }: HistoryBlock, path: string): { values: Values; isYaml: boolean } {
  const fromYaml = (yaml: string, offset: number): { values: Values; isYaml: boolean } => ({
    values: asMap(parseYaml(yaml, { path, firstLine: line + offset, scalars: 'strings' }), 'the metadata'),
    isYaml: true,
  });
  const front = kind === 'file' ? findFrontmatter(text) : undefined;
  if (front) return fromYaml(front.yaml, front.open + 1);
  const head = (text.split(/^(?:### |<!-- decision:end)/m, 1)[0] ?? '').split('\n');
  const fence = head.findIndex((row) => /^```ya?ml\s*$/.test(row));
  if (fence === -1) return { values: fromBullets(head), isYaml: false };
  const end = head.findIndex((row, index) => index > fence && row.trim() === '```');
  return fromYaml(head.slice(fence + 1, end).join('\n'), fence + 1);
}

function fromBullets(rows: readonly string[]): Values {
  const typed = new Map<string, string>();
  let key: string | undefined;
  for (const row of rows) {
    if (key && /^\s+- /.test(row)) typed.set(key, `${typed.get(key)},${row.replace(/^\s+- /, '')}`);
    if (!row.startsWith('- ')) continue;
    const [, label = row.slice(2), value = ''] = /^- ([^:]*):(.*)$/s.exec(row) ?? [];
    key = KEYS.get(label);
    if (!key) throw new TiebreakError(`the metadata line "${label}" is unknown`);
    if (typed.has(key)) throw new TiebreakError(`the metadata line "${label}" is repeated`);
    typed.set(key, value);
  }
  return Object.fromEntries([...typed].map(([name, value]) => [name, SINGLE.has(name) ? bare(value) : items(value)]));
}

/** Split on the commas outside backticks. */
function items(value: string): string[] {
  if (value.trim().toLowerCase() === 'none') return [];
  return (value.match(/(?:`[^`]*`|[^,])+/g) ?? []).map(bare);
}

function bare(value: string): string {
  return value.trim().replace(/^`(.*)`$/s, '$1');
}

/** Cuts a file at its markers. `stray` is the first line of text that belongs to no block. */
function parseBlocks(text: string): { blocks: HistoryBlock[]; stray?: number } {
  if (findFrontmatter(text)) return { blocks: [{ text, line: 1, kind: 'file' }] };
  const lines = text.split(/(?<=\n)/);
  const shown = fencedMarkers(lines);
  const blocks: HistoryBlock[] = [];
  let start: number | undefined;
  let stray: number | undefined;
  const close = (end: number, kind: HistoryBlock['kind']): void => {
    if (start !== undefined) blocks.push({ text: lines.slice(start, end).join(''), line: start + 1, kind });
    start = undefined;
  };
  for (const [index, line] of lines.entries()) {
    const marker = shown.has(index) ? undefined : MARKER.exec(line)?.[1];
    if (marker === 'start') {
      close(index, 'open');
      start = index;
    } else if (start === undefined && line.trim() !== '') stray ??= index + 1;
    else if (marker === 'end') close(index + 1, 'marked');
  }
  close(lines.length, 'open');
  return { blocks, stray };
}

/** The lines at which a code fence only shows a marker. A fence that is left open hides none. */
function fencedMarkers(lines: readonly string[]): Set<number> {
  const shown = new Set<number>();
  let open: { readonly fence: string; readonly markers: number[] } | undefined;
  for (const [index, line] of lines.entries()) {
    if (!open) {
      const fence = fenceOpenedBy(line);
      if (fence) open = { fence, markers: [] };
    } else if (closesFence(line, open.fence)) {
      for (const marker of open.markers) shown.add(marker);
      open = undefined;
    } else if (MARKER.test(line) && open.markers.push(index) === 2) {
      // An end and then a start: the fence has run on into the next record.
      const [first, second] = open.markers.map((at) => MARKER.exec(lines[at] ?? '')?.[1]);
      if (first === 'end' && second === 'start') open = undefined;
    }
  }
  return shown;
}

/** A block's Markdown, without the markers around it. */
function renderMarkdown({ text, kind }: HistoryBlock): string {
  return kind === 'marked' ? text.replace(/^.*/, '').replace(/<!-- decision:end -->\s*$/, '') : text;
}

/** The hash is of the block with its first hash line blanked. */
function checkIntegrity({ text }: HistoryBlock, stated: string, isYaml: boolean): void {
  const blanked = isYaml
    ? text.replace(/^integrity_sha256:.*$/m, 'integrity_sha256: ""')
    : text.replace(/^- Integrity SHA256:.*$/m, '- Integrity SHA256: ``');
  // Editors add and strip the line end that closes a file.
  const other = blanked.endsWith('\n') ? blanked.slice(0, -1) : `${blanked}\n`;
  if ([blanked, other].some((form) => sha256(form) === stated.toLowerCase())) return;
  throw new TiebreakError('the integrity hash does not match, so the record was edited after it was written', {
    remedy: 'Restore it from git.',
  });
}
