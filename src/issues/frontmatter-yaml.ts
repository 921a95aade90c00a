// This file loads the yaml package: quick commands import it only after a cache miss.
import { TiebreakError } from '../base/errors.js';
import { isRecord } from '../base/records.js';
import { parseYaml } from '../formats/yaml.js';
import { type Block, type BlockReading, type Entry, splitEntries } from './frontmatter.js';
import type { Fields } from './issue.js';

const TYPED_WORD = /^(?:y|n|yes|no|on|off|true|false|null)$/i;

/** Reads any block. Of one that is not valid YAML, each key is read alone, so that one bad line hides no other. */
export function readBlock(block: Block, path: string): BlockReading {
  const reading = parseMap(block, path);
  if (!reading.fault) return reading;
  const entries = splitEntries(block).flatMap((entry) => Object.entries(readEntry(entry, path)));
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

// Words that YAML 1.1, and so PyYAML, reads as something other than text.
/** A value on one line, which every YAML reader gives back unchanged. */
export function yamlScalar(value: string | number | boolean): string {
  if (typeof value !== 'string') return String(value);
  if (/^[A-Za-z][\w ./()-]*$/.test(value) && !value.endsWith(' ') && !TYPED_WORD.test(value)) return value;
  if (/^\d[\w:.+-]*$/.test(value)) return `'${value}'`;
  // JSON's escapes are YAML's too, but YAML also forbids or folds some characters that JSON leaves alone.
  return JSON.stringify(value).replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
