import { passageHash } from '../../formats/passages.js';
import { cutAtWord, splitSentences, trimClause } from '../../formats/words/sentences.js';
import type { Candidate } from '../candidate.js';

const BORROWED =
  /(?:^|\/)(?:node_modules|vendor|third[_-]?party|site-packages|dist|fixtures?|__fixtures__|__snapshots__|testdata)\/|\.min\.\w+$|\.(?:lock|map|snap|patch|diff|svg|jsonl?|csv)$/i;

const TITLE_CHARACTERS = 80;

/** False for copied code, build output and test data, whose reasons are not this project's. */
export function isOwnFile(path: string): boolean {
  return !BORROWED.test(path);
}

/** The same words in several places are one candidate, cited at the first and governing the files of all. */
export function oncePerKey(candidates: readonly Candidate[]): Candidate[] {
  const byKey = new Map<string, { first: Candidate; files: Set<string> }>();
  for (const candidate of candidates) {
    const group = byKey.get(candidate.key) ?? { first: candidate, files: new Set() };
    for (const file of candidate.files) group.files.add(file);
    byKey.set(candidate.key, group);
  }
  return Array.from(byKey.values(), ({ first, files }) => ({ ...first, files: [...files] }));
}

export function makeTitle(decision: string): string {
  const [first = decision] = splitSentences(decision);
  const title = trimClause(cutAtWord(first.replaceAll('**', ''), TITLE_CHARACTERS));
  // An identifier keeps its case.
  return title.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}

/** Names a decision by its words alone, so that it stays the same when it is moved, wrapped anew or reasoned anew. */
export function decisionKey(decision: string): string {
  return passageHash(decision).slice(0, 32);
}
