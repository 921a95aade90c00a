import { counted } from '../../base/wording.js';
import { oneLine } from '../../formats/text.js';
import type { PathAnswer, PathResult } from '../../recall/index.js';
import { styled } from '../output.js';
import { shortId } from '../short-id.js';
import { briefLine } from './brief-text.js';

const OPENINGS = {
  git_history: 'Falling back to its git history, which is not a ruling.',
  comment: 'It has no git history, so this falls back to its comments, which are not rulings.',
  none: 'Neither git history nor a comment says why it is as it is.',
};
const MOST_ASIDE = 10;

export function formatPathAnswer(answer: PathAnswer): string {
  const { results, commits, comments, everywhere, not_binding: others, history } = answer;
  const commitLines = commits.flatMap(({ commit, date, subject, body }) => [
    `${commit.slice(0, 8)}  ${date.slice(0, 10)}  ${oneLine(subject)}`,
    ...(body ? [`  ${oneLine(body)}`] : []),
  ]);
  const commentLines = comments.map(({ line, quote }) => `line ${line}: ${oneLine(quote)}`);
  const renamed = answer.before_rename.map((entry) => `${briefLine(entry)}  (as ${oneLine(entry.path)})`);
  return [
    opening(answer),
    ...results.map(formatResult),
    section('Recorded before a rename (`tiebreak decisions amend ID` brings one along)', firstFew(renamed)),
    section('Git history', commitLines),
    section('Comments that give a reason', commentLines),
    section('Required of every file', firstFew(everywhere.map(briefLine))),
    section('Not binding', firstFew(others.map((entry) => `[${entry.status}] ${briefLine(entry)}`))),
    history.note,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function opening({ path, exists, basis, results }: PathAnswer): string {
  const name = `${oneLine(path)}${exists ? '' : ' (no such file)'}`;
  if (basis === 'log') return `${counted(results.length, 'entry governs', 'entries govern')} ${name}.`;
  return `No active entry of the log names ${name}. ${OPENINGS[basis]}`;
}

function formatResult(result: PathResult): string {
  const { id, statement, rationale, via, pattern, check, then_check, expires, outcome, lineage } = result;
  const fields = {
    why: rationale,
    [via === 'evidence' ? 'written down in' : 'applies to']: pattern,
    forbids: check?.forbid,
    requires: check?.require,
    'checked by': check?.command,
    'then check': then_check?.join(', '),
    expires,
    outcome: outcome && [outcome.result, outcome.notes].filter(Boolean).join(': '),
    lineage: lineage.length > 1 && lineage.map((step) => `${shortId(step.id)} (${step.status})`).join(' → '),
    since: sinceText(result),
  };
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `  ${name}: ${oneLine(value)}` : []));
  return [`${styled('bold', shortId(id))}  [${kindText(result)}]  ${oneLine(statement)}`, ...lines].join('\n');
}

function kindText({ type, enforcement = 'advisory', tier = 'soft', provisional }: PathResult): string {
  const kind = { rule: `${enforcement} rule`, coupling: `${tier} coupling`, decision: type, exception: type }[type];
  return provisional ? `${kind}, provisional` : kind;
}

function sinceText({ changed_since, commits_since, last_changed = '', timestamp, staleness }: PathResult): string {
  const recorded = `it was recorded${timestamp && ` on ${timestamp.slice(0, 10)}`}`;
  const stale = staleness.state === 'stale' ? '; the entry is stale' : '';
  if (changed_since === null) return `not known whether it changed after ${recorded}${stale}`;
  if (!changed_since) return `unchanged since ${recorded}${stale && `${stale} through its other files`}`;
  return `changed in ${counted(commits_since, 'commit')} since ${recorded}, last on ${last_changed.slice(0, 10)}${stale}`;
}

function firstFew(lines: readonly string[]): string[] {
  const more = lines.length - MOST_ASIDE;
  return [...lines.slice(0, MOST_ASIDE), ...(more > 0 ? [`… and ${more} more`] : [])];
}

function section(title: string, lines: readonly string[]): string {
  return lines.length > 0 ? [styled('bold', title), ...lines].join('\n  ') : '';
}
