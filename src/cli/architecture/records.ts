import type { Command } from 'commander';
import { oneLine } from '../../formats/text.js';
import {
  addEntity,
  addRelationship,
  type EntityInput,
  listRecords,
  type RecordChange,
  type RecordList,
  removeRecord,
} from '../../graph/index.js';
import { addExamples, projectOf, report } from '../command.js';
import { formatTable } from '../table.js';

export const DEFINITIONS = {
  list(command: Command): void {
    command.action(async () => report(command, await listRecords(await projectOf(command)), formatList));
    addExamples(command, 'tiebreak architecture list');
  },
  'add-entity'(command: Command): void {
    command
      .argument('<name>', 'what people call it')
      .requiredOption('--kind <kind>', 'such as service, datastore or queue')
      .option('--id <id>', 'by default, made from the name')
      .option('--description <text>', 'what it is for')
      .option('--replace', 'take the place of the entity that has this id or name')
      .action(async (name: string, flags: Omit<EntityInput, 'name'>) =>
        report(command, await addEntity(await projectOf(command), { ...flags, name }), formatChange),
      );
    addExamples(command, 'tiebreak architecture add-entity "Order Service" --kind service');
  },
  'add-relationship'(command: Command): void {
    command
      .argument('<from>', "an entity's id, name or alias")
      .argument('<kind>', 'such as calls or stores_in')
      .argument('<to>', 'another entity')
      .action(async (from: string, kind: string, to: string) =>
        report(command, await addRelationship(await projectOf(command), { from, kind, to }), formatChange),
      );
    addExamples(command, 'tiebreak architecture add-relationship "Order Service" calls Billing');
  },
  remove(command: Command): void {
    command
      .argument('<id>', 'as `architecture list` gives it')
      .action(async (id: string) =>
        report(command, await removeRecord(await projectOf(command), { id }), formatChange),
      );
    addExamples(command, 'tiebreak architecture remove order-service-calls-billing');
  },
};

function formatChange({ record, path, result }: RecordChange): string {
  return `${record.id}: ${result} (${oneLine(path)})`;
}

function formatList({ entities, relationships, scenarios }: RecordList): string {
  const sections = Object.entries({
    Entities: entities.map(({ id, kind, name, epistemic_state = '' }) => [id, kind, name, epistemic_state]),
    Relationships: relationships.map(({ id, from, kind, to }) => [id, `${from} ${kind} ${to}`]),
    Scenarios: scenarios.map(({ id, selections }) => [id, ...Object.entries(selections).map((pair) => pair.join('='))]),
  })
    .filter(([, rows]) => rows.length > 0)
    .map(
      ([title, rows]) =>
        `${title}\n${formatTable(
          rows.map((row) => row.map(oneLine)),
          '  ',
        )}`,
    );
  return (
    sections.join('\n\n') || 'No records yet. Run `tiebreak decisions mine`, or `tiebreak architecture add-entity`.'
  );
}
