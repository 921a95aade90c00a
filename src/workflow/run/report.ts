import { TiebreakError } from '../../base/errors.js';
import { runStore } from '../../engine/index.js';
import type { Project } from '../../project/project.js';
import { type NightReport, nightReport } from '../scheduler/night-report.js';
import { BACKLOG_RUN } from '../scheduler/run-state.js';

/** What a run did; by default the live or last one. It needs only the journal, so a killed run has a report too. */
export async function runReport(project: Project, run?: number): Promise<NightReport> {
  const store = runStore(project, BACKLOG_RUN);
  const report = await nightReport(project, store, run);
  if (report) return report;
  const latest = store.latest();
  if (latest === 0) throw new TiebreakError('nothing has run here yet', { remedy: '`tiebreak run` starts a run.' });
  throw new TiebreakError(`there is no journal of run ${run ?? latest}`, { remedy: `The last run is ${latest}.` });
}
