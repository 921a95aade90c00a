import type { Log } from '../../decisions/index.js';
import { readSoundLog } from '../../decisions/index.js';
import { getUsage, hostLabel, selectHost, type Usage } from '../../hosts/index.js';
import { readIssue } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { issueSubject } from './issue-subject.js';
import { diffOfIssue, diffSince, withoutSecrets } from './landed-diff.js';
import { type Finding, reconcile } from './reconcile.js';
import { type Captured, record } from './record.js';
import { CAPTURE_STEP, type Skipped, type Subject } from './subject.js';
import { isWorkflow, missingWorkflow, workflowSubject } from './workflow-subject.js';

export interface CaptureInput {
  /** An issue's id, or a compozy workflow's slug. */
  readonly target: string;
  /** Compares `base...HEAD`, in place of the issue's commits or the main branch. */
  readonly base?: string;
  readonly host?: string;
  readonly dryRun?: boolean;
  readonly signal?: AbortSignal;
}

export interface CaptureReport {
  readonly target: string;
  readonly host: string;
  readonly dry_run: boolean;
  /** Why there is no usable diff, or null. */
  readonly degraded: string | null;
  readonly notes: readonly string[];
  readonly captured: readonly Captured[];
  /** The ids of the entries that were up to date. */
  readonly unchanged: readonly string[];
  readonly skipped: readonly Skipped[];
  readonly usage: Usage;
}

/** Compares what was decided with what was built. Every decision is judged before the first is written. */
export async function captureDecisions(project: Project, input: CaptureInput): Promise<CaptureReport> {
  const { dryRun = false, signal } = input;
  const log = await readSoundLog(project);
  const subject = withoutSecrets(project, await readSubject(project, log, input));
  const host = await selectHost(project, { host: input.host });
  const findings: Finding[] = [];
  const unchanged: string[] = [];
  const skipped = [...subject.skipped];
  for (const plan of subject.plans) {
    signal?.throwIfAborted();
    const result = await reconcile(plan, { log, subject, host, signal });
    if ('unchanged' in result) unchanged.push(result.unchanged.id);
    else if ('plan' in result) findings.push(result);
    else skipped.push(result);
  }
  const label = hostLabel(host, CAPTURE_STEP);
  const captured = await record(project, findings, { log, subject, by: { kind: 'host', host: label }, dryRun });
  const notes = [
    ...(subject.kind === 'workflow' && subject.reviews.length === 0 ? ['There are no review files.'] : []),
    ...(subject.checks ? [] : ['No check results are recorded.']),
  ];
  return {
    ...{ target: subject.name, host: label, dry_run: dryRun },
    degraded: 'unusable' in subject.diff ? subject.diff.unusable : null,
    ...{ notes, captured, unchanged, skipped, usage: getUsage(host) },
  };
}

async function readSubject(project: Project, log: Log, { target, base }: CaptureInput): Promise<Subject> {
  if (isWorkflow(project, target)) return workflowSubject(project, target, base);
  if (!/^(?:p\d-)?(?:[a-z]+-)?\d+$/i.test(target)) throw missingWorkflow(project, target);
  const issue = await readIssue(project, target);
  return issueSubject(project, log, issue, () =>
    base === undefined ? diffOfIssue(project, issue.id) : diffSince(project, base),
  );
}
