import { sha256 } from '../base/hash.js';
import { LIMITS } from '../base/limits.js';
import { type StructureReply, structureReplyFormat } from '../formats/generated/structure-reply.js';
import { oneLine } from '../formats/text.js';
import { cutAtWord } from '../formats/words/sentences.js';
import {
  type Host,
  type HostFailure,
  type HostResult,
  hostLabel,
  type ModelHost,
  projectRedactor,
} from '../hosts/index.js';
import type { Project } from '../project/project.js';
import { bestVerdict, type Gated, judgeAgainst, rateConfidence } from './evidence/gate.js';
import { readStance, takesOtherSide } from './evidence/stance.js';

export interface Structured {
  /** What may be stored, in the order given. */
  readonly kept: Gated[];
  readonly dropped: { readonly candidate: Gated; readonly reason: Refusal }[];
  /** Past the cap, or not reached because of `failure`. They are left for a later run. */
  readonly waiting: Gated[];
  /** How many candidates this run put to the model. */
  readonly asked: number;
  readonly failure?: HostFailure;
}

interface StructureOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (done: number, total: number) => void;
}

const BATCH = 10;
const CACHE = 'structure';
const REMEMBERED = 5000;

type Refusal = 'no_decision' | 'invented_quote';

// A word or two can be found in any text.
const SHORTEST_QUOTE = 12;
const REWORDED = ['title', 'decision', 'rationale', 'alternatives'] as const;

export const STRUCTURE_STEP = 'mine';

/** What a model made of one excerpt; null when it saw no decision there. */
type Reading = Omit<StructureReply['decisions'][number], 'excerpt'> | null;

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

/**
 * Has a model set out the candidates that are about to be proposed, given best first. ADRs have their structure already,
 * and pass as they are, as everything does with `builtin`. Replies are cached, so no excerpt is paid for twice.
 */
export async function structureCandidates(
  project: Project,
  host: Host,
  candidates: readonly Gated[],
  { signal, onProgress }: StructureOptions = {},
): Promise<Structured> {
  if (host.kind === 'builtin') return { kept: [...candidates], dropped: [], waiting: [], asked: 0 };
  const { content: redacted } = projectRedactor(project);
  const label = hostLabel(host, STRUCTURE_STEP);
  const readings = new Map(project.cache.read<[string, Reading][]>(CACHE, label));
  const names = new Map<Gated, string>();
  const unread = new Map<string, object>();
  for (const candidate of candidates.filter(({ source }) => source !== 'adr')) {
    const excerpt = takeExcerpt(candidate);
    // One span can hold two decisions.
    const name = sha256(JSON.stringify([excerpt.text, excerpt.near]));
    names.set(candidate, name);
    if (!readings.has(name))
      unread.set(name, { ...excerpt, near: redacted(excerpt.near), text: redacted(excerpt.text) });
  }

  const queue = [...unread].slice(0, LIMITS.structuredCandidates);
  let asked = 0;
  let failure: HostFailure | undefined;
  while (asked < queue.length && !failure) {
    onProgress?.(asked, queue.length);
    const batch = queue.slice(asked, asked + BATCH);
    const excerpts = batch.map(([, excerpt]) => excerpt);
    const result = await askForReadings(host, excerpts, signal);
    asked += batch.length;
    if (result.ok) {
      for (const [index, [name]] of batch.entries()) readings.set(name, result.value[index] ?? null);
      project.cache.write(CACHE, label, [...readings].slice(-REMEMBERED));
    } else failure = result.failure;
  }

  const { kept, dropped, waiting }: Omit<Structured, 'asked'> = { kept: [], dropped: [], waiting: [] };
  for (const candidate of candidates) {
    const name = names.get(candidate);
    const reading = name === undefined ? undefined : readings.get(name);
    const outcome = reading === undefined ? undefined : applyReading(candidate, reading);
    if (name === undefined) kept.push(candidate);
    else if (outcome === undefined) waiting.push(candidate);
    else if (typeof outcome === 'string') dropped.push({ candidate, reason: outcome });
    else kept.push(outcome);
  }
  return { kept, dropped, waiting, asked, ...(failure && { failure }) };
}

/**
 * Takes those of a model's fields that the span backs; for the others the source's own words stay. A true quote does not
 * vouch for them, since a model can put one beside anything. Identity, status, files and links are never the model's.
 */
export function applyReading(candidate: Gated, reading: Reading): Gated | Refusal {
  if (reading === null) return 'no_decision';
  const judge = judgeAgainst(candidate.span.text);
  if (oneLine(reading.quote).length < SHORTEST_QUOTE || judge(reading.quote) !== 'exact') return 'invented_quote';

  const [own = {}, ...others] = candidate.evidence;
  const { fields: earlier, ...row } = own;
  const fields = { ...earlier };
  const taken: Partial<Record<(typeof REWORDED)[number], string>> = {};
  const stated = readStance(candidate.decision, '');
  for (const field of REWORDED) {
    const text = oneLine(reading[field]);
    const verdict = judge(text);
    if (verdict === 'unverified' || text.length > LIMITS.ruleCharacters) continue;
    // The option that lost stands in the span too, word for word.
    if ((field === 'title' || field === 'decision') && takesOtherSide(readStance(text, ''), stated)) continue;
    taken[field] = text;
    if (verdict === 'exact') delete fields[field];
    else fields[field] = verdict;
  }
  const structured = { ...candidate, ...taken };
  const verdict = taken.decision ? bestVerdict([judge(taken.decision), judge(structured.rationale)]) : row.verdict;
  const evidence = [{ ...row, verdict, ...(Object.keys(fields).length > 0 && { fields }) }, ...others];
  return { ...structured, evidence, confidence: rateConfidence(evidence) };
}

/** What the model is shown of a candidate. Of a long span, that is the part around its quote. */
function takeExcerpt({ span, source, evidence }: Gated): Excerpt {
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
async function askForReadings(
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
