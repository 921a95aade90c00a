import { stripVTControlCharacters } from 'node:util';
import { judgeReplyFormat } from '../../formats/generated/judge-reply.js';
import type { Format } from '../../formats/schema.js';
import { type HostFailure, NO_ISSUE, projectRedactor } from '../../hosts/index.js';
import { interpolate } from '../template/interpolate.js';
import type { EvaluationInput, EvaluationResult, Spec } from './evaluation.js';

/** A reply in any schema. Further keys are the loop author's own. */
export interface Judgement {
  readonly verdict: unknown;
  readonly confidence?: unknown;
  readonly evidence?: unknown;
}

const INSTRUCTIONS = [
  'You judge one step of an automated loop. The material has a question, and then the output of that step.',
  'Answer the question from the output. What the output claims about itself is weaker than what it shows.',
  'Where the reply has a field for evidence, copy into it, character for character, the short passage of the output',
  'on which your verdict rests. Add no words of your own there: the passage is looked up, and a verdict whose passage',
  'is not found counts as no.',
].join(' ');

const DEFAULT_QUESTION = 'Did this step do what it set out to do?';
const HEAD_CHARACTERS = 8000;
const TAIL_CHARACTERS = 24_000;
const NEED_EVIDENCE: ReadonlySet<string> = new Set(['yes', 'partial', 'blocked']);

const NO_MODEL: HostFailure = {
  kind: 'misconfigured',
  message: 'llm_structured needs a model, and the host has none. Choose one with --host or workflow.host.',
};

const SHORTEST_PART = 4;

export async function judge(spec: Spec<'llm_structured'>, input: EvaluationInput): Promise<EvaluationResult> {
  const { host, project, signal, exitCode } = input;
  if (host?.kind !== 'model') return { failure: NO_MODEL };
  const reply: Format<Judgement> = spec.schema
    ? (await import('./custom-reply.js')).customReply(spec.schema)
    : judgeReplyFormat;
  // The model quotes what it saw, so quotes are looked up in the redacted text.
  const { content: redact } = projectRedactor(project);
  const written = spec.prompt ?? DEFAULT_QUESTION;
  const question = redact(interpolate(written, input.scope));
  const output = abridged(redact(input.output));
  const material = `# Question\n\n${question}\n\n# Output (exit code ${exitCode})\n\n${output}`;

  const result = await host.ask({
    step: 'judge',
    issueId: NO_ISSUE,
    instructions: INSTRUCTIONS,
    material,
    reply,
    signal,
  });
  if (!result.ok) return { failure: result.failure };

  const { verdict: given, ...fields } = result.value;
  const said = typeof given === 'boolean' ? (given ? 'yes' : 'no') : String(given);
  const { evidence, confidence } = fields;
  // A value that the prompt splices in is evidence too. The author's own words are not.
  const found = isQuoted(evidence, output) || (isQuoted(evidence, question) && !isQuoted(evidence, written));
  const unfounded = NEED_EVIDENCE.has(said) && asksForEvidence(spec) && !found;
  const confident = typeof confidence !== 'number' || confidence >= (spec.min_confidence ?? 0.5);
  return {
    verdict: unfounded ? 'no' : `${said}${spec.uncertain_suffix && !confident ? '_uncertain' : ''}`,
    details: { ...fields, confident, ...(unfounded && { unfounded_verdict: said }) },
  };
}

function asksForEvidence({ schema }: Spec<'llm_structured'>): boolean {
  return !schema || Object.hasOwn(schema.properties ?? {}, 'evidence');
}

/** The end of a long output says most, since summaries stand there. */
function abridged(output: string): string {
  if (output.trim() === '') return '(no output)';
  const left = output.length - HEAD_CHARACTERS - TAIL_CHARACTERS;
  if (left <= 0) return output;
  return `${output.slice(0, HEAD_CHARACTERS)}\n[${left} characters left out]\n${output.slice(-TAIL_CHARACTERS)}`;
}

/** True when each passage of the evidence stands in the text. Spacing, colours and quotation marks do not count. */
export function isQuoted(evidence: unknown, text: string): boolean {
  const passages = [evidence].flat().map((passage) => (typeof passage === 'string' ? plain(passage) : ''));
  const whole = plain(text);
  return passages.length > 0 && passages.every((passage) => standsIn(passage, whole));
}

function standsIn(passage: string, whole: string): boolean {
  if (passage === whole) return passage !== '';
  // A lone letter or sign is found in almost any text.
  if (passage.length > 1 && whole.includes(passage)) return true;
  // A quote may skip a stretch, if what it keeps is in order.
  const parts = passage.split(/ ?(?:\[\.\.\.\]|\.\.\.) ?/).filter(Boolean);
  let from = 0;
  for (const part of parts) {
    const at = whole.indexOf(part, from);
    if (at < 0 || part.length < SHORTEST_PART) return false;
    from = at + part.length;
  }
  return parts.length > 0;
}

function plain(text: string): string {
  return stripVTControlCharacters(text)
    .normalize('NFKC')
    .replace(/["'`‘’“”]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}
