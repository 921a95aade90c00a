import type { Project } from '../../project/project.js';
import { configuredDriver, DRIVER, mergeAttributes } from '../merge-driver.js';
import { asWarning, type Examination } from './check.js';

const RUN_INIT = 'Run `tiebreak init`.';

/** Whether git would merge the log by entry id in this clone. */
export async function examineMergeDriver(project: Project): Promise<Examination> {
  const attributes = await mergeAttributes(project);
  if (attributes.length === 0) return { summary: 'git does not merge this log', findings: [] };
  const findings = attributes
    .filter(({ value }) => value !== DRIVER)
    .map(({ path, value }) =>
      value === 'unspecified'
        ? asWarning({ path, message: '.gitattributes names no merge driver for it', remedy: RUN_INIT })
        : asWarning({ path, message: `its merge attribute is ${value}`, remedy: `Set merge=${DRIVER} instead.` }),
    );
  if ((await configuredDriver(project)) === '') {
    findings.push(asWarning({ message: "this clone's git config does not define the merge driver", remedy: RUN_INIT }));
  }
  return { summary: findings.length === 0 ? 'the log merges by entry id' : 'the log merges by lines', findings };
}
