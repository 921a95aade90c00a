// `from` and `import`: the two ways in which a loop reads other files.

import { isAlias, isMap, isNode, isScalar, isSeq, type Scalar, type YAMLMap } from 'yaml';
import { LIMITS } from '../../base/limits.js';
import { isRecord } from '../../base/records.js';
import { nestingError, nestsTooDeeply } from '../../formats/nesting.js';
import { parseYamlDocument } from '../../formats/yaml.js';
import type { Project } from '../../project/project.js';
import { filesNamed, type LoopFile } from './find-loop.js';
import { type Findings, violationFrom } from './findings.js';
import { type Fields, findPlace, type Keys, mapAt, merged, only, type Place, placeAt, put, without } from './places.js';
import { fitToSchema } from './shape.js';

export interface Reader {
  readonly project: Project;
  readonly findings: Findings;
  /** Files read so far for this loop. */
  filesRead: number;
}

const MAPS_OF_STATES = ['states', 'state_defs', 'fragments'];

/** A file merged over its parents. `chain` is the files that led to it. */
export function inherited(reader: Reader, file: LoopFile, chain: readonly LoopFile[] = []): Fields {
  const data = readChecked(reader, file);
  if (typeof data.from !== 'string') return without(data, 'from');
  const parent = follow(reader, data, ['from'], data.from, [...chain, file]);
  if (!parent) return without(data, 'from');
  return merged(inherited(reader, parent, [...chain, file]), without(data, 'from'));
}

/** The fragments that a file can use. A later import wins over an earlier, and the file's own over all. */
export function collectFragments(reader: Reader, data: Fields, chain: readonly LoopFile[]): Fields {
  const imports: unknown[] = Array.isArray(data.import) ? data.import : [];
  const libraries = imports.flatMap((name, index) => {
    const file = follow(reader, data, ['import', index], String(name), chain);
    return file ? [collectFragments(reader, readChecked(reader, file), [...chain, file])] : [];
  });
  const all: Fields = {};
  for (const library of [...libraries, mapAt(data, 'fragments')]) {
    for (const name of Object.keys(library)) put(all, name, library[name], findPlace(library, name));
  }
  return all;
}

function follow(reader: Reader, data: Fields, keys: Keys, name: string, chain: readonly LoopFile[]) {
  const findings = reader.findings.about(data);
  const writer = placeAt(data, keys)?.file;
  const found = filesNamed(reader.project, name, { beside: writer });
  // `.loops/autodev.yaml` may say `from: autodev`, and mean the built-in that it hides.
  const file = found.find(({ path }) => path !== writer?.path) ?? found[0];
  if (!file) {
    findings.error(keys, `"${name}" was not found beside this file, in .loops/ or among the built-ins.`);
  } else if (chain.some(({ path }) => path === file.path)) {
    const cycle = [...chain, file].map(({ shown }) => shown).join(' → ');
    findings.error(keys, `"${keys[0]}" forms a cycle: ${cycle}. Remove one of the links.`);
  } else if (reader.filesRead >= LIMITS.filesPerLoop) {
    findings.error(keys, `the loop reads more than ${LIMITS.filesPerLoop} parents and libraries. Join some of them.`);
  } else {
    reader.filesRead++;
    return file;
  }
  return undefined;
}

/** Checks only what expanding needs. The rest waits for the expanded loop, so that an unused fragment does no harm. */
function readChecked({ findings }: Reader, file: LoopFile): Fields {
  let data: Fields;
  try {
    data = readDocument(file, findings);
  } catch (error) {
    findings.all.push(violationFrom(error, file));
    return {};
  }
  for (const key of MAPS_OF_STATES) {
    if (!isRecord(data[key] ?? {})) findings.about(data).error([key], 'must be a map from names to states.');
  }
  const links = only(data, (key) => ['schema_version', 'from', 'import', 'flow'].includes(key));
  return merged(data, fitToSchema(links, findings).data);
}

/** A file's YAML as plain JSON with places. Keys are always text, so `yes:` in a route is not a boolean. */
function readDocument(file: LoopFile, findings: Findings): Fields {
  const text = file.read().replace(/\r\n?/g, '\n');
  const { document, lineAt, fail, toData } = parseYamlDocument(text, { path: file.shown }, { version: '1.1' });
  // This also refuses aliases that multiply or hold themselves.
  if (nestsTooDeeply(toData())) throw nestingError({ path: file.shown });
  const anchors = new Map<string, unknown>();
  const getOffset = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);

  const place = (key: unknown, value: unknown): Place => {
    const line = lineAt(getOffset(key));
    if (!isScalar(value)) return { file, line };
    return { file, line, typed: value.source ?? '', source: text.slice(getOffset(key), value.range?.[1]) };
  };

  const convert = (node: unknown, keys: Keys): unknown => {
    if (isAlias(node)) return anchors.get(node.source) ?? null;
    let value: unknown = null;
    if (isScalar(node)) value = scalarValue(node);
    else if (isMap(node)) value = convertMap(node, keys);
    else if (isSeq(node)) {
      const list: unknown[] = [];
      for (const [index, item] of node.items.entries()) {
        put(list, index, convert(item, [...keys, index]), place(item, item));
      }
      value = list;
    }
    if (isNode(node) && node.anchor) anchors.set(node.anchor, value);
    return value;
  };

  const convertMap = (node: YAMLMap, keys: Keys): Fields => {
    const fields: Fields = {};
    const written = new Set<string>();
    for (const { key, value } of node.items) {
      const name = isScalar(key) ? (key.source ?? String(key.value)) : undefined;
      if (name === undefined || name === '__proto__') throw fail('this cannot be a key', getOffset(key), 'Rename it.');
      const converted = convert(value, [...keys, name]);
      if (name === '<<') {
        mergeAliased(fields, converted);
        continue;
      }
      put(fields, name, converted, place(key, value));
      if (written.has(name)) findings.about(fields, keys).warn([name], `"${name}" is given twice; this one wins.`);
      written.add(name);
    }
    return fields;
  };

  const data = convert(document.contents, []);
  if (!isRecord(data)) throw fail('this is not a map of keys', 0, 'A loop has `name`, `initial` and `states`.');
  if (JSON.stringify(data).length > LIMITS.expandedLoopCharacters) {
    throw fail(`its aliases expand to over ${LIMITS.expandedLoopCharacters} characters`, 0, 'Split the loop.');
  }
  return data;
}

/** YAML's `<<`: the map's own keys win, then the earliest alias. */
function mergeAliased(fields: Fields, aliased: unknown): void {
  for (const source of [aliased].flat().filter(isRecord)) {
    for (const key of Object.keys(source)) {
      if (!Object.hasOwn(fields, key)) put(fields, key, source[key], findPlace(source, key));
    }
  }
}

/** What PyYAML reads where JSON can hold it, and else the text: `y`, `1e3`, a date and `.inf` stay as typed. */
function scalarValue({ value, source = '' }: Scalar): unknown {
  if (typeof value === 'boolean') return source.length === 1 ? source : value;
  if (typeof value === 'number') {
    const isExact = Number.isFinite(value) && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
    return isExact && !/^[-+]?(\d*e[-+]?\d+|0\d*[89]\d*)$/i.test(source) ? value : source;
  }
  return typeof value === 'string' || value === null ? value : source;
}
