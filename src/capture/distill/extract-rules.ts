import type { Entry } from '../../decisions/index.js';
import { addDerivedEntries, readSoundLog, withLogLock } from '../../decisions/index.js';
import { findFrontmatter } from '../../formats/frontmatter.js';
import { splitLines } from '../../formats/text.js';
import type { Host, HostResult } from '../../hosts/index.js';
import { projectRedactor } from '../../hosts/index.js';
import type { Issue } from '../../issues/index.js';
import { authoredText } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { askForRules } from './ask-model.js';
import { type Candidate, ruleDraft } from './candidate.js';
import { type Dropped, sift } from './sift.js';
import { statedRules } from './stated-rules.js';

export interface Extraction {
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

/** Asks the host for the rules of one issue, and adds those that hold up. */
export async function extractRules(project: Project, issue: Issue, how: Extraction): Promise<HostResult<Extracted>> {
  const { content: redacted } = projectRedactor(project);
  const text = redacted(issue.text);
  const body = bodyOf(text);
  const found: HostResult<Candidate[]> =
    how.host.kind === 'model'
      ? await askForRules(how.host, issue, body, how.signal)
      : { ok: true, value: statedRules(text, `${issue.id}: ${redacted(issue.title)}`) };
  if (!found.ok) return found;
  if (found.value.length === 0) return { ok: true, value: { added: [], dropped: [] } };

  const add = async (): Promise<Extracted> => {
    const entries = [...(await readSoundLog(project)).entries, ...how.earlier];
    const { kept, dropped } = sift(found.value, { body, entries, minConfidence: how.minConfidence });
    const drafts = kept.map((candidate) => ruleDraft(issue, how.host, candidate));
    return { added: drafts.length > 0 ? (await addDerivedEntries(project, drafts, how)).added : [], dropped };
  };
  // The lock is not held while a model thinks, so duplicates are looked for only now.
  return { ok: true, value: await (how.dryRun ? add() : withLogLock(project, add)) };
}

/** What steps generated is left out: a rule must not rest on our own earlier guess. */
function bodyOf(text: string): string {
  const lines = splitLines(authoredText(text)).slice((findFrontmatter(text)?.close ?? -1) + 1);
  return lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
