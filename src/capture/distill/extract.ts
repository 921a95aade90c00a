import { errorMessage, TiebreakError, UsageError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { addDerivedEntries, checkDate, type Entry, readSoundLog, withLogLock } from '../../decisions/index.js';
import { findFrontmatter } from '../../formats/frontmatter.js';
import { extractReplyFormat } from '../../formats/generated/extract-reply.js';
import { splitLines } from '../../formats/text.js';
import {
  getUsage,
  type Host,
  type HostResult,
  hostLabel,
  isFatal,
  type ModelHost,
  projectRedactor,
  selectHost,
  type Usage,
} from '../../hosts/index.js';
import {
  authoredText,
  type Issue,
  type IssueSummary,
  loadBacklog,
  readIssue,
  readIssueFile,
} from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { type Candidate, EXTRACT_STEP, ruleDraft } from './candidate.js';
import { finishedSince, namedBy } from './selections.js';
import { type Dropped, filterCandidates } from './sift.js';
import { statedRules } from './stated-rules.js';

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

interface Extraction {
  readonly host: Host;
  readonly minConfidence: number;
  readonly dryRun: boolean;
  /** What this extraction has added so far, which a dry run cannot find in the log. */
  readonly earlier: readonly Entry[];
  readonly signal?: AbortSignal;
}

interface Extracted {
  readonly added: Entry[];
  readonly dropped: Dropped[];
}

const INSTRUCTIONS = `You read one finished issue, and note what later work in this project should keep to.

A rule outlasts the issue: a convention that it set, or a mistake that must not be made again. The issue's own tasks,
its acceptance criteria, descriptions of how the code behaves, rejected options and general good advice are not rules.
Most issues hold none, and an empty list is a fine answer. Give at most ${LIMITS.rulesPerIssue}, each with:
- quote: the sentence of the issue that supports it, copied word for word. A rule without one is thrown away.
- rule: one short imperative sentence that makes sense to someone who has not read the issue.
- rationale: why, as the issue gives it.
- scope: global if it holds for the whole project, issue if only for the part that this issue touched.
- confidence: from 0 to 1, how sure you are that the authors meant it to last.`;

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
    usage: getUsage(host),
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

/** Asks the host for the rules of one issue, and adds those that hold up. */
async function extractRules(project: Project, issue: Issue, how: Extraction): Promise<HostResult<Extracted>> {
  const { content: redacted } = projectRedactor(project);
  const text = redacted(issue.text);
  const body = issueBody(text);
  const found: HostResult<Candidate[]> =
    how.host.kind === 'model'
      ? await askForRules(how.host, issue, body, how.signal)
      : { ok: true, value: statedRules(text, `${issue.id}: ${redacted(issue.title)}`) };
  if (!found.ok) return found;
  if (found.value.length === 0) return { ok: true, value: { added: [], dropped: [] } };

  const add = async (): Promise<Extracted> => {
    const entries = [...(await readSoundLog(project)).entries, ...how.earlier];
    const { kept, dropped } = filterCandidates(found.value, { body, entries, minConfidence: how.minConfidence });
    const drafts = kept.map((candidate) => ruleDraft(issue, how.host, candidate));
    return { added: drafts.length > 0 ? (await addDerivedEntries(project, drafts, how)).added : [], dropped };
  };
  // The lock is not held while a model thinks, so duplicates are looked for only now.
  return { ok: true, value: await (how.dryRun ? add() : withLogLock(project, add)) };
}

/** What steps generated is left out: a rule must not rest on our own earlier guess. */
function issueBody(text: string): string {
  const lines = splitLines(authoredText(text)).slice((findFrontmatter(text)?.close ?? -1) + 1);
  return lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** `body` is what the quotes are later checked against. */
async function askForRules(
  host: ModelHost,
  issue: Issue,
  body: string,
  signal: AbortSignal | undefined,
): Promise<HostResult<Candidate[]>> {
  const result = await host.ask({
    step: EXTRACT_STEP,
    issueId: issue.id,
    instructions: INSTRUCTIONS,
    material: `Issue ${issue.id}\n\n${withoutMiddle(body)}`,
    reply: extractReplyFormat,
    signal,
  });
  return result.ok ? { ok: true, value: result.value.candidates } : result;
}

/** The problem stands at the start of an issue, and what came of it at the end. */
function withoutMiddle(text: string): string {
  if (text.length <= LIMITS.extractCharacters) return text;
  const half = LIMITS.extractCharacters / 2;
  return Buffer.from(`${text.slice(0, half)}\n\n[The middle is left out.]\n\n${text.slice(-half)}`).toString();
}
