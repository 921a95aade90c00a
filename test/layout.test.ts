// Biome finds cycles of values only. One through types also means that two files are really one, or share a third.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

const SOURCE = new URL('../src/', import.meta.url);

function readImports() {
  const files = readdirSync(SOURCE, { recursive: true }).filter((file) => /\.tsx?$/.test(file));
  const importsIn = (file) =>
    [...readFileSync(new URL(file, SOURCE), 'utf8').matchAll(/(?:from |import\(\s*)'(\.[^']+)\.js'/g)].map(([, path]) =>
      posix.join(posix.dirname(file), path),
    );
  return new Map(files.map((file) => [file.replace(/\.tsx?$/, ''), importsIn(file)]));
}

function findCycles(imports) {
  const finished = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) return [[...trail.slice(trail.indexOf(file)), file].join(' → ')];
    if (finished.has(file)) return [];
    const cycles = (imports.get(file) ?? []).flatMap((next) => visit(next, [...trail, file]));
    finished.add(file);
    return cycles;
  };
  return [...imports.keys()].flatMap((file) => visit(file, []));
}

test('the source has no import cycle, through types either', () => {
  const imports = readImports();
  expect(findCycles(imports)).toEqual([]);
  imports.get('base/errors').push('cli/main');
  expect(findCycles(imports)).not.toEqual([]);
});
