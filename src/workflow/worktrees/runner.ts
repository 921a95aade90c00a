import { basename, join } from 'node:path';
import { runStore } from '../../engine/index.js';
import { listNames } from '../../platform/files.js';
import type { Project } from '../../project/project.js';
import { repositoryOf } from '../../workspace/index.js';
import { BACKLOG_RUN } from '../run/run-name.js';

/** The processes of the live runs in all checkouts of the repository, which share their worktrees and branches. */
export function liveRunners(project: Project): { own?: number; elsewhere?: number } {
  const { commonDir, gitDir } = repositoryOf(project);
  const linked = join(commonDir, 'worktrees');
  const runnerIn = (folder: string): number | undefined => {
    const state = { ...project.state, own: join(folder, basename(project.state.own)) };
    return runStore({ ...project, state }, BACKLOG_RUN).runner()?.pid;
  };
  const others = [commonDir, ...listNames(linked).map((name) => join(linked, name))].filter((one) => one !== gitDir);
  return { own: runnerIn(gitDir), elsewhere: others.map(runnerIn).find(Boolean) };
}
