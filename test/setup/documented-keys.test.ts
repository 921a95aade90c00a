import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { configFormat } from '../../src/formats/generated/config.js';

const keysOf = ({ properties }, path = []) =>
  properties ? Object.entries(properties).flatMap(([key, node]) => keysOf(node, [...path, key])) : [path.join('.')];

test('docs/configuration.md names every key of the config', () => {
  const page = readFileSync(new URL('../../docs/configuration.md', import.meta.url), 'utf8');
  expect(keysOf(configFormat.schema()).filter((key) => !page.includes(`\`${key}\``))).toEqual([]);
});
