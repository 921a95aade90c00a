import type { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import { field } from '../../base/input.js';
import { addTo, type EntityResult, type Graph, type GraphResult } from '../../graph/index.js';
import { commonOptions } from '../command.js';
import { styled } from '../output.js';
import { formatTable } from '../table.js';

type Rows = readonly (readonly string[])[];

export const inWords = (kind: string): string => kind.replaceAll('_', ' ');
const oneLine = (text: string): string => text.replace(/\s+/g, ' ');

type Format = 'text' | 'json' | 'mermaid';

export const FORMAT = field.oneOf(['text', 'json', 'mermaid'], 'how to print it', { short: 'f' });

/** A heading over a table; nothing when there are no rows. */
export function section(heading: string, rows: Rows): string {
  const cells = rows.map((row) => row.map(oneLine));
  return rows.length === 0 ? '' : `${styled('bold', oneLine(heading))}\n${formatTable(cells, '  ')}`;
}

export function paragraphs(...parts: string[]): string {
  return parts.filter((part) => part !== '').join('\n\n');
}

export function problemsText({ conflicts, invalid_assumptions }: Graph): string {
  return paragraphs(
    section(
      'Conflicts (skipped)',
      conflicts.map(({ message }) => [message]),
    ),
    section(
      'Invalid assumptions',
      invalid_assumptions.map(({ message }) => [message]),
    ),
  );
}

export function receiptText({ receipt }: { readonly receipt: string }): string {
  return styled('dim', `Receipt ${receipt}`);
}

export function graphText(graph: GraphResult): string {
  const names = new Map(graph.entities.map(({ id, name }) => [id, name]));
  const outgoing = new Map<string, string[]>();
  for (const { from, to, kind } of graph.relationships) {
    addTo(outgoing, from, `  ${oneLine(`${inWords(kind)} ${names.get(to)}`)}`);
  }
  const lines = graph.entities.flatMap(({ id, name, kind, state }) => [
    oneLine(`${styled('bold', name)} ${styled('dim', `(${kind}, ${id}${state === 'inferred' ? ', inferred' : ''})`)}`),
    ...(outgoing.get(id) ?? []),
  ]);
  if (lines.length === 0) return problemsText(graph);
  return paragraphs([styled('bold', 'On record'), ...lines].join('\n'), problemsText(graph), receiptText(graph));
}

export function entityText(result: EntityResult): string {
  const { entity, aliases, outgoing, incoming, claims, evidence, decisions, dependants } = result;
  const about = [
    entity.description,
    result.present ? undefined : 'It is not in the architecture under these choices.',
    aliases.length > 0 ? `Also called ${aliases.join(', ')}` : undefined,
    entity.merged && `The same entity as ${entity.merged.join(', ')}`,
  ];
  return paragraphs(
    [`${styled('bold', entity.name)} (${entity.kind}, ${entity.id})`, ...about.filter(Boolean)].join('\n'),
    section('Relationships', [
      ...outgoing.map(({ kind, name }) => [`${entity.name} ${inWords(kind)} ${name}`]),
      ...incoming.map(({ kind, name }) => [`${name} ${inWords(kind)} ${entity.name}`]),
    ]),
    section(
      'Decisions',
      decisions.map(({ id, option, title, selected }) => [`${id}=${option}`, title, selected ? 'selected' : '']),
    ),
    section(
      'Depends on it',
      dependants.map(({ name, depth }) => [name, depth === 1 ? 'directly' : `${depth} steps away`]),
    ),
    section(
      'Claims',
      claims.map(({ subject, predicate, object, state }) => [`${subject} ${inWords(predicate)} ${object}`, state]),
    ),
    section(
      'Evidence',
      evidence.map(({ path, quote }) => [path, quote]),
    ),
    receiptText(result),
  );
}

export function chooseFormat(command: Command): Format {
  const { json } = commonOptions(command);
  const { format = json ? 'json' : 'text' } = command.opts<{ format?: Format }>();
  if (json && format !== 'json')
    throw new UsageError(`--json and --format ${format} disagree`, { remedy: 'Give one.' });
  return format;
}
