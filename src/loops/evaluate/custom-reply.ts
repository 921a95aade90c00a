import { Ajv } from 'ajv';
import { errorMessage } from '../../base/errors.js';
import { isRecord } from '../../base/records.js';
import type { Format } from '../../formats/schema.js';
import { EvaluationError } from './evaluation.js';

type Schema = Readonly<Record<string, unknown>>;

/** The format for a loop's own `schema`. A reply must have a verdict, whether or not the schema requires one. */
export function customReply({ $schema: _dialect, ...written }: Schema): Format<{ verdict: unknown }> {
  if (!isRecord(written.properties) || !Object.hasOwn(written.properties, 'verdict')) {
    throw new EvaluationError('the schema has no property named verdict');
  }
  const required: unknown[] = Array.isArray(written.required) ? written.required : [];
  const schema = { ...written, type: 'object', required: [...new Set([...required, 'verdict'])] };
  try {
    const ajv = new Ajv({ allErrors: true, strict: false, validateFormats: false, logger: false });
    return { name: 'judge-reply', validate: ajv.compile<{ verdict: unknown }>(schema), schema: () => closed(schema) };
  } catch (error) {
    throw new EvaluationError(`the schema is not a valid JSON Schema: ${errorMessage(error)}`);
  }
}

/** Services with strict output refuse an object with optional or further keys. A reply to this also fits the original. */
function closed(schema: Schema): Record<string, unknown> {
  const { properties, items } = schema;
  const inner = (value: unknown): unknown => (isRecord(value) ? closed(value) : value);
  if (!isRecord(properties)) return items === undefined ? { ...schema } : { ...schema, items: inner(items) };
  return {
    ...schema,
    properties: Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, inner(value)])),
    required: Object.keys(properties),
    additionalProperties: false,
  };
}
