import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import type { DeltaOperation } from '../../formats/generated/architecture-delta.js';
import { parseJson } from '../../formats/json.js';
import { oneLine } from '../../formats/text.js';
import { decodeText } from '../../formats/utf8.js';
import { type DeltaInput, type DeltaReport, editDelta } from '../../graph/index.js';
import { readBytes } from '../../platform/files.js';
import { addExamples, loadProject, report } from '../command.js';
import { formatTable } from '../table.js';

type Flags = Omit<DeltaInput, 'decision' | 'option' | 'delta'> & { readonly file?: string };

export function define(command: Command): void {
  command
    .argument('<decision>', "an entry's id, or its start")
    .argument('<option>', "an option's label or title")
    .option('--add <name,kind>', 'it adds this entity; may be repeated, as may the next three', parts('name', 'kind'))
    .option('--remove <entity>', 'it removes this entity', repeated)
    .option('--link <from,kind,to>', 'it adds this relationship', parts('from', 'kind', 'to'))
    .option('--unlink <id>', 'it removes this relationship', repeated)
    .option('--clear', 'first drop what it has')
    .option('--file <path>', 'first replace what it has with the delta in this JSON file')
    .option('--reason <text>', "why; it is kept in the entry's history")
    .action(async (decision: string, option: string, { file, ...flags }: Flags) => {
      const delta = file === undefined ? undefined : readDelta(file);
      report(command, await editDelta(await loadProject(command), { ...flags, decision, option, delta }), render);
    });
  addExamples(
    command,
    'tiebreak architecture delta 3918de12 B',
    'tiebreak architecture delta 3918de12 B --add Redis,datastore --link "Order Service,stores_in,Redis"',
  );
}

const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

function parts(...keys: string[]): (value: string, earlier?: readonly object[]) => object[] {
  return (value, earlier = []) => {
    const given = value.split(',').map((part) => part.trim());
    if (given.length !== keys.length || given.includes('')) {
      throw new InvalidArgumentError(`Give ${keys.join(',')}. For a name that holds a comma, use its id or --file.`);
    }
    return [...earlier, Object.fromEntries(keys.map((key, index) => [key, given[index]]))];
  };
}

function readDelta(path: string): unknown {
  const bytes = readBytes(resolve(path), { name: path, maxBytes: LIMITS.architectureRecordBytes });
  if (!bytes) throw new TiebreakError('no such file', { path, remedy: 'Name a JSON file that holds the delta.' });
  return parseJson(decodeText(bytes, path), path);
}

function render({ decision, option, operations, changed }: DeltaReport): string {
  const heading = oneLine(`${changed ? 'Changed ' : ''}${decision}=${option}`);
  if (operations.length === 0) return `${heading}: no effect on the graph`;
  return `${heading}\n${formatTable(operations.map(cells), '  ')}`;
}

function cells({ op, id = '', entity, relationship: edge }: DeltaOperation): string[] {
  if (entity) return [op, entity.id, oneLine(`${entity.name} (${entity.kind})`)];
  return edge ? [op, edge.id, oneLine(`${edge.from} ${edge.kind} ${edge.to}`)] : [op, id];
}
