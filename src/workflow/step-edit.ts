import { TiebreakError } from '../base/errors.js';
import { findFrontmatter } from '../formats/frontmatter.js';
import { splitLines } from '../formats/text.js';
import type { Issue } from '../issues/index.js';
import { contentHash, editIssue, readIssue, withText } from '../issues/index.js';
import type { StepContext } from './steps/context.js';

export interface Edited {
  readonly before: Issue;
  /** As it now is, or in a dry run would be. */
  readonly after: Issue;
  readonly changed: boolean;
}

type Edit = (issue: Issue) => string;

const ATTEMPTS = 2;

/**
 * Lets a step think for as long as it needs with no lock held, then applies the edit that it returns. If the issue's
 * text changed meanwhile, the result is about something else: it is dropped, and the step thinks again.
 */
export async function thinkThenEdit(
  { project, dryRun, signal }: StepContext,
  id: string,
  think: (issue: Issue) => Promise<Edit>,
): Promise<Edited> {
  for (let attempt = 1; ; attempt++) {
    const read = await readIssue(project, id);
    const edit = await think(read);
    signal?.throwIfAborted();
    const text = edit(read);
    if (text === read.text) return { before: read, after: read, changed: false };
    if (dryRun) {
      project.drafts?.set(read.path, text);
      return { before: read, after: withText(read, text), changed: true };
    }

    let before: Issue | undefined;
    const after = await editIssue(project, read.id, (current) => {
      if (current.text !== read.text && contentHash(current.text) !== contentHash(read.text)) return current.text;
      before = current;
      return current.text === read.text ? text : edit(current);
    });
    if (before) return { before, after, changed: after.text !== before.text };
    if (attempt === ATTEMPTS) {
      throw new TiebreakError('the issue kept changing while it was being worked on, so nothing was written', {
        path: read.path,
        remedy: 'Run again once it has been saved.',
      });
    }
  }
}

/** The lines of an edit that tell a reader something new: no frontmatter, markers or Session Log. */
export function addedLines({ before, after }: Edited): string[] {
  const old = new Set(splitLines(before.text));
  return splitLines(after.text)
    .slice((findFrontmatter(after.text)?.close ?? -1) + 1)
    .filter((line) => line !== '' && !old.has(line) && !/^(<!--|## Session Log|- `\/ll:)/.test(line));
}
