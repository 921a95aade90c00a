// The commands with which a person looks at work, and gives a verdict on it.
import { oneLine } from '../../formats/text.js';
import {
  APPROVE_INPUT,
  approveWork,
  describeRecord,
  listWorkToReview,
  PLAIN,
  REVIEW_INPUT,
  type ShownWork,
  showWork,
  type WorkRow,
} from '../../workflow/index.js';
import { loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { EXIT } from '../exit-codes.js';
import { styled } from '../output.js';
import { formatTable } from '../table.js';
import { interruptible } from './interrupt.js';
import { styledState } from './results.js';

export const review = defineCommand({
  input: REVIEW_INPUT,
  examples: ['tiebreak review', 'tiebreak review FEAT-002'],
  async run({ id }, command) {
    const project = await loadProject(command);
    if (id === undefined) report(command, await listWorkToReview(project), ({ work }) => formatList(work));
    else report(command, await showWork(project, { id }), formatWork);
  },
});

export const approve = defineCommand({
  input: APPROVE_INPUT,
  notes: "If the target branch has moved, it is merged in and the project's checks run again first.",
  examples: ['tiebreak approve FEAT-002', 'tiebreak approve FEAT-002 --tree 4b825dc642cb'],
  async run(input, command) {
    const project = await loadProject(command);
    const outcome = await interruptible((signal) => approveWork(project, { ...input, signal }));
    report(command, outcome, ({ id, result, reason }) =>
      result === 'done' ? `Approved ${id}. ${reason}` : `${id} did not land: ${reason}`,
    );
    if (outcome.result !== 'done') process.exitCode = outcome.result === 'failed' ? EXIT.failed : EXIT.needsPerson;
  },
});

function formatList(rows: readonly WorkRow[]): string {
  if (rows.length === 0) return 'There is no work to look at.';
  const table = formatTable(
    rows.flatMap(({ id, title, state, reason }) => [
      [id, styledState(state), oneLine(title)],
      ['', '', oneLine(reason)],
    ]),
  );
  return `${table}\n\n\`tiebreak review ID\` shows one, with its diff.`;
}

function formatWork(shown: ShownWork): string {
  const { id, title, state, reason, branch, worktree, work, diff } = shown;
  const findings = state === 'held' || state === 'failed' ? (work?.findings ?? []) : [];
  const place = branch ? [`Its work is on branch ${branch}${worktree ? `, in ${worktree}` : ''}.`] : [];
  const failures = (work?.evidence.failing ?? []).filter(({ output }) => output !== '');
  return [
    `${styled('bold', `${id}: ${oneLine(title)}`)}  ${styledState(state)}`,
    [...(findings.length === 0 ? [reason] : []), ...place].join(' '),
    section(state === 'held' ? 'Why it is held' : 'Why it failed', bullets(findings.map(({ detail }) => detail))),
    section('What was shown', bullets(work ? describeRecord(work, PLAIN) : [])),
    ...failures.map(({ name, output }) => section(`Output of ${oneLine(name)}`, indent(output))),
    section("The agent's last message", indent(work?.agent_message ?? '')),
    section('Diff', diff.trimEnd().split('\n').map(colourDiffLine).join('\n')),
    describeNext(shown),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function describeNext({ id, state, next }: ShownWork): string {
  if (state !== 'held') return next ? `To go on: ${next}` : '';
  const lead = next ? `To land it: ${next}` : 'It fails its checks, so it cannot be approved.';
  return `${lead}\nTo send it back to the agent, add what you want to the issue, and run \`tiebreak run ${id}\`.`;
}

function section(title: string, body: string): string {
  return body.trim() === '' ? '' : `${styled('bold', title)}\n${body}`;
}

function bullets(lines: readonly string[]): string {
  return lines.map((line) => `  - ${oneLine(line)}`).join('\n');
}

/** Indented, the agent's words cannot pass for ours. */
function indent(text: string): string {
  return text.replace(/^(?=.)/gm, '    ');
}

function colourDiffLine(line: string): string {
  if (/^(diff --git|index|\+\+\+|---) /.test(line)) return styled('dim', line);
  if (line.startsWith('@@')) return styled('cyan', line);
  return line.startsWith('+') ? styled('green', line) : line.startsWith('-') ? styled('red', line) : line;
}
