import { canonicalJson, type DerivedDraft } from '../../decisions/index.js';
import type { ExtractReply } from '../../formats/generated/extract-reply.js';
import type { Host } from '../../hosts/index.js';
import type { Issue } from '../../issues/index.js';
import { finishTime } from './selections.js';

/** A rule that a host found, before it is sifted. */
export type Candidate = ExtractReply['candidates'][number];

/** The step's name, for the choice of a model and in `LL_STEP`. */
export const EXTRACT_STEP = 'extract';

const VERBS = `add apply ask assert avoid bring build bump call catch check close commit compare convert declare define delete depend
  derive document edit embed emit encode ensure escape expose fail follow give go guard handle hard-code hardcode import include keep
  load lock log make mark merge mock modify mutate name open parse pass pin ping place prefer prefix print push put quote
  raise read record register reject release rely remember remove rename require resolve retry return reuse route run sanitize
  scan send set ship skip store supply swallow test throw treat trust update use validate verify wait wrap write`;
const IMPERATIVE = new RegExp(`^(?:(?:always|never|only) )?(?:${VERBS.split(/\s+/).join('|')}) `, 'i');
// "Never calls" and "always returned" describe; "never call" and "always pass" direct.
const ABSOLUTE =
  /^(?:always|never|do not|don['’]t) (?!an? |the |in |on |at |to |for )[a-z-]+(?<![^s]s|[^e]ed|ing|ly) /i;
const OBLIGATION = /\b(?:must|shall|should|may not|(?:has|have|is|are) to)\b|\bwe (?:will|always|never|use)\b/i;
const DOUBT = /\?$|\b(?:maybe|perhaps|might|could|would|consider|whether|probably|ideally|tbd|for now)\b/i;
// These point at something that stays behind in the issue.
const LEANS_ON_CONTEXT =
  /^(?:it|they)\b|\b(?:this|these|those|here|above|below|there|the same|option [a-z\d]|(?:step|phase|decision) #?\d\w*)\b|[(—;] ?see |:$/i;
const BAN =
  /^\W*(?:avoid|no|stop)\b|\b(?:never|cannot|no longer|(?:do|does|must|shall|should|may|will|is|are) not|forbidden|banned|prohibited)\b|n['’]t\b/i;

// More than this is a design, and no rule.
const LONGEST = 240;

export function ruleDraft(issue: Issue, host: Host, candidate: Candidate): DerivedDraft {
  const { rule, rationale, category, scope, confidence, quote } = candidate;
  const model = host.kind === 'model' ? host.modelFor(EXTRACT_STEP) : undefined;
  const draft: Omit<DerivedDraft, 'key'> = {
    ...{ type: 'rule', enforcement: 'advisory', rule, rationale, category, confidence },
    timestamp: finishTime(issue),
    labels: ['extracted', scope],
    issue: issue.id,
    source: 'extracted',
    decided_by: { kind: 'host', host: host.name, ...(model && { model }) },
    evidence: [{ source: 'issue', path: issue.path, quote, verdict: 'exact' }],
  };
  // A model words things differently each time, and two branches must never give one id to different entries.
  return { ...draft, key: `extract:${canonicalJson(draft)}` };
}

// English has no mark for the imperative, so a list of verbs stands in for one.
export function isImperative(sentence: string): boolean {
  return IMPERATIVE.test(sentence) || ABSOLUTE.test(sentence);
}

/** True for a sentence that tells people what to do. */
export function isDirective(sentence: string): boolean {
  const prose = plainProse(sentence);
  return isImperative(prose) || OBLIGATION.test(prose);
}

/** True for a short sentence that has no doubt in it, and can be read on its own. */
export function standsAlone(sentence: string): boolean {
  const prose = plainProse(sentence);
  // A lone quotation mark: the sentence is part of somebody else's words.
  if ((prose.match(/["“”]/g)?.length ?? 0) % 2 === 1) return false;
  return prose.length <= LONGEST && prose.split(' ').length >= 3 && !DOUBT.test(prose) && !LEANS_ON_CONTEXT.test(prose);
}

/** Only the main clause counts: "Use cents, never floats" is an order, and no ban. */
export function forbids(rule: string): boolean {
  const [main = ''] = plainProse(rule).split(/[,;:(—–]| (?:and|but|because|so|if|when|unless|that|which) /i);
  return BAN.test(main);
}

function plainProse(sentence: string): string {
  return sentence.replace(/`[^`]*`/g, 'CODE');
}
