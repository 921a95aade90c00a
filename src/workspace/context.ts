import type { Project } from '../project/project.js';

export interface WorkspaceContext {
  readonly project: Project;
  /** The branch that new work lands on; by default the one that is checked out. */
  readonly target?: string;
  readonly signal?: AbortSignal;
}
