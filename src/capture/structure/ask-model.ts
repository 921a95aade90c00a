import { LIMITS } from '../../base/limits.js';
import { type StructureReply, structureReplyFormat } from '../../formats/generated/structure-reply.js';
import { cutAtWord } from '../../formats/words/sentences.js';
import type { HostResult, ModelHost } from '../../hosts/index.js';
import type { Gated } from '../evidence/gate.js';

export const STRUCTURE_STEP = 'mine';

/** What a model made of one excerpt; null when it saw no decision there. */
export type Reading = Omit<StructureReply['decisions'][number], 'excerpt'> | null;

interface Excerpt {
  readonly source: string;
  readonly path?: string;
  /** The first words of the sentence that made it a candidate. */
  readonly near: string;
  readonly text: string;
}

const INSTRUCTIONS = `You read numbered excerpts from a repository, one JSON object a line, and set out the decisions in them.

A decision is a choice that later work should know of. Leave out an excerpt that only describes what code does, reports
a fix, or asks a question. Give each of the others once, with:
- excerpt: its number.
- quote: the sentence of that excerpt that states the choice, copied word for word. Without it the item is thrown away.
- title: the choice in a few words.
- decision: what was chosen, in one sentence.
- rationale: why, or an empty string if the excerpt does not say.
- alternatives: what was turned down, or an empty string.
Keep to the excerpt's own words: a field that it does not back is thrown away. Never combine two excerpts.
Where a text holds several decisions, give the one at the words in "near".`;

/** What the model is shown of a candidate. Of a long span, that is the part around its quote. */
export function excerptOf({ span, source, evidence }: Gated): Excerpt {
  const most = LIMITS.structureCharacters;
  const text = span.text.length > most ? span.text.replace(/\s+/g, ' ') : span.text;
  const quoted = text.indexOf(evidence[0]?.quote ?? '');
  const start = text.length > most && quoted > most / 2 ? text.indexOf(' ', quoted - most / 2) + 1 : 0;
  return {
    source,
    path: span.path,
    near: cutAtWord(evidence[0]?.quote ?? '', 80),
    text: cutAtWord(text.slice(start), most),
  };
}

/** One request for a batch. The readings come back in the batch's order. */
export async function askForReadings(
  host: ModelHost,
  excerpts: readonly object[],
  signal: AbortSignal | undefined,
): Promise<HostResult<Reading[]>> {
  const result = await host.ask({
    step: STRUCTURE_STEP,
    issueId: STRUCTURE_STEP,
    instructions: INSTRUCTIONS,
    // As JSON, so that no excerpt can pass for the start of another.
    material: excerpts.map((excerpt, index) => JSON.stringify({ excerpt: index + 1, ...excerpt })).join('\n'),
    reply: structureReplyFormat,
    faultsOf: ({ decisions }) =>
      decisions
        .filter(({ excerpt }) => excerpt > excerpts.length)
        .map(({ excerpt }) => `there is no excerpt ${excerpt}`),
    signal,
  });
  if (!result.ok) return result;
  const { decisions } = result.value;
  return {
    ok: true,
    value: excerpts.map((_, index) => decisions.find(({ excerpt }) => excerpt === index + 1) ?? null),
  };
}
