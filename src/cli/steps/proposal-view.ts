import { oneLine } from '../../formats/text.js';
import type { Proposal } from '../../inbox/index.js';
import { evidenceCells } from '../decisions/evidence-text.js';
import { styled } from '../output.js';
import { shortId } from '../short-id.js';
import { formatTable, shorten } from '../table.js';

const LISTED = 20;

/** The best proposals, one a line. Empty when there is none. */
export function formatProposals(proposals: readonly Proposal[]): string {
  if (proposals.length === 0) return '';
  const rows = proposals
    .slice(0, LISTED)
    .map(({ id, confidence, source, title }) =>
      [shortId(id), confidence?.toFixed(2) ?? '', source ?? '', shorten(oneLine(title), 80)].map(oneLine),
    );
  const more = proposals.length - rows.length;
  return [
    styled(
      'bold',
      proposals.length === 1 ? '1 proposal awaits review:' : `${proposals.length} proposals await review:`,
    ),
    formatTable(rows, '  '),
    ...(more > 0 ? [`  and ${more} more: tiebreak decisions list --status proposed`] : []),
    'Review: tiebreak decisions show|confirm|dismiss ID',
  ].join('\n');
}

/** All that a person needs in order to confirm or dismiss it. */
export function formatProposal(proposal: Proposal): string {
  const { id, type, title, statement, confidence, evidence, check = {} } = proposal;
  const lines = [
    [type, statement === title ? '' : statement],
    ['why', proposal.rationale],
    ['files', proposal.files.join(', ')],
    ['enforcement', proposal.enforcement],
    ...Object.entries(check).map(([name, value]) => [`check ${name}`, String(value)]),
    ['would supersede', proposal.supersedes.join(', ')],
    ...evidence.map(evidenceCells),
    ['confidence', confidence?.toFixed(2)],
  ].flatMap(([name, text]) => (text ? `  ${oneLine(`${name}: ${text}`)}` : []));
  return [styled('bold', oneLine(`${shortId(id)}  ${title}`)), ...lines].join('\n');
}
