import { join, resolve } from 'node:path';
import { TiebreakError, UsageError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import {
  type Entry,
  type EntryType,
  getStatus,
  hasExpired,
  isProvisional,
  type Log,
  pathInProject,
  type Ref,
  readLog,
  refHash,
  type Status,
  staysInside,
  summarizeEntry,
  traceLineage,
} from '../../decisions/index.js';
import { pathMatcher } from '../../formats/glob.js';
import { decodeLeniently } from '../../formats/utf8.js';
import { readBytes } from '../../platform/files.js';
import { openProject, type Project } from '../../project/project.js';
import { findEntriesNaming, listClaims } from '../governing.js';
import { canSupportAnswer, findAnswers, type Hit, type IndexedLog } from '../search/find.js';
import type { Quote } from '../search/grounding.js';
import type { ReadReference } from '../search/passages.js';
import { loadTextIndex } from '../search/text-index.js';
import type { RelatedEntry } from '../show.js';
import type { QuestionInput } from './input.js';

export interface Answer {
  readonly kind: 'question';
  readonly query: string;
  /** The text or evidence of an entry that holds, or once held, answers the question. */
  readonly grounded: boolean;
  /** The verdict in a sentence. */
  readonly summary: string;
  readonly search: {
    readonly mode: 'full-text' | 'full-text+embeddings';
    readonly embedding_model?: string;
    /** Why embeddings were not used, although a model is set. */
    readonly fallback?: string;
    readonly entries: number;
  };
  /** Best first. Without `grounded` they are only the nearest. */
  readonly results: FoundEntry[];
}

export interface FoundEntry
  extends Pick<Entry, 'id' | 'timestamp' | 'issue' | 'enforcement' | 'decided_by' | 'expires'> {
  readonly type: EntryType;
  /** The effective status. Only an active entry binds. */
  readonly status: Status;
  readonly provisional?: true;
  readonly expired?: boolean;
  readonly statement: string;
  /** Its own text or evidence holds most of the question. */
  readonly answers: boolean;
  readonly score: number;
  readonly coverage: number;
  /** The question's words that it lacks. */
  readonly missing: string[];
  readonly quotes: Quote[];
  /** Its chain of supersession, oldest first, with the entry itself. */
  readonly lineage: RelatedEntry[];
  readonly outcome: NonNullable<Entry['outcome']> | null;
  /** It is shown because it replaced this entry. */
  readonly replaces?: string;
  /** It bears on one of the targets. */
  readonly anchored?: boolean;
  /** The root of its project, when several were searched. */
  readonly repo?: string;
}

/** What the log says to a question, in its own words. */
export async function whyQuestion(
  project: Project,
  { query, targets = [], repos = [], limit = 3 }: QuestionInput,
): Promise<Answer> {
  const question = checked(query);
  const paths = targets.map((target) => pathInProject(project, target.replaceAll('\\', '/')));
  const sources = await openLogs(project, repos);
  const entries = sources.reduce((sum, { log }) => sum + log.entries.length, 0);
  const model = project.config.hosts.openai.embedding_model?.trim();
  const { nearness, fallback } =
    model && entries > 0
      ? await (await import('../search/meaning.js')).askEmbeddings(project, model, question, sources)
      : {};
  const anchored = new Set<Entry>(sources[0] && anchoredBy(sources[0].log, paths));
  const hits = findAnswers(sources, { question, limit, nearness, anchored });
  const grounded = hits.some(canSupportAnswer);
  const results = hits.slice(0, limit).map((hit) => ({
    ...foundEntry(hit, project.clock.now()),
    ...(anchored.has(hit.entry) && { anchored: true }),
    ...(sources.length > 1 && { repo: hit.source.root }),
  }));
  const mode = nearness ? 'full-text+embeddings' : 'full-text';
  const search = { mode, ...(nearness && { embedding_model: model }), ...(fallback && { fallback }), entries } as const;
  return { kind: 'question', query: question, grounded, summary: summarize(grounded, hits), search, results };
}

/** The entries of any status that best match some words, for a caller that wants a list and no verdict. */
export async function searchDecisions(
  project: Project,
  { query, limit = 10 }: Pick<QuestionInput, 'query' | 'limit'>,
): Promise<Pick<Answer, 'query' | 'search' | 'results'>> {
  const answer = await whyQuestion(project, { query, limit });
  return { query: answer.query, search: answer.search, results: answer.results };
}

function checked(query: string): string {
  if (query.length > LIMITS.questionCharacters) {
    const remedy = 'Ask about one decision, in a sentence.';
    throw new UsageError(`the question is longer than ${LIMITS.questionCharacters} characters`, { remedy });
  }
  if (query.trim() === '') throw new UsageError('the question is empty', { remedy: 'Say what to look for.' });
  return query.trim();
}

async function openLogs(project: Project, repos: readonly string[]): Promise<(IndexedLog & { root: string })[]> {
  const projects = new Map([[project.root, project]]);
  for (const repo of repos) {
    const other: Project = await openProject({
      ...{ cwd: resolve(project.root, repo), env: project.callerEnv, clock: project.clock },
      onWarning: (fault) => project.warn({ ...fault, message: `${fault.message} (in ${repo})` }),
    });
    if (!projects.has(other.root)) projects.set(other.root, other);
  }
  return Promise.all(
    [...projects.values()].map(async (each) => {
      const log = await readLog(each);
      if (each !== project && log.entries.length === 0)
        project.warn({ path: each.root, message: 'no decisions are recorded here' });
      const readReference = referenceReader(each);
      return { root: each.root, log, readReference, index: loadTextIndex(log.entries, each.cache, readReference) };
    }),
  );
}

function summarize(grounded: boolean, hits: readonly Pick<FoundEntry, 'answers' | 'status'>[]): string {
  if (hits.some(({ answers, status }) => answers && status === 'active')) return 'The log answers this.';
  if (grounded) return 'The log answers this, with an entry that no longer holds.';
  if (hits.some(({ answers }) => answers))
    return 'The log does not know: only a proposal speaks of this, and it is no ruling.';
  return 'The log does not know.';
}

/** The entries, of any status, that cover one of these files or folders, lie inside it, or name it in their text. */
function anchoredBy({ entries }: Pick<Log, 'entries'>, targets: readonly string[]): Entry[] {
  const paths = targets.filter((target) => target !== '');
  if (paths.length === 0) return [];
  const isInside = pathMatcher(paths);
  // A bare folder name such as `test` is an ordinary word too.
  const names = paths.filter((path) => /[./]/.test(path));
  const covering = new Set(findEntriesNaming(entries, paths).map(({ entry }) => entry));
  return entries.filter((entry) => {
    if (covering.has(entry) || listClaims(entry).some(({ pattern }) => isInside(pattern))) return true;
    const text = [entry.rule, entry.title, entry.rationale, entry.context].join('\n');
    return names.some((name) => text.includes(name));
  });
}

/** Reads each snapshot once. Only the very bytes that an entry recorded count as its evidence. */
function referenceReader(project: Project): ReadReference {
  const texts = new Map<string, string | undefined>();
  return (ref) => {
    const key = `${ref.hash} ${ref.path}`;
    if (!texts.has(key)) texts.set(key, read(project, ref));
    return texts.get(key);
  };
}

function read(project: Project, { path, hash }: Ref): string | undefined {
  try {
    const bytes =
      staysInside(path) && readBytes(join(project.root, path), { name: path, maxBytes: LIMITS.referenceBytes });
    if (bytes && refHash(bytes) === hash) return decodeLeniently(bytes);
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
  }
  const message = 'this reference is missing or not as it was recorded, so it is not searched';
  project.warn({ path, message, remedy: 'Run tiebreak verify.' });
  return undefined;
}

function foundEntry(
  { source: { log }, entry, status, answers, score, coverage, missing, quotes, replaces }: Hit<IndexedLog>,
  now: Date,
): FoundEntry {
  const { id, type, timestamp, issue, enforcement, decided_by, expires, outcome = null } = entry;
  return {
    ...{
      id,
      type,
      status,
      ...(isProvisional(entry) && { provisional: true as const }),
      statement: summarizeEntry(entry),
    },
    ...{ timestamp, issue, enforcement, decided_by, expires, outcome },
    ...{ answers, score: rounded(score), coverage: rounded(coverage), missing, quotes, replaces: replaces?.id },
    ...(type === 'exception' && { expired: hasExpired(entry, now) }),
    lineage: traceLineage(log, entry).map((other) => ({
      ...{ id: other.id, type: other.type, status: getStatus(log, other) },
      ...{ timestamp: other.timestamp, statement: summarizeEntry(other) },
    })),
  };
}

function rounded(value: number): number {
  return Math.round(value * 1000) / 1000;
}
