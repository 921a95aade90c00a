import { hostLabel } from '../../../../hosts/index.js';
import type { Issue } from '../../../../issues/index.js';
import { addSessionLog, listUnder, researchIssue, writeGeneratedBlock } from '../../../../issues/index.js';
import { addedLines, thinkThenEdit } from '../../../step-edit.js';
import { isStamped, stamp } from '../../../step-stamp.js';
import type { StepContext } from '../../context.js';
import { askToWire } from './ask-model.js';
import { type Coupled, couplingsOf } from './couplings.js';
import { integrationMap, tracedTouchpoints } from './integration-map.js';

export interface WireReport {
  readonly id: string;
  readonly path: string;
  readonly changed: boolean;
  readonly wired_by: string;
  /** The lines that the body gained. */
  readonly added: readonly string[];
  /** Couplings of the `fyi` tier, which are not written into the issue. */
  readonly fyi: readonly string[];
  /** What hard couplings demand and the plan lacks. These keep the issue from `ready`. */
  readonly hard_gaps: readonly string[];
}

/** Traces what else the planned change must touch, and writes that into the Integration Map. */
export async function wireIssue(context: StepContext, id: string, { force = false } = {}): Promise<WireReport> {
  const { project, host } = context;
  let couplings: Coupled = { checks: [], fyi: [], hardGaps: [] };
  const edited = await thinkThenEdit(context, id, async (issue) => {
    const map = !force && isStamped(issue, 'wired', host) ? undefined : await traceMap(context, issue);
    // The log may have changed although the issue has not, so no stamp covers these.
    couplings = await couplingsOf(project, issue);
    const lines = listUnder('Wiring Phase', couplings.checks, couplings.checks.length);
    return (current) => writeWiring(context, current, map, lines);
  });
  const { after, changed } = edited;
  const wired_by = String(after.fields.wired_by ?? hostLabel(host, 'wire'));
  const { fyi, hardGaps: hard_gaps } = couplings;
  return { id: after.id, path: after.path, changed, wired_by, added: addedLines(edited), fyi, hard_gaps };
}

interface TracedMap {
  readonly lines: readonly string[];
  readonly askedModel: boolean;
}

async function traceMap({ project, host, signal }: StepContext, issue: Issue): Promise<TracedMap> {
  const research = await researchIssue(project, issue);
  const { repository } = research;
  const traced = tracedTouchpoints(research);
  const askedModel = host.kind === 'model' && repository.files.length > 0;
  const known = integrationMap(research, traced);
  const suggested = askedModel ? await askToWire(host, { issue, repository, known, signal }) : [];
  return { lines: integrationMap(research, [...traced, ...suggested]), askedModel };
}

function writeWiring(context: StepContext, issue: Issue, map: TracedMap | undefined, checks: string[]): string {
  const { project, host } = context;
  const section = 'Integration Map';
  const mapped = map ? writeGeneratedBlock(issue.text, { name: 'wiring', section, lines: map.lines }) : issue.text;
  const wired = writeGeneratedBlock(mapped, { name: 'couplings', section, lines: checks });
  const text = wired === issue.text ? wired : addSessionLog(wired, 'wire-issue', project.clock);
  // Finding nothing again costs nothing, unless a model has to be asked.
  const isWorthStamp = map && (text !== issue.text || map.askedModel || map.lines.length > 0);
  return isWorthStamp ? stamp(text, 'wired', host) : text;
}
