import { LIMITS } from '../../base/limits.js';
import { addDerivedEntries, type Entry, readSoundLog, withLogLock } from '../../decisions/index.js';
import { findFrontmatter } from '../../formats/frontmatter.js';
import { extractReplyFormat } from '../../formats/generated/extract-reply.js';
import { splitLines } from '../../formats/text.js';
import { type Host, type HostResult, type ModelHost, projectRedactor } from '../../hosts/index.js';
import { authoredText, type Issue } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { type Candidate, EXTRACT_STEP, ruleDraft } from './candidate.js';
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

const INSTRUCTIONS = `You read one finished issue, and note what later work in this project should keep to.

A rule outlasts the issue: a convention that it set, or a mistake that must not be made again. The issue's own tasks,
its acceptance criteria, descriptions of how the code behaves, rejected options and general good advice are not rules.
Most issues hold none, and an empty list is a fine answer. Give at most ${LIMITS.rulesPerIssue}, each with:
- quote: the sentence of the issue that supports it, copied word for word. A rule without one is thrown away.
- rule: one short imperative sentence that makes sense to someone who has not read the issue.
- rationale: why, as the issue gives it.
- scope: global if it holds for the whole project, issue if only for the part that this issue touched.
- confidence: from 0 to 1, how sure you are that the authors meant it to last.`;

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

/** `body` is what the quotes are later checked against. */
async function askForRules(
  host: ModelHost,
  issue: Issue,
  body: string,
  signal: AbortSignal | undefined,
): Promise<HostResult<Candidate[]>> {
  const result = await host.ask({
    step: EXTRACT_STEP,
    issueId: issue.id,
    instructions: INSTRUCTIONS,
    material: `Issue ${issue.id}\n\n${withoutMiddle(body)}`,
    reply: extractReplyFormat,
    signal,
  });
  return result.ok ? { ok: true, value: result.value.candidates } : result;
}

/** The problem stands at the start of an issue, and what came of it at the end. */
function withoutMiddle(text: string): string {
  if (text.length <= LIMITS.extractCharacters) return text;
  const half = LIMITS.extractCharacters / 2;
  return Buffer.from(`${text.slice(0, half)}\n\n[The middle is left out.]\n\n${text.slice(-half)}`).toString();
}
