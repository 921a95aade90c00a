import type { Project } from '../project/project.js';

export interface WorkspaceContext {
  readonly project: Project;
  readonly signal?: AbortSignal;
}
