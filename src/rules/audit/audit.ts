import { join } from 'node:path';
import { TiebreakError, UsageError } from '../../base/errors.js';
import { field, type Input } from '../../base/input.js';
import { somePaths } from '../../base/wording.js';
import { type Log, reachIn, soundLog } from '../../decisions/index.js';
import { readIssue } from '../../issues/index.js';
import { fs } from '../../platform/fs.js';
import { tryGit } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import { readLogState } from '../log-state.js';
import { revisionTree, type Snapshot, stagedTree, unknownRevision, workingTree } from '../snapshot.js';
import { revisionBaseline } from '../verify/baselines.js';
import { type Audit, auditChanges } from './audit-changes.js';
import { activeExceptions, bindingEntries, listRuleCommands } from './binding.js';
import { currentIssue, exceptedPlans } from './current-issue.js';
import { differingOnDisk, findCommit, getProjectFolder, getRepositoryTop, type Side } from './git-diff.js';
import type { Pending } from './hints.js';
import { readChanges, readWholeTree } from './read-changes.js';
import type { Finding, RuleRow } from './report.js';
import type { Commands } from './verdict.js';

export const AUDIT_INPUT = {
  staged: field.boolean('judge what the next commit will hold, and not the working tree'),
  base: field.text('judge the commits made since this branch left that git revision', { takes: 'revision' }),
  issue: field.text('judge the files that an issue plans to touch', { takes: 'id' }),
  all: field.boolean('judge every file of the working tree, so that old violations count too'),
  archetype: field.text('of the couplings, take only those of this archetype', { takes: 'name' }),
};

export interface AuditInput extends Input<typeof AUDIT_INPUT> {
  /** Lets the base revision's command checks run. Only a person's own command line may ask for that. */
  readonly runCommands?: boolean;
}

export interface AuditReport {
  /** False when a finding blocks. */
  readonly ok: boolean;
  /** What was judged, in words. */
  readonly judged: string;
  /** The issue whose exceptions count. */
  readonly issue: string | null;
  /** The project's folder within its repository. Paths start there. */
  readonly folder: string;
  /** How many files change. */
  readonly files: number;
  /** `defined_at` is where the log holds the entry. */
  readonly findings: readonly (Finding & { readonly defined_at: { path: string; line: number } | null })[];
  readonly rules: readonly RuleRow[];
}

type Subject = Omit<Audit, 'now' | 'archetype'> & { readonly judged: string };

/** The two ends of a diff. Before the first commit it has no older one. */
interface Comparison {
  readonly label: string;
  /** The revision whose command checks may run. */
  readonly base: string | undefined;
  /** Where the diff starts: the base, or the commit at which a branch left it. */
  readonly start: string | undefined;
  /** The commit that is being merged in. */
  readonly merged?: string;
  readonly side: Side;
  readonly snapshot: Snapshot;
  readonly isWholeTree?: boolean;
}

/** Judges a change by the rules and couplings. It reads the config from what it judges, not from `project.config`. */
export async function audit(project: Project, input: AuditInput = {}): Promise<AuditReport> {
  const { staged = false, all = false, base, issue, archetype, runCommands = false } = input;
  if ([staged, all, base !== undefined, issue !== undefined].filter(Boolean).length > 1) {
    throw new UsageError(
      (name) => `give only one of ${name('all')}, ${name('staged')}, ${name('base')} and ${name('issue')}`,
      {
        remedy: 'To say which issue a diff belongs to, set LL_ISSUE_ID.',
      },
    );
  }
  const compare = async (): Promise<Comparison> => {
    if (base !== undefined) return range(project, base);
    return { ...(await uncommitted(project, staged)), ...(all && { label: 'the whole tree', isWholeTree: true }) };
  };
  const subject = await (issue === undefined
    ? loadDiff(project, await compare(), runCommands)
    : loadPlan(project, issue));
  const logs = [subject.log, subject.pending?.log, subject.earlier].filter((log) => log !== undefined);
  const selects = (log: Log): boolean => bindingEntries(log, archetype).some(({ type }) => type === 'coupling');
  if (archetype !== undefined && !logs.some(selects)) {
    project.warn({ message: `no active coupling has the archetype ${JSON.stringify(archetype)}` });
  }
  const { findings, rules } = await auditChanges({ ...subject, archetype, now: project.clock.now() });
  const places = new Map(logs.toReversed().flatMap(listPlaces));
  return {
    ok: findings.every(({ level }) => level !== 'error'),
    judged: subject.judged,
    issue: subject.issue ?? null,
    folder: getProjectFolder(project),
    files: subject.changes.files.length,
    findings: findings.map((finding) => ({ ...finding, defined_at: places.get(finding.entry) ?? null })),
    rules,
  };
}

function listPlaces({ stored }: Log): [string, { path: string; line: number }][] {
  return stored.map(({ entry, path, line }) => [entry.id, { path, line }]);
}

async function loadPlan(opened: Project, id: string): Promise<Subject> {
  const { config, log } = await readLogState(opened, workingTree(opened));
  const project = { ...opened, config };
  const issue = await readIssue(project, id);
  const changes = await (await import('./planned-changes.js')).plannedChanges(project, issue);
  if (changes.files.length === 0) {
    project.warn({
      path: issue.path,
      message: 'it names no file to change',
      remedy: 'List them under Files to Modify.',
    });
  }
  const judged = `the plan of ${issue.id}`;
  return { judged, log: soundLog(project, log), changes, issue: issue.id, reach: reachIn(project) };
}

async function loadDiff(opened: Project, comparison: Comparison, runCommands: boolean): Promise<Subject> {
  const { label, base, start, side, merged, snapshot, isWholeTree } = comparison;
  const state = await readLogState(opened, snapshot);
  const project = { ...opened, config: state.config };
  const log = soundLog(project, state.log);
  const logAt = async (commit: string | undefined): Promise<Log | undefined> =>
    commit === undefined ? undefined : (await revisionBaseline(project, commit, state)).state.log;
  const [changes, issue, earlier, pending] = await Promise.all([
    isWholeTree ? readWholeTree(project) : readChanges(project, start, side, merged, snapshot),
    currentIssue(project),
    logAt(start),
    side === 'working tree' ? undefined : pendingLog(project, side === 'index' ? 'staged' : 'committed'),
  ]);
  const reach = reachIn(project);
  const differing = async (): Promise<string[]> =>
    (await differingOnDisk(project, side)).filter((path) => reach(path, []));
  const leftOut = typeof side === 'object' ? await differing() : [];
  if (leftOut.length > 0) {
    project.warn({ message: `only commits are judged, and not what differs on disk: ${somePaths(leftOut)}` });
  }
  const trusted = listRuleCommands(base === start ? earlier : await logAt(base));
  const timeoutSeconds = project.config.decisions.check_timeout_seconds;
  const run: Commands['run'] = async (line, options) => {
    const { runSandboxed } = await import('../../project/sandbox/run-sandboxed.js');
    const { showAsStaged } = await import('./show-as-staged.js');
    const change = {
      top: getRepositoryTop(project),
      start: typeof side === 'object' ? start : undefined,
      index: side === 'index' ? process.env.GIT_INDEX_FILE : undefined,
    };
    return showAsStaged(change, (env) =>
      runSandboxed(project, line, { ...options, env: { ...options.env, ...env }, role: 'command', cwd: project.root }),
    );
  };
  const commands = runCommands ? { trusted, base: start, timeoutSeconds, run, differing } : undefined;
  const exceptions = [log, pending?.log].flatMap((one) => (one ? activeExceptions(one) : []));
  const planned = issue === undefined ? await exceptedPlans(project, exceptions) : undefined;
  return { judged: label, log, changes, issue, planned, reach, earlier, pending, commands };
}

/** What can be read of the log on disk. A broken file that is no part of the change never blocks it. */
async function pendingLog(project: Project, until: Pending['until']): Promise<Pending | undefined> {
  try {
    return { log: (await readLogState(project, workingTree(project))).log, until };
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn(error.diagnostic);
    return undefined;
  }
}

async function uncommitted(project: Project, staged: boolean): Promise<Comparison> {
  const isMerging = project.git && fs.existsSync(join(project.git.gitDir, 'MERGE_HEAD'));
  const [head, merged] = await Promise.all([
    findCommit(project, 'HEAD'),
    isMerging ? findCommit(project, 'MERGE_HEAD') : undefined,
  ]);
  const older = { base: head, start: head, merged };
  return staged
    ? { ...older, label: 'the staged changes', side: 'index', snapshot: stagedTree(project) }
    : { ...older, label: 'the working tree', side: 'working tree', snapshot: workingTree(project) };
}

/** `REV`, `REV..TIP` or `REV...TIP`: what the tip has done since it left the revision, as a pull request shows it. */
async function range(project: Project, given: string): Promise<Comparison> {
  const [from = '', to] = given.split(/\.{2,3}(.*)/s);
  const tip = to || 'HEAD';
  const [base, commit] = [await knownCommit(project, from), await knownCommit(project, tip)];
  const { exitCode, stdout } = await tryGit(['merge-base', base, commit], { cwd: getRepositoryTop(project) });
  if (exitCode !== 0) {
    throw new TiebreakError(`${from} and ${tip} have no commit in common`, {
      remedy: 'In a shallow clone, run `git fetch --unshallow`.',
    });
  }
  const start = stdout.toString().trim();
  return { label: `${from}...${tip}`, base, start, side: { commit }, snapshot: revisionTree(project, commit) };
}

async function knownCommit(project: Project, revision: string): Promise<string> {
  const commit = await findCommit(project, revision);
  if (commit) return commit;
  throw unknownRevision(revision);
}
