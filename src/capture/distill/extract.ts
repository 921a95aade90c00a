import { errorMessage, TiebreakError, UsageError } from '../../base/errors.js';
import type { Entry } from '../../decisions/index.js';
import { checkDate, readSoundLog } from '../../decisions/index.js';
import { type Host, hostLabel, isFatal, selectHost, type Usage, usageOf } from '../../hosts/index.js';
import type { IssueSummary } from '../../issues/index.js';
import { loadBacklog, readIssue, readIssueFile } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { EXTRACT_STEP } from './candidate.js';
import { type Extraction, extractRules } from './extract-rules.js';
import { finishedSince, namedBy } from './finished.js';
import type { Dropped } from './sift.js';

export interface ExtractInput {
  /** A date or time. Only issues finished then or later are read. */
  readonly since?: string;
  readonly issue?: string;
  /** Asks the host, and writes nothing. */
  readonly dryRun?: boolean;
  /** From 0 to 1; 0.7 by default. */
  readonly minConfidence?: number;
  /** Also reads the issues that an entry already names. */
  readonly force?: boolean;
  /** A name, or a host that is open already and shares its caps with other work. */
  readonly host?: string | Host;
  readonly legacyFallback?: boolean;
  /** Ends the work early. What was added stays, and the report says that it stopped. */
  readonly signal?: AbortSignal;
  /** Hears of each issue before it is read. `number` counts from 1. */
  readonly onProgress?: (progress: { issue: string; number: number; total: number; host: Host['kind'] }) => void;
}

export interface ExtractReport {
  readonly host: string;
  readonly dry_run: boolean;
  /** How many issues the host answered for. */
  readonly examined: number;
  readonly added: readonly Entry[];
  readonly dropped: readonly (Dropped & { readonly issue: string })[];
  /** The issues that an entry already names. */
  readonly skipped: readonly string[];
  readonly failed: readonly { readonly issue: string; readonly message: string }[];
  /** Why it ended early, or null. */
  readonly stopped: string | null;
  /** The issues that it did not get to. */
  readonly remaining: readonly string[];
  readonly usage: Usage;
}

/** Turns finished issues into advisory rules. Each issue's rules are written before the next is read. */
export async function extractFromCompleted(project: Project, input: ExtractInput = {}): Promise<ExtractReport> {
  const { dryRun = false, minConfidence = 0.7, signal } = input;
  if (!(minConfidence >= 0 && minConfidence <= 1)) throw new UsageError('--min-confidence must be from 0 to 1');
  const finished = await finishedIssues(project, input);
  const { entries } = await readSoundLog(project);
  const isNamed = namedBy(input.force ? [] : entries);
  const queue = finished.filter((issue) => !isNamed(issue));
  const host = typeof input.host === 'object' ? input.host : await selectHost(project, { ...input, host: input.host });

  const added: Entry[] = [];
  const dropped: ExtractReport['dropped'][number][] = [];
  const failed: ExtractReport['failed'][number][] = [];
  let examined = 0;
  let stopped: string | null = null;
  for (const [index, issue] of queue.entries()) {
    input.onProgress?.({ issue: issue.id, number: index + 1, total: queue.length, host: host.kind });
    const result = await attempt(project, issue, { host, minConfidence, dryRun, earlier: added, signal });
    if ('stopped' in result) {
      stopped = result.stopped;
      break;
    }
    if ('failed' in result) {
      project.warn({ path: issue.path, message: `no rules were extracted: ${result.failed}` });
      failed.push({ issue: issue.id, message: result.failed });
      continue;
    }
    examined++;
    added.push(...result.added);
    dropped.push(...result.dropped.map((drop) => ({ issue: issue.id, ...drop })));
  }
  return {
    ...{ host: hostLabel(host, EXTRACT_STEP), dry_run: dryRun, examined, added, dropped },
    ...{ skipped: finished.filter(isNamed).map(({ id }) => id), failed, stopped },
    remaining: queue.slice(examined + failed.length).map(({ id }) => id),
    usage: usageOf(host),
  };
}

async function finishedIssues(project: Project, { issue: id, since }: ExtractInput): Promise<IssueSummary[]> {
  if (since !== undefined) checkDate('since', since);
  const named = id === undefined ? undefined : await readIssue(project, id);
  if (named && named.status !== 'done') {
    throw new TiebreakError(`${named.id} is ${named.status}, and rules come only from issues that are done`);
  }
  const issues = named ? [named] : (await loadBacklog(project)).issues;
  return issues.filter((one) => one.status === 'done' && (since === undefined || finishedSince(project, one, since)));
}

type Attempt = { added: Entry[]; dropped: Dropped[] } | { failed: string } | { stopped: string };

async function attempt(project: Project, issue: IssueSummary, how: Extraction): Promise<Attempt> {
  try {
    // `builtin` never waits for anything, and Ctrl-C is heard only between turns of the event loop.
    await new Promise(setImmediate);
    how.signal?.throwIfAborted();
    const result = await extractRules(project, await readIssueFile(project, issue), how);
    if (result.ok) return result.value;
    return isFatal(result.failure) ? { stopped: result.failure.message } : { failed: result.failure.message };
  } catch (error) {
    if (how.signal?.aborted) return { stopped: errorMessage(how.signal.reason) };
    if (!(error instanceof TiebreakError)) throw error;
    // A fault in another file is one of the log, and would waste every later call too.
    const { path = issue.path } = error.diagnostic;
    return path === issue.path ? { failed: error.diagnostic.message } : { stopped: error.message };
  }
}
