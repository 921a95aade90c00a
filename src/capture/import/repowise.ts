import { join, posix } from 'node:path';
import { isNode, isSeq } from 'yaml';
import { TiebreakError } from '../../base/errors.js';
import { isRecord } from '../../base/records.js';
import { STATUSES } from '../../decisions/index.js';
import type { Evidence } from '../../formats/generated/entry.js';
import { oneLine } from '../../formats/text.js';
import { parseYamlDocument } from '../../formats/yaml.js';
import { asList, asMap, optionalText, readTime, requiredText, textList, type Values } from './fields.js';
import { readLogText } from './files.js';
import { emptyReading, type ForeignLog, type ForeignRecord, orSkip, type Place, type Reading } from './record.js';

/** Reads `.repowise/decisions.yaml`, the accepted records that repowise commits. */
export function readRepowise(log: ForeignLog): Reading {
  const reading = emptyReading();
  const file = log.file ?? join(log.folder, 'decisions.yaml');
  const path = log.name(file);
  for (const { item, line } of orSkip(reading.skipped, { path }, () => listItems(path, readLogText(log, file))) ?? []) {
    const id = isRecord(item) && typeof item.id === 'string' ? item.id : undefined;
    orSkip(reading.skipped, { id, path, line }, () =>
      reading.records.push(toRecord(log, asMap(item, 'a record'), { path, line }, reading)),
    );
  }
  // A record that absorbed others is still named by their ids.
  const ids = new Map(
    reading.records.flatMap(({ id, fields }) => textList(fields.imported ?? {}, 'aliases').map((alias) => [alias, id])),
  );
  for (const { id } of reading.records) ids.delete(id);
  const records = reading.records.map((record) => ({
    ...record,
    supersededBy: ids.get(record.supersededBy ?? '') ?? record.supersededBy,
  }));
  return { ...reading, records };
}

function listItems(path: string, text: string): { item: unknown; line?: number }[] {
  const { document, lineAt, toData } = parseYamlDocument(text, { path }, { schema: 'failsafe' });
  const values = asMap(toData(), 'the file');
  const version = optionalText(values, 'version') ?? '1';
  if (version !== '1') {
    throw new TiebreakError(`version is ${version}, and only 1 can be read`, { remedy: 'Look for a newer Tiebreak.' });
  }
  const list = document.get('decisions');
  if (!('decisions' in values) || !(isSeq(list) || asList(values, 'decisions').length === 0)) {
    throw new TiebreakError('decisions must be a list');
  }
  if (!isSeq(list) || !Array.isArray(values.decisions)) return [];
  return values.decisions.map((item, index) => {
    const node = list.items[index];
    return { item, line: isNode(node) && node.range ? lineAt(node.range[0]) : undefined };
  });
}

function toRecord(log: ForeignLog, values: Values, place: Place, { warnings }: Reading): ForeignRecord {
  const id = requiredText(values, 'id');
  const title = optionalText(values, 'title');
  const rule = optionalText(values, 'decision') ?? title;
  if (!rule) throw new TiebreakError('it has neither a decision nor a title');
  const currency = optionalText(values, 'currency')?.toLowerCase() ?? 'active';
  const supersededBy = optionalText(values, 'superseded_by');
  const status = supersededBy && currency !== 'dismissed' ? 'superseded' : STATUSES.find((word) => word === currency);
  if (!status) warnings.push({ ...place, message: `${id} has the currency "${currency}", so it arrives as proposed` });
  const name = optionalText(values, 'accepted_by');
  const files = textList(values, 'scope').flatMap((typed) => {
    const path = posix.normalize(typed.replaceAll('\\', '/'));
    if (!/^(\/|[a-z]:\/|\.\.(\/|$))/i.test(path)) return posix.join(log.name(log.root), path);
    warnings.push({ ...place, message: `${id} governs ${typed}, which is outside the repository, so it is left out` });
    return [];
  });
  const aliases = textList(values, 'aliases');
  const kept = ['kind', 'source', 'accepted_artifact'].map((key) => [key, optionalText(values, key)]);
  return {
    id,
    place,
    status: status ?? 'proposed',
    supersededBy,
    fields: {
      timestamp: readTime(values, 'accepted_at'),
      title,
      rule,
      rationale: optionalText(values, 'reason'),
      files: files.length > 0 ? files : undefined,
      decided_by: name ? { kind: 'person', name } : undefined,
      evidence: [
        { source: 'repowise', path: place.path, quote: rule, verdict: 'exact' },
        ...asList(values, 'evidence').map(evidenceRow),
      ],
      imported: { ...Object.fromEntries(kept), currency, aliases: aliases.length > 0 ? aliases : undefined },
    },
  };
}

/** Its shape is not fixed, so an item is kept as text. */
function evidenceRow(item: unknown): Evidence {
  return { source: 'repowise', quote: typeof item === 'string' ? oneLine(item) : JSON.stringify(item) };
}
