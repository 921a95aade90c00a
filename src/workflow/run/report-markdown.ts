import { truncated } from '../../base/wording.js';
import { codeSpan, inlineText } from '../../formats/markdown-text.js';
import { splitLines } from '../../formats/text.js';
import type { IssueResult } from '../machine-types.js';
import { describeRecord, MARKDOWN } from '../record.js';
import type { Spent } from '../scheduler/history.js';
import { answerCommand } from '../steps/decide/answer-command.js';
import { optionName } from '../steps/decide/rationale.js';
import { hasTellingScores } from '../steps/decide/scoring/scorecard.js';
import type { NightReport, ReportedCapture, ReportedDecision, ReportedIssue } from './report.js';
import { duration, formatCost, tally } from './tally.js';

const SHOWN_FAILURES = 3;
const MESSAGE_CHARACTERS = 600;

/** The morning report. What needs a person comes first. */
export function reportMarkdown(report: NightReport): string {
  const items = (result: IssueResult | null): string[] =>
    report.issues.filter((issue) => issue.result === result).flatMap(issueItem);
  const landed = report.request.land === 'branch' || report.request.land === 'pr' ? 'Handed over' : 'Landed';
  const sections: readonly (readonly [title: string, lines: readonly string[]])[] = [
    ['Waiting for you', items('waiting')],
    ['Failed', items('failed')],
    ['Warnings', report.warnings.map((warning) => `- ${inlineText(warning)}`)],
    ['Differs from what was decided', report.captured.flatMap(captureItem)],
    [landed, items('done')],
    ['Decided', report.decisions.flatMap(decisionItem)],
    ['Ready', items('ready')],
    ['Not ready', items('not_ready')],
    ['Blocked', items('blocked')],
    ['Not finished', items(null)],
    ['Cost', costTable(report)],
  ];
  const filled = sections.flatMap(([title, lines]) => (lines.length === 0 ? [] : [`## ${title}`, lines.join('\n')]));
  return [`# Run ${report.run}`, ...opening(report), ...filled].join('\n\n');
}

function opening({ state, request, started_at, seconds, stopped, issues }: NightReport): string[] {
  const hosts = [...new Set([request.host, request.agent].filter(Boolean))].join(' and ');
  const counts = tally(issues.map(({ result }) => result ?? 'left')) || 'No issues';
  const why = inlineText(stopped ?? '');
  const endings: Partial<Record<NightReport['state'], string>> = {
    running: 'It is still running.',
    interrupted: '**It was interrupted.** The command that started it resumes it.',
    stopped: `**It stopped early:** ${why}\n\nThe command that started it resumes it.`,
    exhausted: `**It reached a cap:** ${why}\n\nThe next run goes on with the work, under fresh caps.`,
  };
  const ending = endings[state];
  return [
    `${counts}. Started ${started_at}, and ran for ${duration(seconds)} with ${inlineText(hosts)}.`,
    ...(ending ? [ending] : []),
  ];
}

function issueItem(issue: ReportedIssue): string[] {
  const { id, title, result, state, headline, gaps, questions, branch, worktree, held } = issue;
  const open = questions.filter((question) => question.state === 'waiting');
  const unfinished = state === 'queued' ? 'It has not started.' : `It got as far as ${state}.`;
  const details = [
    ...(held ?? []).map(({ detail }) => `Held: ${inlineText(detail)}`),
    ...(held || open.some(({ reason }) => reason === headline)
      ? []
      : [inlineText(result === null ? unfinished : headline)]),
    ...(result === 'not_ready' ? gaps.map(inlineText) : []),
    ...open.map((question) =>
      [
        `${inlineText(question.question)} (${inlineText(question.reason)})`,
        ...question.options.map(
          (option) =>
            `${inlineText(optionName(option))}${option.total === null || !hasTellingScores(question.options) ? '' : `, ${option.total}/12`}`,
        ),
        codeSpan(answerCommand(id, question, open.length === 1)),
      ].join('\n    - '),
    ),
    ...workDetails(issue),
    ...(branch && !headline.includes(branch)
      ? [`Its work is on branch ${codeSpan(branch)}${worktree ? `, in ${codeSpan(worktree)}` : ''}.`]
      : []),
    ...(held ? [`To see it and decide: ${codeSpan(`tiebreak review ${id}`)}`] : []),
  ];
  return [`- **${id}** ${inlineText(title)}`.trimEnd(), ...details.filter(Boolean).map((detail) => `  - ${detail}`)];
}

function workDetails({ work, result }: ReportedIssue): string[] {
  if (!work) return [];
  const failures = result === 'done' ? [] : work.evidence.failing.filter(({ output }) => output !== '');
  return [
    ...describeRecord(work, MARKDOWN),
    // Indented as code within the item, so that no output can become Markdown.
    ...failures.slice(0, SHOWN_FAILURES).map(
      ({ name, output }) =>
        `${codeSpan(name)} printed:\n\n${splitLines(output)
          .map((line) => `        ${line}`)
          .join('\n')}\n`,
    ),
    ...(work.agent_message ? [`The agent said: ${inlineText(truncated(work.agent_message, MESSAGE_CHARACTERS))}`] : []),
  ];
}

function decisionItem({ id, entry, question, choice, reason, by, by_host }: ReportedDecision): string[] {
  return [
    `- **${id}** ${inlineText(question)}`,
    `  - ${inlineText(choice)}, chosen by ${inlineText(by)}. ${inlineText(reason)}`,
    ...(by_host ? [`  - To make it yours: ${codeSpan(`tiebreak decisions confirm ${entry}`)}`] : []),
  ];
}

function captureItem({ id, entry, deviations, replaces }: ReportedCapture): string[] {
  const confirm = codeSpan(`tiebreak decisions confirm ${entry}`);
  return [
    `- **${id}** ${codeSpan(entry)}`,
    ...deviations.map((deviation) => `  - ${inlineText(deviation)}`),
    ...replaces.map((old) => `  - It reverses ${codeSpan(old)}, which binds until you run ${confirm}`),
  ];
}

function costTable({ issues, spent }: NightReport): string[] {
  const spenders = issues.filter((issue) => issue.spent.requests + issue.spent.attempts > 0);
  if (spenders.length === 0) return ['No model was asked.'];
  const row = (name: string, used: Spent): string =>
    `| ${[name, duration(used.seconds), used.attempts, used.requests, used.input_tokens, used.output_tokens, formatCost(used) ?? 'not reported'].join(' | ')} |`;
  return [
    '| Issue | Time | Attempts | Requests | Tokens in | Tokens out | Cost |',
    '| --- | --: | --: | --: | --: | --: | --: |',
    ...spenders.map((issue) => row(issue.id, issue.spent)),
    row('**All**', { ...spent, seconds: spenders.reduce((sum, issue) => sum + issue.spent.seconds, 0) }),
  ];
}
