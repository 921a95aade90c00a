import { resolve } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { type Entry, type Log, pathInProject, readLog } from '../../decisions/index.js';
import { pathMatcher } from '../../formats/glob.js';
import { openProject, type Project } from '../../project/project.js';
import { claimsOf, naming } from '../governing.js';
import { findAnswers, isGround, type Shelf } from '../search/find.js';
import { referenceReader } from '../search/references.js';
import { textIndexOf } from '../search/text-index.js';
import type { QuestionInput } from './input.js';
import { type FoundEntry, foundEntry } from './result.js';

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

/** What the log says to a question, in its own words. */
export async function whyQuestion(
  project: Project,
  { query, targets = [], repos = [], limit = 3 }: QuestionInput,
): Promise<Answer> {
  const question = checked(query);
  const paths = targets.map((target) => pathInProject(project, target.replaceAll('\\', '/')));
  const shelves = await openShelves(project, repos);
  const entries = shelves.reduce((sum, { log }) => sum + log.entries.length, 0);
  const model = project.config.hosts.openai.embedding_model?.trim();
  const { nearness, fallback } =
    model && entries > 0
      ? await (await import('./embeddings.js')).askEmbeddings(project, model, question, shelves)
      : {};
  const anchored = new Set<Entry>(shelves[0] && anchoredBy(shelves[0].log, paths));
  const hits = findAnswers(shelves, { question, limit, nearness, anchored });
  const grounded = hits.some(isGround);
  const results = hits.slice(0, limit).map((hit) => ({
    ...foundEntry(hit, project.clock.now()),
    ...(anchored.has(hit.entry) && { anchored: true }),
    ...(shelves.length > 1 && { repo: hit.shelf.root }),
  }));
  const mode = nearness ? 'full-text+embeddings' : 'full-text';
  const search = { mode, ...(nearness && { embedding_model: model }), ...(fallback && { fallback }), entries } as const;
  return { kind: 'question', query: question, grounded, summary: summaryOf(grounded, hits), search, results };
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

async function openShelves(project: Project, repos: readonly string[]): Promise<(Shelf & { root: string })[]> {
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
      return { root: each.root, log, readReference, index: textIndexOf(log.entries, each.cache, readReference) };
    }),
  );
}

function summaryOf(grounded: boolean, hits: readonly Pick<FoundEntry, 'answers' | 'status'>[]): string {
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
  const covering = new Set(naming(entries, paths).map(({ entry }) => entry));
  return entries.filter((entry) => {
    if (covering.has(entry) || claimsOf(entry).some(({ pattern }) => isInside(pattern))) return true;
    const text = [entry.rule, entry.title, entry.rationale, entry.context].join('\n');
    return names.some((name) => text.includes(name));
  });
}
