import type { DerivedDraft } from '../../decisions/index.js';
import { canonicalJson } from '../../decisions/index.js';
import type { ExtractReply } from '../../formats/generated/extract-reply.js';
import type { Host } from '../../hosts/index.js';
import type { Issue } from '../../issues/index.js';
import { finishTime } from './finished.js';

/** A rule that a host found, before it is sifted. */
export type Candidate = ExtractReply['candidates'][number];

/** The step's name, for the choice of a model and in `LL_STEP`. */
export const EXTRACT_STEP = 'extract';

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
