import { type DiffRow, getRepositoryTop, type Lines, linesOfBlobs } from '../../../rules/index.js';
import type { Candidate } from './candidate.js';

/** A changed file with both its texts. A side that is no regular file has no lines. */
export interface Edit extends DiffRow {
  readonly old: Lines;
  readonly now: Lines;
}

export async function readEdits({ project, rows }: Candidate): Promise<Edit[]> {
  const ids = rows.flatMap(({ before, after }) => [before, after]).filter((id) => id !== undefined);
  const blobs = await linesOfBlobs(getRepositoryTop(project), ids);
  return rows.map((row) => ({
    ...row,
    old: blobs.get(row.before ?? '') ?? [],
    now: blobs.get(row.after ?? '') ?? [],
  }));
}

/** The indexes of those `lines` that `others` lack, or hold less often. A moved line is not among them. */
export function surplus(lines: Lines, others: Lines): number[] {
  const counts = new Map<string, number>();
  for (const line of textLines(others)) counts.set(line, (counts.get(line) ?? 0) + 1);
  return textLines(lines).flatMap((line, index) => {
    const left = counts.get(line) ?? 0;
    counts.set(line, left - 1);
    return left > 0 ? [] : [index];
  });
}

export function textLines(lines: Lines): readonly string[] {
  return typeof lines === 'string' ? [] : lines;
}
