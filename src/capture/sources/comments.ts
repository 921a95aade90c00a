import { classifyFile } from '../../formats/file-kinds.js';
import {
  type CommentedChoice,
  findMarkedChoices,
  findReasonedComments,
  HAS_MARKER,
} from '../../formats/rationale/markers.js';
import type { Candidate, FileSource, SourceName } from '../candidate.js';
import { importedBy, importerCounts } from './centrality.js';
import { isOwnFile, oncePerKey } from './own-text.js';
import { keyOf, titleOf } from './sentences.js';

// Comments from a whole repository are more proposals than anyone reviews.
const CENTRAL_FILES = 30;

interface CodeFile {
  readonly path: string;
  readonly imports: readonly string[];
  readonly candidates: readonly Candidate[];
}

/** Comments that give a choice and its reason, in the files that most others import. */
export const commentSource: FileSource<CodeFile> = {
  name: 'comment',
  wants: (path) => classifyFile(path) === 'code' && isOwnFile(path),
  read(path, text) {
    const imports = [...new Set(importedBy(path, text))];
    const candidates = findReasonedComments(text).map((found) => toCandidate('comment', path, found));
    return imports.length + candidates.length > 0 ? [{ path, imports, candidates }] : [];
  },
  finish(files, { paths }) {
    if (files.every(({ candidates }) => candidates.length === 0)) return [];
    const importers = importerCounts(files, paths);
    const reasoned = new Map(files.map(({ path, candidates }) => [path, candidates]));
    const ranked = paths
      .filter(commentSource.wants)
      .map((path) => ({ count: importers(path), candidates: reasoned.get(path) ?? [] }))
      .sort((one, other) => other.count - one.count || other.candidates.length - one.candidates.length);
    return oncePerKey(ranked.slice(0, CENTRAL_FILES).flatMap(({ candidates }) => candidates));
  },
};

/** Comments that open with an upper-case tag such as `WHY:`. */
export const markerSource: FileSource = {
  name: 'inline_marker',
  wants: isOwnFile,
  prefilter: HAS_MARKER,
  read: (path, text) => findMarkedChoices(path, text).map((found) => toCandidate('inline_marker', path, found)),
  finish: oncePerKey,
};

function toCandidate(source: SourceName, path: string, { statement, text, heading }: CommentedChoice): Candidate {
  const span = { path, ...(heading.length > 0 && { heading }), text };
  const { decision } = statement;
  return { source, key: keyOf(decision), title: titleOf(decision), ...statement, files: [path], span };
}
