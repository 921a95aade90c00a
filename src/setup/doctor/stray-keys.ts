import type { Diagnostic } from '../../base/diagnostics.js';
import { isWithinEdits } from '../../base/edit-distance.js';
import { isRecord } from '../../base/records.js';
import { configFormat } from '../../formats/generated/config.js';

// Elsewhere an unknown key may be another tool's, and is named only when it is close to one of ours.
const OUR_SECTIONS = ['workflow', 'hosts'];

/** The keys in some settings that were probably meant for Tiebreak, and that it does not read. */
export function strayKeys(
  settings: unknown,
  schema: unknown = configFormat.schema(),
  path: string[] = [],
): Diagnostic[] {
  const known = propertiesOf(schema);
  if (!isRecord(settings)) return [];
  return Object.entries(settings).flatMap(([key, value]) => {
    if (Object.hasOwn(known, key)) return strayKeys(value, known[key], [...path, key]);
    // A map, such as a host's steps, takes any key.
    const ofAnyKey = isRecord(schema) && schema.additionalProperties;
    if (isRecord(ofAnyKey)) return strayKeys(value, ofAnyKey, [...path, key]);
    const meant = inOurSection(key, known) ?? Object.keys(known).find((name) => isNear(key, name));
    if (meant === undefined && !OUR_SECTIONS.includes(path[0] ?? '')) return [];
    const remedy = meant ? `Did you mean ${[...path, meant].join('.')}?` : 'docs/configuration.md lists the keys.';
    return [
      {
        message: `${[...path, key].join('.')} is not a key that Tiebreak reads`,
        remedy: /^api.?key$/i.test(key) ? 'Remove it, and put the key in the environment or in .env.' : remedy,
      },
    ];
  });
}

/** For a key that stands one level too high: `host` for `workflow.host`. */
function inOurSection(key: string, known: Record<string, unknown>): string | undefined {
  const section = [...OUR_SECTIONS, 'openai'].find((name) => Object.hasOwn(propertiesOf(known[name]), key));
  return section && `${section}.${key}`;
}

function isNear(typed: string, name: string): boolean {
  const [a = '', b = ''] = [typed, name].map((key) => key.toLowerCase().replace(/[\s_-]/g, ''));
  return isWithinEdits(b.length < 8 ? 1 : 2, a, b);
}

function propertiesOf(schema: unknown): Record<string, unknown> {
  return isRecord(schema) && isRecord(schema.properties) ? schema.properties : {};
}
