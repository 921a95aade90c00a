import { type Host, hostLabel } from '../../../hosts/index.js';
import type { Issue } from '../../../issues/index.js';
import { scoreState, setFields } from '../../../issues/index.js';

/** Holds the stamp of scores whose gaps a model has since answered. Findings alone do not make scores stale. */
export const RESCORE_KEY = 'rescore';

/** Asks the host to look again at scores that it gave itself. */
export function requestRescoring(issue: Issue, host: Host): string {
  const { state, by } = scoreState(issue);
  const isOwn = state === 'current' && by === hostLabel(host, 'confidence-check');
  return isOwn ? setFields(issue.text, { [RESCORE_KEY]: String(issue.fields.scored_hash) }) : issue.text;
}

/** Whether this host should score the issue, or leave the scores that it has. */
export function needsScoring(issue: Issue, host: Host): boolean {
  const { state, by } = scoreState(issue);
  // Builtin's scores cost nothing to work out again, and so follow the repository and the prerequisites.
  if (state === 'none' || state === 'stale' || by === 'builtin') return true;
  return host.kind === 'model' && state === 'current' && issue.fields[RESCORE_KEY] === issue.fields.scored_hash;
}
