// Fits data to schemas/loop.schema.json: first reads each value as the key means it, then checks it.
import { isRecord, ownValue } from '../../base/records.js';
import { loopDocumentFormat } from '../../formats/generated/loop.js';
import { type Findings, suggestion } from './findings.js';
import { type Fields, findPlace, type Keys, type Place, put } from './places.js';

interface Shape {
  readonly $ref?: string;
  readonly type?: string | readonly string[];
  readonly items?: Shape;
  readonly properties?: Readonly<Record<string, Shape>>;
  readonly patternProperties?: Readonly<Record<string, Shape>>;
  readonly additionalProperties?: boolean | Shape;
  readonly definitions?: Readonly<Record<string, Shape>>;
}

const SCHEMA: Shape = loopDocumentFormat.schema();
const TYPE_NAMES: Readonly<Record<string, string>> = {
  object: 'a map',
  array: 'a list',
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
};

/** A copy without unknown and empty keys. It matches the schema except at `faults`, each of which has an error. */
export function fitToSchema(data: Fields, outer: Findings): { data: Fields; faults: Keys[] } {
  const findings = outer.about(data);
  const result = fitMap(data, SCHEMA, [], findings);
  const faults: Keys[] = [];
  if (loopDocumentFormat.validate(result)) return { data: result, faults };
  for (const { instancePath, keyword, params, message } of loopDocumentFormat.validate.errors ?? []) {
    const keys = instancePath
      .split('/')
      .slice(1)
      .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    faults.push(keys);
    const value = keys.reduce<unknown>((holder, key) => Reflect.get(Object(holder), key), result);
    const found = JSON.stringify(value).replace(/(?<=^.{60}).+/s, '…');
    if (keyword === 'required') findings.error(keys, `"${params.missingProperty}" is missing.`);
    else if (keyword === 'enum') {
      findings.error(keys, `${found} is not supported. Use one of ${[params.allowedValues].flat().join(', ')}.`);
    } else if (keyword === 'const') findings.error(keys, `version ${found} is not supported. Upgrade Tiebreak.`);
    else if (keyword === 'minLength' || keyword === 'minItems') findings.error(keys, 'must not be empty.');
    else if (keyword === 'type') {
      const names = [params.type].flat().map((type) => TYPE_NAMES[String(type)]);
      findings.error(keys, `must be ${names.join(' or ')}, not ${found}.`);
    } else findings.error(keys, `${message}, not ${found}.`);
  }
  return { data: result, faults };
}

function fit(value: unknown, place: Place | undefined, given: Shape, keys: Keys, findings: Findings): unknown {
  const shape = SCHEMA.definitions?.[given.$ref?.split('/').at(-1) ?? ''] ?? given;
  const types = [shape.type].flat();
  if (isRecord(value)) {
    return types.includes('object') && shape.additionalProperties !== true
      ? fitMap(value, shape, keys, findings)
      : value;
  }
  const { items } = shape;
  if (items) {
    // One item may stand for a list of one.
    const list: unknown[] = [];
    for (const [index, item] of (Array.isArray(value) ? value : [value]).entries()) {
      const itemPlace = Array.isArray(value) ? findPlace(value, index) : place;
      put(list, index, fit(item, itemPlace, items, [...keys, index], findings), itemPlace);
    }
    return list;
  }
  const takesNumbers = types.includes('number') || types.includes('integer');
  if (typeof value === 'string') return takesNumbers && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
  const isScalar = typeof value === 'boolean' || (typeof value === 'number' && !takesNumbers);
  return isScalar && types.includes('string') ? (place?.typed ?? String(value)) : value;
}

function fitMap(fields: Fields, shape: Shape, keys: Keys, findings: Findings): Fields {
  const result: Fields = {};
  for (const [key, value] of Object.entries(fields)) {
    const inner = shapeOfKey(shape, key);
    if (inner === undefined) {
      const advice = suggestion(key, knownKeys(shape), 'Tiebreak does not act on it.');
      findings.warn([...keys, key], `the key "${key}" is ignored. ${advice}`);
    } else if (value !== null || key === 'target') {
      const place = findPlace(fields, key);
      put(result, key, fit(value, place, inner, [...keys, key], findings), place);
    }
  }
  return result;
}

function shapeOfKey({ properties = {}, patternProperties = {}, additionalProperties }: Shape, key: string) {
  const byPattern = () => Object.entries(patternProperties).find(([pattern]) => new RegExp(pattern).test(key))?.[1];
  return (
    ownValue(properties, key) ??
    byPattern() ??
    (typeof additionalProperties === 'object' ? additionalProperties : undefined)
  );
}

function knownKeys({ properties = {} }: Shape): string[] {
  return [...Object.keys(properties), ...('next' in properties ? ['on_yes', 'on_no', 'on_error'] : [])];
}
