import { basename, extname, join } from 'node:path';
import type { Diagnostic } from '../../base/diagnostics.js';
import { TiebreakError } from '../../base/errors.js';
import { findFrontmatter } from '../../formats/frontmatter.js';
import { readOutline } from '../../formats/markdown.js';
import { splitLines } from '../../formats/text.js';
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
import { filesUnder, readLogText } from './files.js';
import { emptyReading, type ForeignLog, type ForeignRecord, orSkip, type Reading } from './record.js';

interface IndexRow {
  readonly line: number;
  readonly title: string;
  readonly rationale: string;
}

interface Index {
  readonly rows: Map<string, IndexRow>;
  readonly faults: Diagnostic[];
}

const INDEX_REMEDY = 'Regenerate the index from the records.';

const KEYS = [
  ...['id', 'title', 'status', 'tags', 'source_slug', 'source_adr'],
  ...['promoted_at', 'supersedes', 'superseded_by', 'evidence'],
];
const SECTIONS = ['Context', 'Decision', 'Alternatives', 'Consequences', 'Reconciliation'];
const STATUSES = new Map<string, ForeignRecord['status']>([
  ['proven', 'active'],
  ['candidate', 'proposed'],
  ['superseded', 'superseded'],
]);

/** Reads `decisions/AD-NNN.md`, with each rationale from `DECISIONS.md`. */
export function readCompozy(log: ForeignLog): Reading {
  if (log.file) return readAlone(log, log.file);
  const reading = emptyReading();
  for (const file of filesUnder(log, join(log.folder, 'decisions'), /^(?!readme\.).*\.md$/i)) {
    const [path, stem] = [log.name(file), basename(file, extname(file)).toUpperCase()];
    orSkip(reading.skipped, { id: stem, path }, () => {
      const record = readCompozyRecord(path, readLogText(log, file));
      if (record.id !== stem) throw new TiebreakError(`the id ${record.id} differs from the file's name`);
      reading.records.push(record);
    });
  }
  reading.warnings.push(...oneSidedLinks(reading.records));
  return withIndex(log, reading, join(log.folder, 'DECISIONS.md'));
}

/** compozy writes a supersession into both records, so a link that only one of them holds was made by hand. */
function oneSidedLinks(records: readonly ForeignRecord[]): Diagnostic[] {
  const byId = new Map(records.map((record) => [record.id, record]));
  return records.flatMap(({ id, place, supersedes = [], supersededBy = '' }) => {
    const silent = supersedes.filter((older) => byId.has(older) && byId.get(older)?.supersededBy !== id);
    if (byId.get(supersededBy)?.supersedes?.includes(id) === false) silent.push(supersededBy);
    const remedy = 'Make supersedes and superseded_by agree.';
    return silent.map((other) => ({ ...place, message: `${id} links to ${other}, which does not link back`, remedy }));
  });
}

function readAlone(log: ForeignLog, file: string): Reading {
  const reading = emptyReading();
  const path = log.name(file);
  orSkip(reading.skipped, { path }, () => {
    const text = readLogText(log, file);
    if (findFrontmatter(text)) return void reading.records.push(readCompozyRecord(path, text));
    const { faults, rows } = readIndex(path, text);
    reading.skipped.push(...faults);
    if (rows.size === 0 || faults.length > 0) return;
    throw new TiebreakError('this is an index, which holds no records', {
      remedy: 'Import the folder that holds both it and decisions/.',
    });
  });
  return reading;
}

/** The index is generated from the records, so where the two disagree the record counts. */
function withIndex(log: ForeignLog, reading: Reading, file: string): Reading {
  const { records, skipped, warnings } = reading;
  const path = log.name(file);
  const warn = (message: string, line?: number): number => warnings.push({ path, line, message, remedy: INDEX_REMEDY });
  const index = fs.existsSync(file)
    ? orSkip(warnings, { path }, () => readIndex(path, readLogText(log, file)))
    : undefined;
  warnings.push(...(index?.faults ?? []));
  if (!fs.existsSync(file) && records.some(({ status }) => status === 'active')) {
    warn('the index is missing, so the records arrive without a rationale');
  }
  const present = new Set([...records, ...skipped].map(({ id }) => id));
  for (const [id, { line }] of index?.rows ?? []) {
    if (present.has(id)) continue;
    skipped.push({ id, path, line, message: `the row has no record`, remedy: `Restore decisions/${id}.md.` });
  }
  const withRationale = (record: ForeignRecord): ForeignRecord => {
    const { id, status, fields } = record;
    const row = index?.rows.get(id);
    if (index && !row && status === 'active') warn(`${id} has no row, so it arrives without a rationale`);
    if (!row) return record;
    if (status !== 'active') warn(`${id} has a row, but its record is not proven`, row.line);
    else if (row.title !== fields.title?.replaceAll('|', '/')) warn(`${id} has another title in its record`, row.line);
    return { ...record, fields: { ...fields, rationale: row.rationale } };
  };
  return { ...reading, records: records.map(withRationale) };
}

/** Reads `DECISIONS.md`: one line of six fields for each active, proven record, in order of number. */
function readIndex(path: string, text: string): Index {
  const { rows, faults }: Index = { rows: new Map(), faults: [] };
  let highest = -1;
  for (const [index, row] of splitLines(text).entries()) {
    if (/^\s*(#|$)/.test(row)) continue;
    const line = index + 1;
    const fault = (message: string): void => void faults.push({ path, line, message, remedy: INDEX_REMEDY });
    const cells = row.split('|').map((cell) => cell.trim());
    const [typed = '', title = '', status = '', , rationale = ''] = cells;
    const id = typed.toUpperCase();
    if (cells.length !== 6 || !/^AD-\d{3,}$/.test(id)) fault('the row is not six fields that start with an id');
    else if (status.toLowerCase() !== 'proven') fault(`${id} is ${status}, but the index holds only proven records`);
    else if (rows.has(id)) fault(`${id} has a duplicate row`);
    else {
      if (Number(id.slice(3)) < highest) fault(`${id} is out of order`);
      highest = Math.max(highest, Number(id.slice(3)));
      rows.set(id, { line, title, rationale });
    }
  }
  return { rows, faults };
}

/** Reads one `AD-NNN.md`, and refuses what compozy's own rules refuse. Its rationale stands in the index. */
function readCompozyRecord(path: string, text: string): ForeignRecord {
  const values = parseFields(path, text);
  const id = requiredText(values, 'id').toUpperCase();
  if (!/^AD-\d{3,}$/.test(id)) throw new TiebreakError(`the id ${id} is not of the form AD-001`);
  const title = requiredText(values, 'title');
  const stated = requiredText(values, 'status').toLowerCase();
  const status = STATUSES.get(stated);
  if (!status) throw new TiebreakError(`status is "${stated}", not proven, candidate or superseded`);
  const proof = optionalText(values, 'evidence');
  if (stated === 'proven' && !proof) throw new TiebreakError('status is proven, but evidence is empty');
  const supersededBy = optionalText(values, 'superseded_by')?.toUpperCase();
  if ((stated === 'superseded') !== (supersededBy !== undefined)) {
    throw new TiebreakError(`status is ${stated}, but superseded_by is ${supersededBy ?? 'empty'}`);
  }
  const outline = readOutline(text);
  const section = (name: string): string | undefined => sectionTexts(outline, 2, name).join('\n\n') || undefined;
  if (sectionTexts(outline, 2, 'Reconciliation').length === 0) {
    throw new TiebreakError('the section "## Reconciliation" is missing');
  }
  const [decision, reconciliation] = [section('Decision'), section('Reconciliation')];
  const outcomes = [section('Consequences'), reconciliation && `Reconciliation: ${reconciliation}`];
  return {
    id,
    place: { path },
    status,
    supersedes: textList(values, 'supersedes').map((older) => older.toUpperCase()),
    supersededBy,
    fields: {
      timestamp: readTime(values, 'promoted_at'),
      labels: textList(values, 'tags'),
      title,
      rule: decision ?? title,
      context: section('Context'),
      alternatives_rejected: section('Alternatives'),
      consequences: outcomes.filter(Boolean).join('\n\n') || undefined,
      evidence: [
        ...citeSection('compozy', path, ['Decision'], decision ?? ''),
        ...(proof ? [{ source: 'compozy', quote: proof }] : []),
      ],
      imported: {
        source_slug: optionalText(values, 'source_slug'),
        source_adr: optionalText(values, 'source_adr'),
        sections: otherSections(outline, 2, SECTIONS),
      },
    },
  };
}

function parseFields(path: string, text: string): Values {
  const block = findFrontmatter(text);
  if (!block) throw new TiebreakError('the record has no frontmatter');
  const data = parseYaml(block.yaml, { path, firstLine: block.open + 2, scalars: 'strings' });
  const values = asMap(data, 'the frontmatter');
  const missing = KEYS.filter((key) => !(key in values));
  if (missing.length > 0) throw new TiebreakError(`the frontmatter lacks ${missing.join(', ')}`);
  return values;
}
