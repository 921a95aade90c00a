import { UsageError } from '../../base/errors.js';
import { optional } from '../../base/input.js';
import { INSPECT_INPUT, renderMermaid, showGraph, showNamed } from '../../graph/index.js';
import { loadProject } from '../command.js';
import { defineCommand } from '../define-command.js';
import { print, printJson } from '../output.js';
import { formatCodeMap, formatDependency } from './code-text.js';
import { chooseFormat, entityText, FORMAT, graphText, paragraphs } from './graph-text.js';

export const { define } = defineCommand({
  input: {
    entity: { ...optional(INSPECT_INPUT.entity), help: 'show only this folder, file, dependency or entity' },
    scenario: INSPECT_INPUT.scenario,
    format: FORMAT,
  },
  examples: [
    'tiebreak graph',
    'tiebreak graph src/billing',
    'tiebreak graph axios',
    'tiebreak graph --format mermaid',
    'tiebreak graph "Order Service"',
  ],
  async run({ entity, scenario }, command) {
    const format = chooseFormat(command);
    const project = await loadProject(command);
    if (entity === undefined) {
      const graph = await showGraph(project, { scenario });
      if (format === 'json') printJson(graph);
      else print(format === 'mermaid' ? renderMermaid(graph) : paragraphs(formatCodeMap(graph.code), graphText(graph)));
      return;
    }
    const result = await showNamed(project, { entity, scenario });
    if (format === 'json') return printJson(result);
    if ('code' in result && !result.dependency) {
      return print(format === 'mermaid' ? renderMermaid(result) : formatCodeMap(result.code));
    }
    if (format === 'mermaid') {
      throw new UsageError('Mermaid draws the whole graph or a folder', { remedy: 'Leave out the name, or --format.' });
    }
    if (!('code' in result)) print(entityText(result));
    else if (result.dependency) print(formatDependency(result.code, result.dependency));
  },
});
