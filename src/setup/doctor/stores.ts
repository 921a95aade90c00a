import { resolve } from 'node:path';
import type { Diagnostic } from '../../base/diagnostics.js';
import { dependencyOrder, getDependencyGraph, isActive, isResolved, loadBacklog } from '../../issues/index.js';
import { isFolder } from '../../platform/files.js';
import type { Project } from '../../project/project.js';
import { readLogState, verifyLog, workingTree } from '../../rules/index.js';
import { asError, asWarning, type Examination, type Finding } from './check.js';

export async function examineIssues(project: Project): Promise<Examination> {
  const { base_dir } = project.config.issues;
  if (!isFolder(resolve(project.root, base_dir))) {
    const remedy = 'Run `tiebreak init`, or correct issues.base_dir.';
    return { summary: 'none', findings: [asWarning({ path: base_dir, message: 'there is no such folder', remedy })] };
  }
  const warnings: Diagnostic[] = [];
  const backlog = await loadBacklog({ ...project, warn: (warning) => warnings.push(warning) });
  const unfinished = backlog.issues.filter((issue) => !isResolved(issue));
  const errors = [
    ...backlog.faults.map(({ diagnostic }) => diagnostic),
    ...unfinished.flatMap(({ damage }) => damage ?? []),
  ];
  const doubts = warnings.filter(
    (one) => !errors.some(({ path, message }) => path === one.path && message === one.message),
  );
  const active = backlog.issues.filter(isActive);
  const flagged = active.filter(({ decisionNeeded }) => decisionNeeded);
  return {
    summary: `${backlog.issues.length} read, ${active.length} active, ${flagged.length} with a decision needed`,
    findings: [
      ...errors.map(asError),
      ...dependencyOrder(backlog, unfinished).cycles.map((ids) =>
        cycle(
          ids,
          active.some(({ id }) => ids.includes(id)),
        ),
      ),
      ...doubts.map(asWarning),
      ...getDependencyGraph(backlog).dangling.map((link) =>
        asWarning({ remedy: 'Correct the id or remove it.', ...link }),
      ),
    ],
  };
}

function cycle(ids: readonly string[], holdsUpWork: boolean): Finding {
  return {
    level: holdsUpWork ? 'error' : 'warning',
    message: `a dependency cycle keeps ${ids.join(', ')} from ever starting`,
    remedy: 'Remove one of the blocked_by, depends_on or blocks links in it.',
  };
}

export async function examineLog(project: Project): Promise<Examination> {
  const state = await readLogState(project, workingTree(project), project.config);
  const { entries } = state.log;
  return {
    summary: `${entries.length} ${entries.length === 1 ? 'entry' : 'entries'}`,
    findings: await verifyLog(state),
  };
}
