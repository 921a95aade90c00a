import type { Project } from '../../project/project.js';
import { readExcerpt } from '../refs/excerpt.js';
import { toSnapshot } from '../refs/ref.js';

export interface RefPreview {
  /** What to give `--ref` to attach this very text. */
  readonly source: string;
  readonly revision: string | null;
  /** Where the snapshot would be kept. */
  readonly path: string;
  readonly hash: string;
  readonly headings: readonly { level: number; text: string; anchor: string; line: number }[];
  readonly content: string;
}

/** What `--ref` would attach. It writes nothing. */
export async function previewRef(
  project: Project,
  { spec, exclude }: { spec: string; exclude?: readonly string[] },
): Promise<RefPreview> {
  const excerpt = await readExcerpt(project, spec, exclude);
  return {
    source: excerpt.source,
    revision: excerpt.revision ?? null,
    ...toSnapshot(excerpt),
    headings: excerpt.sections.map(({ level, text, anchor, start }) => ({ level, text, anchor, line: start + 1 })),
    content: excerpt.text,
  };
}
