import type { Project } from '../project/project.js';
import type { GraphInput, GraphResult } from './compile/types.js';
import { compileSide, readSources, resultOf } from './compile-project.js';

/** The records with the deltas of the selected options. It writes nothing. */
export async function architectureGraph(project: Project, input: GraphInput = {}): Promise<GraphResult> {
  const sources = await readSources(project);
  return resultOf(sources, compileSide(sources, input));
}
