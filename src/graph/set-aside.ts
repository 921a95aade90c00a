import { isRecord } from '../base/records.js';
import { getStatus, readLog } from '../decisions/index.js';
import type { Project } from '../project/project.js';

/** An option whose delta a model got wrong, so that a what-if knows nothing of its effect. */
export interface SetAsideDelta {
  readonly decision: string;
  readonly option: string;
  readonly title: string;
  readonly errors: string[];
}

/** Those of active and proposed entries. Editing or clearing a delta ends its wait. */
export async function listSetAsideDeltas(project: Project): Promise<SetAsideDelta[]> {
  const log = await readLog(project);
  return log.entries.flatMap((entry) =>
    (entry.options ?? []).flatMap(({ label, title, delta }) => {
      const review = delta?.extraction_review;
      if (!isRecord(review) || review.status !== 'required') return [];
      if (!['active', 'proposed'].includes(getStatus(log, entry))) return [];
      const errors = Array.isArray(review.errors) ? review.errors.map(String) : [];
      return { decision: entry.id, option: label, title, errors };
    }),
  );
}
