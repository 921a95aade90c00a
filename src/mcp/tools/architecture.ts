import { field, pick, withDefault } from '../../base/input.js';
import {
  architectureGraph,
  CODE_INPUT,
  GRAPH_INPUT,
  INSPECT_INPUT,
  inspectEntity,
  showCode,
  WHAT_IF_INPUT,
  whatIf,
} from '../../graph/index.js';
import { paging, takePage, withPage } from '../page.js';
import { defineTool } from '../tool.js';

const LISTS = ['entities', 'relationships', 'decisions', 'conflicts', 'invalid_assumptions'] as const;

const architecture = defineTool({
  name: 'inspect_architecture',
  title: 'The architecture',
  description:
    'The services, stores and other parts of the system under the recorded decisions. It counts every list and ' +
    'gives one. The list decisions holds what diff_scenarios can switch, with the options.',
  input: { list: withDefault(field.oneOf(LISTS, 'the list to give'), 'entities'), ...GRAPH_INPUT, ...paging(50) },
  async run({ list, selections, scenario, ...at }, { project }) {
    const graph = await architectureGraph(project, { selections, scenario });
    const counts = Object.fromEntries(LISTS.map((key) => [key, graph[key].length]));
    return withPage({ list, counts, scenarios: graph.scenarios, receipt: graph.receipt }, takePage(graph[list], at));
  },
});

const CODE_LISTS = ['parts', 'imports', 'dependencies', 'entries', 'violations', 'unread'] as const;

const code = defineTool({
  name: 'inspect_code',
  title: 'The map of the code',
  description:
    "The code's folders in layers, the imports between them, their outside dependencies, the entries that govern " +
    'them and the violations of rules. It counts every list and gives one.',
  input: { list: withDefault(field.oneOf(CODE_LISTS, 'the list to give'), 'parts'), ...CODE_INPUT, ...paging(50) },
  async run({ list, path, ...at }, { project }) {
    const map = await showCode(project, { path });
    const counts = Object.fromEntries(CODE_LISTS.map((key) => [key, map[key].length]));
    return withPage({ list, counts, path: map.path, languages: map.languages }, takePage(map[list], at));
  },
});

const entity = defineTool({
  name: 'inspect_entity',
  title: 'One part of the architecture',
  description: 'One entity with its relationships, what depends on it, the decisions that name it, and its evidence.',
  input: INSPECT_INPUT,
  run: (input, { project }) => inspectEntity(project, input),
});

const diff = defineTool({
  name: 'diff_scenarios',
  title: 'Ask what if',
  description:
    'What other choices would add, remove or change in the architecture, with conflicts, and the files, issues and ' +
    'rules that rest on each choice. It decides and saves nothing. The items are the differences, then the impact.',
  input: { ...pick(WHAT_IF_INPUT, 'selections', 'scenario', 'compare'), ...paging(50) },
  async run({ selections, scenario, compare, ...at }, { project }) {
    const result = await whatIf(project, { selections, scenario, compare });
    const { switched, dependencies, conflicts, invalid_assumptions, vanished, affected_decisions, receipt } = result;
    const items = (['removed', 'added', 'changed', 'impact'] as const).flatMap((change) =>
      result[change].map((item) => ({ change, ...item })),
    );
    return withPage(
      { switched, dependencies, conflicts, invalid_assumptions, vanished, affected_decisions, receipt },
      takePage(items, at),
    );
  },
});

export const ARCHITECTURE_TOOLS = [architecture, code, entity, diff];
