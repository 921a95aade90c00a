import { TiebreakError } from '../../base/errors.js';
import type { Entry } from '../../decisions/index.js';
import { createEmbedder, Failed, projectRedactor } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';
import type { Shelf } from '../search/find.js';
import { nearnessTo } from '../search/meaning.js';
import { passagesOf } from '../search/passages.js';

/** Each entry's nearness to a question, or why it cannot be had. Only this project's server is asked, for every log. */
export async function askEmbeddings(
  project: Project,
  model: string,
  question: string,
  shelves: readonly (Shelf & { readonly root: string })[],
): Promise<{ nearness?: Map<Entry, number>; fallback?: string }> {
  const collections = shelves.map(({ root, log, readReference }) => ({
    name: root === project.root ? '.' : root,
    passages: new Map(log.entries.map((entry) => [entry, passagesOf(entry, readReference)])),
  }));
  try {
    return { nearness: await nearnessTo(question, collections, createEmbedder(project, model), project.cache) };
  } catch (error) {
    if (!(error instanceof Failed || error instanceof TiebreakError)) throw error;
    const fallback = projectRedactor(project).content(error instanceof Failed ? error.failure.message : error.message);
    project.warn({ message: `searching by full text alone, without embeddings: ${fallback}` });
    return { fallback };
  }
}
