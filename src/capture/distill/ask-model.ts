import { LIMITS } from '../../base/limits.js';
import { extractReplyFormat } from '../../formats/generated/extract-reply.js';
import type { HostResult, ModelHost } from '../../hosts/index.js';
import type { Issue } from '../../issues/index.js';
import { type Candidate, EXTRACT_STEP } from './candidate.js';

const INSTRUCTIONS = `You read one finished issue, and note what later work in this project should keep to.

A rule outlasts the issue: a convention that it set, or a mistake that must not be made again. The issue's own tasks,
its acceptance criteria, descriptions of how the code behaves, rejected options and general good advice are not rules.
Most issues hold none, and an empty list is a fine answer. Give at most ${LIMITS.rulesPerIssue}, each with:
- quote: the sentence of the issue that supports it, copied word for word. A rule without one is thrown away.
- rule: one short imperative sentence that makes sense to someone who has not read the issue.
- rationale: why, as the issue gives it.
- scope: global if it holds for the whole project, issue if only for the part that this issue touched.
- confidence: from 0 to 1, how sure you are that the authors meant it to last.`;

/** `body` is what the quotes are later checked against. */
export async function askForRules(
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
