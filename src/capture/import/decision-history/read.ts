import { join, sep } from 'node:path';
import { TiebreakError } from '../../../base/errors.js';
import { sha256 } from '../../../base/hash.js';
import { LIMITS } from '../../../base/limits.js';
import { parseTime, type Ref, toSnapshot } from '../../../decisions/index.js';
import { readOutline } from '../../../formats/markdown.js';
import { decodeText } from '../../../formats/utf8.js';
import { fs } from '../../../platform/fs.js';
import { bytesOf, filesUnder, textOf } from '../files.js';
import { emptyReading, type ForeignLog, type ForeignRecord, orSkip, type Reading, type Skipped } from '../record.js';
import { citeSection, otherSections, sectionTexts } from '../sections.js';
import { optionalText, requiredText, textList, timeOf, type Values } from '../values.js';
import { blocksOf, checkIntegrity, type HistoryBlock, markdownOf } from './blocks.js';
import { metadataOf } from './metadata.js';

const ID = /DEC-\d{8}-\d{6}(?:-\d{2,})?/g;
const SECTIONS = ['Decision', 'Rationale', 'Consequences', 'Agent action'];

/** Reads every block of `.knowledges/decisions/`, and checks each against its hash. */
export function readDecisionHistory(log: ForeignLog): Reading {
  const reading = emptyReading();
  const files = log.file ? [log.file] : filesUnder(log, log.folder, /^(?!readme\.).*\.md$/i);
  for (const file of files.filter((path) => !path.startsWith(join(log.folder, 'ref', sep)))) {
    const path = log.name(file);
    const { blocks = [], stray } = orSkip(reading.skipped, { path }, () => blocksOf(textOf(log, file))) ?? {};
    if (stray) {
      const remedy = 'If it is a record, restore its start marker.';
      reading.skipped.push({ path, line: stray, message: 'this text is outside any decision block', remedy });
    }
    for (const block of blocks) {
      orSkip(reading.skipped, claimsOf(block, path), () => reading.records.push(readBlock(log, path, block, reading)));
    }
  }
  return withoutBackdating(reading);
}

/** What can be told of a block without trusting it. */
function claimsOf({ text, line }: HistoryBlock, path: string): Omit<Skipped, 'message'> {
  const idsAfter = (label: RegExp): string[] => label.exec(text)?.[0].match(ID) ?? [];
  return { path, line, id: idsAfter(/^(?:- )?id:.*/im)[0], supersedes: idsAfter(/^(?:- )?supersedes:.*/im) };
}

function readBlock(log: ForeignLog, path: string, block: HistoryBlock, { warnings }: Reading): ForeignRecord {
  if (block.kind === 'open') throw new TiebreakError('the block has no end marker');
  const { values, isYaml } = metadataOf(block, path);
  const hash = optionalText(values, 'integrity_sha256');
  if (hash) checkIntegrity(block, hash, isYaml);
  else if (!isYaml) throw new TiebreakError('the integrity hash is missing', { remedy: 'Restore it from git.' });
  requiredText(values, 'decided_at');
  const [id, timestamp] = [requiredText(values, 'id'), timeOf(values, 'decided_at')];
  checkId(id, timestamp);

  const outline = readOutline(markdownOf(block));
  const level = block.kind === 'file' ? 1 : 2;
  const title = outline.headings.find((heading) => heading.level === level)?.text || requiredText(values, 'title');
  const section = (name: string): string => sectionTexts(outline, level + 1, name).join('\n\n');
  const [rule, second] = sectionTexts(outline, level + 1, 'Decision');
  if (!rule || second !== undefined) throw new TiebreakError('there must be exactly one Decision section, with text');
  const action = section('Agent action');
  const references = referencesOf(log, values, isYaml);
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
function referencesOf(log: ForeignLog, values: Values, isYaml: boolean): { ref: Ref; text: string }[] {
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
    const bytes = bytesOf(log, file, { within: join(log.folder, 'ref'), maxBytes: LIMITS.referenceBytes });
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
