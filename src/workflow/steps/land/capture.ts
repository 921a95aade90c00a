import { errorMessage } from '../../../base/errors.js';
import {
  CAPTURE_STEP,
  diffBetween,
  issueSubject,
  preview,
  reconcile,
  record,
  withoutSecrets,
} from '../../../capture/index.js';
import type { Log } from '../../../decisions/index.js';
import { hostLabel, selectHost } from '../../../hosts/index.js';
import type { Issue } from '../../../issues/index.js';
import type { Project } from '../../../project/project.js';
import type { CapturedFile, CaptureScope } from '../../../workspace/index.js';

/**
 * Captures the decisions of an issue that is about to land, without a model. `own` fragments are updated where they
 * lie. All other files are only returned, and reach the checkout with the commit. It never fails the landing.
 */
export async function captureForCommit(
  project: Project,
  log: Log,
  done: Issue,
  room: CaptureScope,
): Promise<CapturedFile[]> {
  const files: CapturedFile[] = [];
  try {
    const diff = () => diffBetween(project, room.tip, room.proven);
    const subject = withoutSecrets(project, await issueSubject(project, log, done, diff));
    if (subject.plans.length === 0) return files;
    const host = await selectHost(project, { host: 'builtin' });
    const how = { log, subject, by: { kind: 'host', host: hostLabel(host, CAPTURE_STEP) }, dryRun: false } as const;
    const findCopies = (id?: string) => log.stored.filter(({ entry }) => entry.id === id);
    for (const plan of subject.plans) {
      const finding = await reconcile(plan, { log, subject, host });
      if (!('plan' in finding)) continue;
      // A link to an entry that stays behind would dangle in every other clone.
      if (findCopies(finding.reverses).some(({ tier, path }) => tier === 'fragment' && !room.isTracked(path))) continue;
      if (findCopies(finding.match?.id).some(({ tier }) => tier !== 'fragment')) continue;
      const written = await preview(project, finding, how);
      const others = written.filter(({ path }) => !room.own.includes(path));
      if ((await Promise.all(others.map(({ path }) => room.isFree(path)))).includes(false)) continue;
      if (others.length < written.length) await record(project, [{ ...finding, reverses: undefined }], how);
      files.push(...others);
    }
  } catch (error) {
    const message = `the decisions of ${done.id} were not captured: ${errorMessage(error)}`;
    project.warn({ message, remedy: `Run \`tiebreak decisions capture ${done.id}\`.` });
  }
  return files;
}
