// `verify` and `audit`, by the base commit's log.
import { formatDiagnostic } from '../../../base/diagnostics.js';
import { TiebreakError } from '../../../base/errors.js';
import { type Fault, type Log, reachIn, soundLog } from '../../../decisions/index.js';
import { projectRedactor } from '../../../hosts/index.js';
import { runSandboxed } from '../../../project/sandbox/run-sandboxed.js';
import {
  activeExceptions,
  auditChanges,
  changesOf,
  commandsOf,
  coversThis,
  explanationOf,
  type Finding,
  folderOf,
  type LogState,
  logStateOf,
  notAmong,
  readChanges,
  revisionTree,
  verifyLog,
  workingTree,
} from '../../../rules/index.js';
import { checkoutGit, tipOf } from '../../../workspace/index.js';
import { bullets, type Candidate, type Objection } from './candidate.js';

export interface Logs {
  readonly base: LogState;
  /** The checkout's. Its rules bind at once; its exceptions and retirements only once they are committed. */
  readonly pending: Log;
}

const MOST_FINDINGS = 30;

/** An unreadable file may hold a rule, so it is an error, and none that the agent could mend. */
export async function logsOf({ project, config, before }: Candidate): Promise<Logs> {
  const base = await logStateOf(project, before, config);
  soundLog(project, base.log);
  return { base, pending: soundLog(project, (await logStateOf(project, workingTree(project), project.config)).log) };
}

/** The work leaves the log as it was, but may change a file that an entry refers to. */
export async function logFaults({ after }: Candidate, { base }: Logs): Promise<Objection[]> {
  const errorsOf = async (state: LogState): Promise<Fault[]> =>
    (await verifyLog(state)).filter(({ level }) => level === 'error');
  const errors = await errorsOf({ ...base, snapshot: after });
  const [first] = errors;
  if (!first) return [];
  const known = new Set((await errorsOf(base)).map(formatDiagnostic));
  const old = errors.find((fault) => known.has(formatDiagnostic(fault)));
  if (old) {
    const remedy = 'No work can land until `tiebreak verify` passes on the branch that it lands on.';
    throw new TiebreakError(old.message, { path: old.path, line: old.line, remedy });
  }
  const told = (fault: Fault): string => formatDiagnostic({ ...fault, remedy: undefined });
  const advice = `${bullets(errors.map(told))}\n\nThe decisions log refers to these files. Put them back as they were.`;
  return [{ reason: `verify fails: ${told(first)}`, advice }];
}

/** Rules' commands run in the worktree, which must hold exactly the candidate. */
export async function violations(candidate: Candidate, logs: Logs, signal?: AbortSignal): Promise<Objection[]> {
  const { project, config, work, commit, rows } = candidate;
  const isWholeRepository = folderOf(project) === '';
  const { findings } = await auditChanges({
    log: logs.base.log,
    pending: { log: logs.pending, until: 'committed' },
    changes: isWholeRepository
      ? changesOf(project, { commit }, [rows])
      : await readChanges(project, work.base, { commit }),
    issue: work.id,
    now: project.clock.now(),
    reach: reachIn({ ...project, config }),
    commands: {
      trusted: commandsOf(logs.base.log),
      base: work.base,
      timeoutSeconds: config.decisions.check_timeout_seconds,
      differing: async () => [],
      run: (line, options) =>
        runSandboxed({ ...project, config }, line, { ...options, role: 'command', cwd: work.root, signal }),
    },
  });
  for (const finding of findings.filter(({ level }) => level === 'warning')) {
    project.warn({ message: `${work.id}: ${summaryOf(finding)}` });
  }
  const errors = findings.filter(({ level }) => level === 'error');
  const [first] = errors;
  if (!first) return [];
  const allowed = await awaitingCommit(candidate, logs.pending, errors);
  if (allowed) {
    const cause = `audit fails: ${summaryOf(allowed.finding)}, and no repair is tried`;
    const remedy = `${allowed.hint} (on ${work.target}). Then run the issue again.`;
    throw new TiebreakError(projectRedactor(project).content(cause), { remedy });
  }
  const more = errors.length > 1 ? `, and ${errors.length - 1} more` : '';
  const texts = errors.slice(0, MOST_FINDINGS).map((finding) =>
    // How to record an exception is for a person to read.
    [placed(finding), ...explanationOf({ ...finding, hints: [], exception_command: null })].join('\n  '),
  );
  const closing =
    'Change the work so that it keeps to these. Only a person can grant an exception: ask if you need one.';
  return [
    {
      reason: `audit fails: ${summaryOf(first)}${more}`,
      hint: first.hints[0],
      advice: `${bullets(texts)}\n\n${closing}`,
    },
  ];
}

function placed({ path, line, detail }: Finding): string {
  return formatDiagnostic({ path: path ?? undefined, line: line ?? undefined, message: detail });
}

function summaryOf(finding: Finding): string {
  return `${placed(finding)} (${finding.kind} ${finding.entry}: ${finding.rule})`;
}

/** A finding that a person has allowed, and only has yet to commit that, with the hint that says how. */
async function awaitingCommit(
  { project, work, config }: Candidate,
  pending: Log,
  findings: readonly Finding[],
): Promise<{ finding: Finding; hint: string } | undefined> {
  const covered = activeExceptions(pending).flatMap((exception) =>
    findings.flatMap((finding) =>
      finding.hints
        .filter((hint) => hint.startsWith(coversThis(exception)))
        .map((hint) => ({ exception, finding, hint })),
    ),
  );
  if (covered.length === 0) return undefined;
  // One that was committed while the agent worked comes in with the next repair.
  const tip = (await tipOf(checkoutGit(project), work.target)) ?? work.base;
  const committed = activeExceptions((await logStateOf(project, revisionTree(project, tip), config)).log);
  return covered.find(({ exception }) => notAmong([exception], committed).length > 0);
}
