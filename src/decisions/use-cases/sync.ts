import type { Project } from '../../project/project.js';
import { type SyncResult, syncRules } from '../sync/sync.js';

/** Lists the active required rules for agents, or with `check` says whether the lists are up to date. */
export function sync(project: Project, input: { readonly check?: boolean } = {}): Promise<SyncResult> {
  return syncRules(project, input);
}
