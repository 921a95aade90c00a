import { isAbsolute, join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { headingText } from '../../formats/anchors.js';
import type { EntryOption, Evidence } from '../../formats/generated/entry.js';
import { passageHash } from '../../formats/passages.js';
import { parseYaml } from '../../formats/yaml.js';
import { asList, asMap, optionalText, requiredText, textList, type Values } from './fields.js';
import { filesUnder, readLogText } from './files.js';
import { emptyReading, type ForeignLog, type ForeignRecord, orSkip, type Reading, type Skipped } from './record.js';

const STATUSES = new Map<string, ForeignRecord['status']>([
  ['decided', 'active'],
  ['proposed', 'proposed'],
  ['superseded', 'superseded'],
]);

/** One file of `.decision/`, of any type. */
interface SwitchplinthRecord {
  readonly id: string;
  readonly path: string;
  readonly values: Values;
  /** The same with booleans and numbers, for what is kept whole. */
  typed(): Values;
}

/** An architecture record under our keys, not yet checked against our schema. */
export interface ForeignElement {
  readonly type: keyof typeof TYPES | 'evidence';
  readonly id: string;
  readonly path?: string;
  readonly fields: Values;
}

const TYPES = {
  entity: { folder: 'entities', keys: ['kind', 'name', 'description'] },
  relationship: { folder: 'relationships', keys: ['from', 'to', 'kind'] },
  alias: { folder: 'aliases', keys: ['entity_id', 'name'] },
  claim: { folder: 'claims', keys: ['subject', 'predicate', 'object'] },
  scenario: { folder: 'scenarios', keys: ['name'] },
} as const;

/** Reads the decisions of `.decision/`, with their options, deltas and evidence. */
export function readSwitchplinth(log: ForeignLog): Reading {
  const reading = emptyReading();
  const evidence = readEvidence(log, reading.skipped);
  for (const record of readRecords(log, 'decisions', 'decision', reading.skipped)) {
    const { id, path } = record;
    orSkip(reading.skipped, { id, path }, () => reading.records.push(toDecision(record, evidence)));
  }
  return reading;
}

function toDecision({ id, path, values, typed }: SwitchplinthRecord, known: Map<string, Evidence>): ForeignRecord {
  const cited = (holder: Values): Evidence[] =>
    textList(holder, 'evidence').map((key) => {
      const row = known.get(key);
      if (!row) throw new TiebreakError(`it cites ${key}, which is missing or unsound`);
      return row;
    });
  const title = requiredText(values, 'title');
  const listed = asList(values, 'options').map((option) => asMap(option, 'an option'));
  if (listed.length === 0) throw new TiebreakError('options is missing or empty');
  const typedOptions = asList(typed(), 'options');
  const options = listed.map(
    (option, index): EntryOption => ({
      label: requiredText(option, 'id'),
      title: optionalText(option, 'title') ?? requiredText(option, 'id'),
      rationale: optionalText(option, 'rationale'),
      evidence: cited(option).map(({ quote = '' }) => quote),
      delta: toDelta(asMap(typedOptions[index], 'an option')),
    }),
  );
  if (new Set(options.map(({ label }) => label)).size < options.length) {
    throw new TiebreakError('two options have the same id');
  }
  const selected = optionalText(values, 'selected_option');
  const chosen = options.find(({ label }) => label === selected);
  if (selected && !chosen) throw new TiebreakError(`selected_option is ${selected}, which is not among the options`);
  const rejected = options.filter((option) => chosen && option !== chosen);
  const state = optionalText(values, 'epistemic_state');
  return {
    id,
    place: { path },
    status: toStatus(optionalText(values, 'status'), state, chosen !== undefined),
    fields: {
      title,
      rule: chosen ? `${title}: ${chosen.title}` : title,
      rationale: chosen?.rationale,
      context: optionalText(values, 'context'),
      alternatives_rejected: rejected.map((option) => option.title).join('; ') || undefined,
      options,
      selected,
      evidence: [...new Set([values, ...listed].flatMap(cited))],
      imported: { epistemic_state: state },
    },
  };
}

function toDelta(option: Values): Values {
  const delta = asMap(option.delta, `the delta of option ${option.id}`);
  if (!Array.isArray(delta.operations)) throw new TiebreakError(`the delta of option ${option.id} lacks operations`);
  for (const operation of delta.operations) {
    const { op } = asMap(operation, 'an operation');
    if (typeof op !== 'string' || !/^(add|replace|remove)_(entity|relationship)$/.test(op)) {
      throw new TiebreakError(`option ${option.id} has the unknown operation ${JSON.stringify(op)}`);
    }
  }
  return delta;
}

function toStatus(stated: string | undefined, state: string | undefined, hasChoice: boolean): ForeignRecord['status'] {
  if (state === 'rejected') return 'dismissed';
  if (stated === undefined) return hasChoice && state !== 'inferred' ? 'active' : 'proposed';
  const status = STATUSES.get(stated.toLowerCase());
  if (!status) throw new TiebreakError(`status is "${stated}", not proposed, decided or superseded`);
  return status;
}

/** The sound evidence records, as rows by id. */
function readEvidence(log: ForeignLog, skipped: Skipped[]): Map<string, Evidence> {
  const rows = new Map<string, Evidence>();
  for (const record of readRecords(log, 'evidence', 'evidence', skipped)) {
    orSkip(skipped, { id: record.id, path: record.path }, () => rows.set(record.id, toEvidenceRow(log, record)));
  }
  return rows;
}

function toEvidenceRow(log: ForeignLog, { id, values }: SwitchplinthRecord): Evidence {
  const path = requiredText(asMap(values.source, 'source'), 'path');
  if (isAbsolute(path) || path.split(/[\\/]/).includes('..')) {
    throw new TiebreakError(`source.path ${path} leads out of the repository`);
  }
  const location = asMap(values.location, 'location');
  const quote = requiredText(values, 'text');
  const hash = passageHash(quote);
  if (hash !== requiredText(location, 'normalized_passage_sha256').toLowerCase()) {
    throw new TiebreakError('the text does not match its passage hash', { remedy: 'Restore it from git.' });
  }
  return {
    source: 'switchplinth',
    key: id,
    path: log.name(join(log.root, path)),
    heading: headingText(textList(location, 'heading_path')),
    hash,
    quote,
    verdict: 'exact',
    ...(optionalText(values, 'state') === 'unresolved' && { state: 'unresolved' }),
  };
}

/** The records of one type, from their folder. Each that lacks the keys common to all types is added to `skipped`. */
function readRecords(log: ForeignLog, folder: string, type: string, skipped: Skipped[]): SwitchplinthRecord[] {
  return filesUnder(log, join(log.folder, folder), /\.ya?ml$/i).flatMap((file) => {
    const path = log.name(file);
    return orSkip(skipped, { path }, () => readRecord(path, readLogText(log, file), type)) ?? [];
  });
}

function readRecord(path: string, text: string, type: string): SwitchplinthRecord {
  const parse = (scalars: 'typed' | 'strings'): Values => asMap(parseYaml(text, { path, scalars }), 'a record');
  const values = parse('strings');
  for (const [key, wanted] of Object.entries({ schema_version: 'decision/v1', record_type: type })) {
    const found = optionalText(values, key);
    if (found !== wanted) throw new TiebreakError(`${key} is ${found ?? 'missing'}, not ${wanted}`);
  }
  const id = requiredText(values, 'id');
  if (!/^[a-z\d][\w.-]*$/i.test(id)) {
    throw new TiebreakError(`the id ${JSON.stringify(id)} may hold only letters, digits and . _ -`);
  }
  return { id, path, values, typed: () => parse('typed') };
}

/** Reads all of `.decision/` but its decisions. `prefix` is what the decisions' ids are given. */
export function readSwitchplinthArchitecture(log: ForeignLog, prefix: string, skipped: Skipped[]): ForeignElement[] {
  // Reading the decisions has named the unsound evidence.
  const evidence = [...readEvidence(log, [])].map(
    ([id, { path, heading, hash, quote, state }]): ForeignElement => ({
      type: 'evidence',
      id,
      fields: { path, heading, hash, quote, state },
    }),
  );
  const others = (Object.keys(TYPES) as (keyof typeof TYPES)[]).flatMap((type) =>
    readRecords(log, TYPES[type].folder, type, skipped).flatMap(({ id, path, values }) => {
      const read = (): ForeignElement => {
        const own = Object.fromEntries(TYPES[type].keys.map((key) => [key, optionalText(values, key)]));
        const more = type === 'scenario' ? readSelections(values, prefix) : readStanding(values);
        return { type, id, path, fields: { ...own, ...more } };
      };
      return orSkip(skipped, { id, path }, read) ?? [];
    }),
  );
  return [...evidence, ...others];
}

function readSelections(values: Values, prefix: string): Values {
  const given = asMap(values.selections, 'selections');
  return { selections: Object.fromEntries(Object.keys(given).map((id) => [prefix + id, requiredText(given, id)])) };
}

function readStanding(values: Values): Values {
  const confidence = optionalText(values, 'confidence');
  const list = (key: string): string[] | undefined => (key in values ? textList(values, key) : undefined);
  return {
    epistemic_state: optionalText(values, 'epistemic_state')?.toLowerCase(),
    confidence: Number.isNaN(Number(confidence)) ? confidence : Number(confidence),
    evidence: list('evidence'),
    reviewer: optionalText(values, 'reviewer'),
    reviewed_at: optionalText(values, 'reviewed_at'),
    reviews: optionalText(values, 'reviewed_claim') ?? optionalText(values, 'reviewed_alias'),
    supersedes: list('supersedes'),
    undoes: optionalText(values, 'undoes'),
  };
}
