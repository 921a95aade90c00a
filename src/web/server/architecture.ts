// The routes that compile the architecture graph.
import { UsageError } from '../../base/errors.js';
import type { Choices, GraphQueries } from '../api.js';
import type { Routes } from './route.js';

const CHOICES = { select: 'texts', scenario: 'text' } as const;

export const GRAPH_QUERIES: Routes<GraphQueries> = {
  '/api/graph': {
    fields: CHOICES,
    run: async (project, input) => (await import('../../graph/index.js')).architectureGraph(project, selected(input)),
  },
  '/api/what-if': {
    fields: { ...CHOICES, compare: 'text' },
    run: async (project, input) => (await import('../../graph/index.js')).whatIf(project, selected(input)),
  },
  '/api/entity': {
    fields: { ...CHOICES, entity: 'text' },
    required: ['entity'],
    run: async (project, input) => (await import('../../graph/index.js')).inspectEntity(project, selected(input)),
  },
};

function selected<Input extends Choices>({ select = [], ...rest }: Input) {
  const pairs = select.map((choice): [string, string] => {
    const [, decision, option] = /^([^=]+)=(.+)$/s.exec(choice) ?? [];
    if (decision && option) return [decision, option];
    throw new UsageError(`"${choice}" is not a selection`, { remedy: 'Write it as DECISION=OPTION.' });
  });
  return { ...rest, selections: Object.fromEntries(pairs) };
}
