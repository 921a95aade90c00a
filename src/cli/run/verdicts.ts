// The commands with which a person looks at work, and gives a verdict on it.
import type { Command } from 'commander';
import { oneLine } from '../../formats/text.js';
import {
  APPROVE_INPUT,
  approveWork,
  describeRecord,
  type IssueOutcome,
  listWorkToReview,
  PLAIN,
  REJECT_INPUT,
  RETRY_INPUT,
  REVIEW_INPUT,
  rejectWork,
  retryWork,
  type ShownWork,
  showWork,
  type WorkRow,
} from '../../workflow/index.js';
import { EXIT, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { styled } from '../output.js';
import { shortId } from '../short-id.js';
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
    reportVerdict(command, outcome, 'done', `Approved ${outcome.id}.`, 'did not land');
  },
});

export const reject = defineCommand({
  input: REJECT_INPUT,
  notes: 'Work that has not landed is dropped. Landed work is reverted in a new commit, which must pass the checks.',
  examples: ['tiebreak reject FEAT-002 --reason "It rounds each line, and should round the total"'],
  async run(input, command) {
    const project = await loadProject(command);
    const outcome = await interruptible((signal) => rejectWork(project, { ...input, signal }));
    reportVerdict(command, outcome, 'ready', `Rejected ${outcome.id}.`, 'was not rejected');
  },
});

export const retry = defineCommand({
  input: RETRY_INPUT,
  notes: 'It starts no agent. The next run does, in the same worktree.',
  examples: ['tiebreak retry FEAT-002 --hint "Use the clock in test/support"'],
  async run(input, command) {
    const project = await loadProject(command);
    const outcome = await interruptible((signal) => retryWork(project, { ...input, signal }));
    reportVerdict(command, outcome, 'ready', `Sent ${outcome.id} back.`, 'was not sent back');
  },
});

function reportVerdict(command: Command, outcome: IssueOutcome, wanted: string, done: string, notDone: string): void {
  const { id, result, reason } = outcome;
  report(command, outcome, () => (result === wanted ? `${done} ${reason}` : `${id} ${notDone}: ${reason}`));
  if (result !== wanted) process.exitCode = result === 'failed' ? EXIT.failed : EXIT.needsPerson;
}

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
    section('The decisions behind it', bullets(shown.answers.map(formatAnswer))),
    ...failures.map(({ name, output }) => section(`Output of ${oneLine(name)}`, indent(output))),
    section("The agent's last message", indent(work?.agent_message ?? '')),
    section('Diff', diff.trimEnd().split('\n').map(colourDiffLine).join('\n')),
    describeNext(shown),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function formatAnswer({ entry, text, by, reason }: ShownWork['answers'][number]): string {
  return `${text} (${by}, ${shortId(entry)}): ${reason}`;
}

function describeNext({ id, state, next, verdicts, work, commit }: ShownWork): string {
  const shown = (work?.tree ?? commit)?.slice(0, 12);
  const tree = shown ? ` --tree ${shown}` : '';
  const purposes = { landed: 'To revert it', reverted: 'To say why' };
  const commands = {
    approve: `To land it: tiebreak approve ${id}${tree}`,
    retry: `To send it back: tiebreak retry ${id}${tree} --hint "what to do"`,
    reject: `${state === 'landed' || state === 'reverted' ? purposes[state] : 'To drop it'}: tiebreak reject ${id}${tree} --reason "why"`,
  };
  const lines = verdicts.map((verdict) => commands[verdict]);
  if (next && !/^tiebreak (approve|reject|retry) /.test(next)) lines.unshift(`To go on: ${next}`);
  if (state === 'held' && !verdicts.includes('approve'))
    lines.unshift('It fails its checks, so it cannot be approved.');
  return lines.join('\n');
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
