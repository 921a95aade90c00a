// What `tiebreak graph` and the Map ask for. The readers of code load only when they are needed.
import { TiebreakError } from '../base/errors.js';
import { field, type Input } from '../base/input.js';
import type { Project } from '../project/project.js';
import type { CodeDependency, CodeMap } from './code/model.js';
import type { EntityResult, GraphInput, GraphResult } from './compile/model.js';
import { architectureGraph } from './compile-project.js';
import { inspectEntity } from './entity.js';

export const CODE_INPUT = { path: field.text("map only this folder or file, counted from the project's root") };

export async function showCode(project: Project, input: Input<typeof CODE_INPUT> = {}): Promise<CodeMap> {
  return (await import('./code/map-code.js')).mapCode(project, input);
}

export async function showGraph(project: Project, input: GraphInput = {}): Promise<GraphResult & { code: CodeMap }> {
  return { ...(await architectureGraph(project, input)), code: await showCode(project) };
}

/** An entity by that name; or else a folder or a file; or else a dependency, with every file that imports it. */
export async function showNamed(
  project: Project,
  input: GraphInput & { readonly entity: string },
): Promise<EntityResult | { code: CodeMap; dependency?: CodeDependency }> {
  try {
    return await inspectEntity(project, input);
  } catch (error) {
    if (!(error instanceof TiebreakError) || !error.diagnostic.message.startsWith('no entity')) throw error;
    const { findInCode } = await import('./code/map-code.js');
    const found = await findInCode(project, input.entity);
    if (found) return found;
    throw new TiebreakError(`no entity, source folder or dependency is called ${JSON.stringify(input.entity)}`, {
      remedy: "Run `tiebreak graph` to see them. A path counts from the project's root.",
    });
  }
}
