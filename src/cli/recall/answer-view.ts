import { oneLine } from '../../formats/text.js';
import type { Answer, FoundEntry, Quote } from '../../recall/index.js';
import { actorText } from '../decisions/entry-text.js';
import { styled } from '../output.js';

const STANDING = {
  active: 'active',
  proposed: 'PROPOSAL, not a ruling',
  dismissed: 'DISMISSED proposal, not a ruling',
  superseded: 'SUPERSEDED, no longer holds',
  deprecated: 'DEPRECATED, no longer holds',
} as const;

export function formatAnswer({ grounded, summary, search, results }: Answer): string {
  const answers = results.filter(({ answers, replaces }) => answers || (grounded && replaces));
  const others = results.filter((result) => !answers.includes(result));
  const heading = grounded ? 'Also near:' : 'Nearest, without answering:';
  const method = search.embedding_model ? `full text and embeddings (${oneLine(search.embedding_model)})` : 'full text';
  const count = `${search.entries} ${search.entries === 1 ? 'entry' : 'entries'}`;
  return [
    styled(grounded ? 'green' : 'yellow', summary),
    ...answers.map(inFull),
    ...(others.length > 0 ? [[heading, ...others.flatMap(inBrief)].join('\n')] : []),
    styled('dim', `Searched ${count} by ${method}${search.fallback ? ', since embeddings failed' : ''}.`),
  ].join('\n\n');
}

function inFull(result: FoundEntry): string {
  const { statement, quotes, lineage, outcome, expires, decided_by: by, provisional } = result;
  const lines = [
    statement,
    ...quotes.map(quoteLine),
    by && `decided by: ${actorText(by)}${provisional ? ', not confirmed by a person' : ''}`,
    expires && `expires: ${expires}`,
    lineage.length > 1 && `lineage: ${lineage.map(({ id, status }) => `${id} (${status})`).join(' → ')}`,
    outcome &&
      `outcome: ${outcome.result}, ${outcome.measured_at.slice(0, 10)}${outcome.notes ? `: ${outcome.notes}` : ''}`,
    result.missing.length > 0 && `says nothing of: ${result.missing.join(', ')}`,
  ];
  return [styled('bold', headline(result)), ...lines.flatMap((line) => (line ? `  ${oneLine(line)}` : []))].join('\n');
}

function inBrief(result: FoundEntry): string[] {
  return [`  ${headline(result)}`, `    ${oneLine(result.statement)}`];
}

function headline({ id, type, enforcement, status, provisional, expired, timestamp, issue, repo }: FoundEntry): string {
  const kind = type === 'rule' && enforcement === 'required' && status === 'active' ? 'required rule' : type;
  const standing = `${STANDING[status]}${provisional && status === 'active' ? ', provisional' : ''}`;
  const parts = [
    id,
    `[${kind}]`,
    expired && status === 'active' ? 'EXPIRED, no longer holds' : standing,
    timestamp.slice(0, 10),
    issue,
    repo && `in ${repo}`,
  ];
  return parts.flatMap((part) => (part ? oneLine(part) : [])).join('  ');
}

function quoteLine({ field, text, path, heading, commit }: Quote): string {
  const place = [path ?? (commit && `commit ${commit.slice(0, 10)}`), heading].filter(Boolean).join(' # ');
  return `${place || field.replace('_', ' ')}: "${text}"`;
}
