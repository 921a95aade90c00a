import { TiebreakError } from '../../base/errors.js';
import { sha256, shortHash } from '../../base/hash.js';
import type { Entry } from '../../decisions/index.js';
import { createEmbedder, type Embedder, Failed, projectRedactor } from '../../hosts/index.js';
import type { Cache } from '../../platform/cache.js';
import type { Project } from '../../project/project.js';
import type { IndexedLog } from './find.js';
import { entryPassages, type Passage } from './passages.js';

/** One log, with the name under which its vectors are kept. */
export interface Collection {
  readonly name: string;
  readonly passages: ReadonlyMap<Entry, readonly Passage[]>;
}

// Small models read some 256 to 512 tokens, and several servers refuse a longer text.
const TEXT_CHARACTERS = 1000;
const EVIDENCE_TEXTS = 8;
const BATCH = 32;

/** How near each entry's nearest passage is to the question, as a cosine. Only texts not met before are sent. */
async function measureSimilarity(
  question: string,
  collections: readonly Collection[],
  embedder: Embedder,
  cache: Cache,
): Promise<Map<Entry, number>> {
  const [numbers = []] = await embedder.embed([question.slice(0, TEXT_CHARACTERS)]);
  const asked = packed(numbers);
  const nearness = new Map<Entry, number>();
  for (const { name, passages } of collections) {
    const texts = new Map([...passages].map(([entry, own]) => [entry, embeddedTexts(own)]));
    const place = { name: `embeddings-${shortHash(name)}`, key: `${embedder.identity} ${asked.length}` };
    const vectors = await loadVectors([...texts.values()].flat(), embedder, cache, place);
    for (const [entry, own] of texts) {
      nearness.set(entry, Math.max(0, ...own.map((text) => cosine(asked, vectors.get(text)))));
    }
  }
  return nearness;
}

function embeddedTexts(passages: readonly Passage[]): string[] {
  const own = passages.filter(({ kind }) => kind !== 'evidence').map(({ text }) => text);
  const evidence = passages.filter(({ kind }) => kind === 'evidence').map(({ text }) => text);
  return [own.join('\n'), ...evidence.slice(0, EVIDENCE_TEXTS)]
    .filter((text) => text !== '')
    .map((text) => text.slice(0, TEXT_CHARACTERS).replace(/[\ud800-\udbff]$/, ''));
}

async function loadVectors(
  texts: readonly string[],
  embedder: Embedder,
  cache: Cache,
  { name, key }: { name: string; key: string },
): Promise<Map<string, Int8Array>> {
  const stored = new Map(cache.read<[string, string][]>(name, key));
  const vectors = new Map<string, Int8Array>();
  const missing = [...new Set(texts)].filter((text) => {
    const known = stored.get(sha256(text));
    if (known !== undefined) vectors.set(text, new Int8Array(Buffer.from(known, 'base64')));
    return known === undefined;
  });
  const before = vectors.size;
  try {
    for (let start = 0; start < missing.length; start += BATCH) {
      const batch = missing.slice(start, start + BATCH);
      const embedded = await embedder.embed(batch);
      for (const [index, text] of batch.entries()) vectors.set(text, packed(embedded[index] ?? []));
    }
  } finally {
    // What was paid for is kept, even when a later batch fails.
    if (vectors.size > before) {
      cache.write(
        name,
        key,
        [...vectors].map(([text, vector]) => [sha256(text), Buffer.from(vector).toString('base64')]),
      );
    }
  }
  return vectors;
}

/** A byte for each number is enough to rank by, and a cosine ignores the scale. */
function packed(numbers: readonly number[]): Int8Array {
  const largest = numbers.reduce((most, number) => Math.max(most, Math.abs(number)), 0) || 1;
  return Int8Array.from(numbers, (number) => Math.round((number / largest) * 127));
}

function cosine(one: Int8Array, other: Int8Array | undefined): number {
  let [product, oneSquared, otherSquared] = [0, 0, 0];
  for (let index = 0; index < one.length; index++) {
    const a = one[index] ?? 0;
    const b = other?.[index] ?? 0;
    product += a * b;
    oneSquared += a * a;
    otherSquared += b * b;
  }
  return product === 0 ? 0 : product / Math.sqrt(oneSquared * otherSquared);
}

/** Each entry's nearness to a question, or why it cannot be had. Only this project's server is asked, for every log. */
export async function askEmbeddings(
  project: Project,
  model: string,
  question: string,
  sources: readonly (IndexedLog & { readonly root: string })[],
): Promise<{ nearness?: Map<Entry, number>; fallback?: string }> {
  const collections = sources.map(({ root, log, readReference }) => ({
    name: root === project.root ? '.' : root,
    passages: new Map(log.entries.map((entry) => [entry, entryPassages(entry, readReference)])),
  }));
  try {
    return { nearness: await measureSimilarity(question, collections, createEmbedder(project, model), project.cache) };
  } catch (error) {
    if (!(error instanceof Failed || error instanceof TiebreakError)) throw error;
    const fallback = projectRedactor(project).content(error instanceof Failed ? error.failure.message : error.message);
    project.warn({ message: `searching by full text alone, without embeddings: ${fallback}` });
    return { fallback };
  }
}
