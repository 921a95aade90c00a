import { UsageError } from '../../base/errors.js';
import { optional } from '../../base/input.js';
import { architectureGraph, INSPECT_INPUT, inspectEntity, mermaidOf } from '../../graph/index.js';
import { loadProject } from '../command.js';
import { defineCommand } from '../define-command.js';
import { print, printJson } from '../output.js';
import { chooseFormat, entityText, FORMAT, graphText } from './graph-text.js';

export const { define } = defineCommand({
  input: {
    entity: { ...optional(INSPECT_INPUT.entity), help: 'show only this entity, given by id, name or alias' },
    scenario: INSPECT_INPUT.scenario,
    format: FORMAT,
  },
  examples: ['tiebreak graph', 'tiebreak graph --format mermaid', 'tiebreak graph "Order Service"'],
  async run({ entity, scenario }, command) {
    const format = chooseFormat(command);
    const project = await loadProject(command);
    if (entity === undefined) {
      const graph = await architectureGraph(project, { scenario });
      if (format === 'json') printJson(graph);
      else print(format === 'mermaid' ? mermaidOf(graph) : graphText(graph));
      return;
    }
    if (format === 'mermaid') {
      throw new UsageError('Mermaid draws the whole graph', { remedy: 'Leave out the entity, or --format.' });
    }
    const result = await inspectEntity(project, { entity, scenario });
    if (format === 'json') printJson(result);
    else print(entityText(result));
  },
});
