import type { Log } from '../../decisions/index.js';
import { fragmentBytes, storeOneOfMany } from '../../decisions/index.js';
import type { Project } from '../../project/project.js';
import { writeProjectFile } from '../../project/write-file.js';
import { pause, type Watcher } from './harvest.js';
import { targetsFirst } from './link-drafts.js';
import type { Plan } from './plan.js';

/** The log is valid after each single write. The caller holds the log lock, and made the plan from `log` under it. */
export async function writePlan(project: Project, log: Log, { added, updated }: Plan, watcher: Watcher): Promise<void> {
  const writes = targetsFirst([...updated, ...added]);
  let current = log;
  for (const [done, write] of writes.entries()) {
    await pause(watcher, { stage: 'entries', done, total: writes.length });
    const { entry } = write;
    if (write.path !== undefined) {
      writeProjectFile(project, write.path, fragmentBytes(entry));
      continue;
    }
    current = await storeOneOfMany(project, current, entry);
  }
}
