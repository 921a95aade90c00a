import type { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import { architectureGraph, inspectEntity, mermaidOf } from '../../graph/index.js';
import { addExamples, projectOf } from '../command.js';
import { print, printJson } from '../output.js';
import { addViewOptions, formatOf } from './choices.js';
import { entityText, graphText } from './graph-text.js';

export function define(command: Command): void {
  addViewOptions(command)
    .argument('[entity]', 'show only this entity, given by id, name or alias')
    .action(async (entity: string | undefined, { scenario }: { readonly scenario?: string }) => {
      const format = formatOf(command);
      const project = await projectOf(command);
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
    });
  addExamples(command, 'tiebreak graph', 'tiebreak graph --format mermaid', 'tiebreak graph "Order Service"');
}
