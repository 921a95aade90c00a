// This file loads the yaml package: quick commands import it only after a cache miss.
import { TiebreakError } from '../base/errors.js';
import { isRecord } from '../base/records.js';
import { parseYaml } from '../formats/yaml.js';
import type { BlockReading } from './fields.js';
import { type Block, type Entry, entriesOf } from './head.js';
import type { Fields } from './issue.js';

/** Reads any block. Of one that is not valid YAML, each key is read alone, so that one bad line hides no other. */
export function readBlock(block: Block, path: string): BlockReading {
  const reading = parseMap(block, path);
  if (!reading.fault) return reading;
  const entries = entriesOf(block).flatMap((entry) => Object.entries(readEntry(entry, path)));
  return { fields: Object.fromEntries(entries), fault: reading.fault };
}

function readEntry({ key, lead, lines }: Entry, path: string): Fields {
  const { fields, fault } = parseMap({ open: 0, lines }, path);
  return fault ? { [key]: lines[0]?.text.slice(lead.length).trim() } : fields;
}

function parseMap({ lines, open }: Block, path: string): BlockReading {
  try {
    const yaml = lines.map(({ text }) => `${text}\n`).join('');
    const value = parseYaml(yaml, { path, firstLine: open + 2, scalars: 'strings' }) ?? {};
    if (isRecord(value)) return { fields: value };
    const remedy = 'Write each line as `key: value`.';
    return { fields: {}, fault: { path, line: open + 2, message: 'the frontmatter is not a map', remedy } };
  } catch (error) {
    if (error instanceof TiebreakError) return { fields: {}, fault: error.diagnostic };
    throw error;
  }
}
