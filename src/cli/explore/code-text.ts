import { counted, listFirst, truncated } from '../../base/wording.js';
import type { CodeDependency, CodeMap, GoverningEntry, Place } from '../../graph/index.js';
import { styled } from '../output.js';
import { paragraphs, section } from './graph-text.js';

const MOST_ROWS = 20;
const MOST_NAMES = 5;
const STATEMENT_WIDTH = 90;

export function formatCodeMap(map: CodeMap): string {
  const { parts, imports, dependencies, entries, violations, unread } = map;
  const names = new Map(parts.map(({ id, name }) => [id, name]));
  const getName = (id: string): string => names.get(id) ?? id;
  const rows = parts
    .filter(({ role }) => role !== 'outside')
    .map(({ id, name, files, layer, violations: broken }) => [
      layer === null ? '' : String(layer),
      broken > 0 ? styled('red', `${name} (${counted(broken, 'violation')})`) : name,
      String(files),
      listSome(imports.filter(({ from }) => from === id).map(({ to }) => getName(to))),
    ]);
  const outside = parts.filter(({ role }) => role === 'outside');
  const used = dependencies.filter(({ files }) => files > 0);
  const rest = dependencies.filter(({ files }) => files === 0);
  const listRest = (label: string, isImported: boolean): string[][] => {
    const found = rest.filter(({ importers }) => importers.length > 0 === isImported).map(({ name }) => name);
    return found.length > 0 ? [[label, listSome(found)]] : [];
  };
  const governed = (entry: GoverningEntry): string[] =>
    [...parts, ...dependencies].filter((one) => one.governed_by.includes(entry.id)).map(({ name }) => name);
  return paragraphs(
    rows.length === 0
      ? 'No JavaScript, TypeScript, Python, Go, Java or Rust file was found.'
      : section(formatTitle(map), [['Layer', 'Part', 'Files', 'Imports, most first'], ...rows]),
    section(
      'Imported from outside by',
      outside.flatMap(({ id }) => {
        const targets = imports.filter(({ from }) => from === id).map(({ to }) => getName(to));
        return targets.length > 0 ? [[id, listSome(targets)]] : [];
      }),
    ),
    section('Violations', capRows(violations.map((one) => [formatPlace(one), one.detail, `(${shortId(one.rule)})`]))),
    section(
      'Imports that close a cycle',
      capRows(
        imports
          .filter(({ kind }) => kind === 'cycle')
          .map(({ from, to, files, places }) => [
            `${getName(from)} → ${getName(to)}`,
            counted(files, 'file'),
            ...places.slice(0, 1).map(formatPlace),
          ]),
      ),
    ),
    section('Dependencies, and what imports them', [
      ...capRows(used.map(({ name, importers }) => [name, listSome(importers.map(({ part }) => getName(part)))])),
      ...listRest('(only for tests or tools)', true),
      ...listRest('(no import found)', false),
    ]),
    section(
      'Decisions and rules',
      capRows(
        entries.map((entry) => [...formatEntry(entry), entry.everywhere ? 'everywhere' : listSome(governed(entry), 3)]),
      ),
    ),
    section('Not read in full', capRows(unread.map(({ path, reason }) => [path, reason]))),
  );
}

export function formatDependency({ entries, violations }: CodeMap, dependency: CodeDependency): string {
  const { id, name, ecosystem, declared_in, importers, places, governed_by } = dependency;
  const listPlaces = (all: readonly Place[]): string[][] => all.map((place) => [formatPlace(place)]);
  return paragraphs(
    `${styled('bold', name)} (${ecosystem})`,
    section('Declared in', listPlaces(declared_in)),
    section(
      'Imported by',
      importers.map(({ part, files }) => [part, counted(files, 'file')]),
    ) || 'No import of it was found.',
    section('Imports', listPlaces(places)),
    section('Decisions and rules', entries.filter((entry) => governed_by.includes(entry.id)).map(formatEntry)),
    section(
      'Violations',
      violations.filter(({ target }) => target === id).map((one) => [formatPlace(one), one.detail]),
    ),
  );
}

function formatTitle({ base, languages }: CodeMap): string {
  const counts = Object.entries(languages).map(([language, files]) => counted(files, `${language} file`));
  return `${base ? `The code in ${base}` : 'The code'} (${counts.join(', ')})`;
}

function formatEntry({ id, type, required, statement }: GoverningEntry): string[] {
  return [shortId(id), required ? `required ${type}` : type, truncated(statement, STATEMENT_WIDTH)];
}

/** Commands take the start of an id. */
function shortId(id: string): string {
  return id.replace(/^([\da-f]{8})-[\da-f-]{27}$/, '$1');
}

function formatPlace({ path, line }: { readonly path: string; readonly line: number | null }): string {
  return line === null ? path : `${path}:${line}`;
}

function listSome(names: readonly string[], most = MOST_NAMES): string {
  return names.length > most + 1 ? listFirst(names, most) : names.join(', ');
}

function capRows(rows: readonly string[][]): string[][] {
  const more = rows.length - MOST_ROWS;
  return more > 0 ? [...rows.slice(0, MOST_ROWS), [`… ${more} more; --json gives all`]] : [...rows];
}
