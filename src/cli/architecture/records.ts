import { argument, field } from '../../base/input.js';
import { oneLine } from '../../formats/text.js';
import {
  ADD_ENTITY_INPUT,
  addEntity,
  addRelationship,
  listRecords,
  type RecordChange,
  type RecordList,
  removeRecord,
} from '../../graph/index.js';
import { loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { formatTable } from '../table.js';

export const list = defineCommand({
  input: {},
  examples: ['tiebreak architecture list'],
  run: async (_input, command) => report(command, await listRecords(await loadProject(command)), formatList),
});

export const entity = defineCommand({
  input: ADD_ENTITY_INPUT,
  examples: ['tiebreak architecture add-entity "Order Service" --kind service'],
  run: async (input, command) => report(command, await addEntity(await loadProject(command), input), formatChange),
});

export const relationship = defineCommand({
  input: {
    from: argument(field.text("an entity's id, name or alias")),
    kind: argument(field.text('such as calls or stores_in')),
    to: argument(field.text('another entity')),
  },
  examples: ['tiebreak architecture add-relationship "Order Service" calls Billing'],
  run: async (input, command) =>
    report(command, await addRelationship(await loadProject(command), input), formatChange),
});

export const remove = defineCommand({
  input: { id: argument(field.text('as `architecture list` gives it')) },
  examples: ['tiebreak architecture remove order-service-calls-billing'],
  run: async (input, command) => report(command, await removeRecord(await loadProject(command), input), formatChange),
});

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
  return sections.join('\n\n') || 'No records yet. Add one with `tiebreak architecture add-entity`.';
}
