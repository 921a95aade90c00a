// The commands that fill the log from finished work.
import { argument, field, withDefault } from '../../base/input.js';
import { counted } from '../../base/wording.js';
import {
  type CaptureReport,
  captureDecisions,
  type ExtractInput,
  type ExtractReport,
  extractFromCompleted,
  type GenerateReport,
  generateDecisions,
} from '../../capture/index.js';
import { oneLine } from '../../formats/text.js';
import { EXIT, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { note, showLiveLines } from '../output.js';
import { interruptible } from '../run/interrupt.js';
import { reconciliationLines } from './evidence-text.js';

export const generate = defineCommand({
  input: {
    from: field.oneOf(['completed'], 'where the entries come from', { takes: 'source' }),
    dryRun: field.boolean('name the entries, and write nothing'),
  },
  examples: ['tiebreak decisions generate --dry-run', 'tiebreak decisions generate'],
  async run(input, command) {
    const result = await generateDecisions(await loadProject(command), input);
    report(command, result, formatGenerated);
    if (result.failed.length > 0) process.exitCode = EXIT.failed;
  },
});

const BUILTIN_ISSUES_PER_LINE = 500;

const DROPPED: Readonly<Record<ExtractReport['dropped'][number]['reason'], string>> = {
  unquoted: 'without a quote from the issue',
  low_confidence: 'under --min-confidence',
  duplicate: 'already in the log',
  empty: 'empty',
  too_long: 'too long',
  too_many: 'over the limit for one issue',
};

export const extract = defineCommand({
  input: {
    since: field.text('only issues finished on this day or later', { takes: 'date' }),
    issue: field.text('only this issue', { takes: 'id' }),
    minConfidence: withDefault(
      field.number('drop rules under this confidence, from 0 to 1', { takes: 'n', min: 0, max: 1 }),
      0.7,
    ),
    force: field.boolean('also read issues that an entry already names'),
    host: field.text('the host to ask', { takes: 'name' }),
    dryRun: field.boolean('ask the host and show the rules, but write nothing'),
  },
  examples: [
    'tiebreak decisions extract-from-completed --since 2027-01-01 --dry-run',
    'tiebreak decisions extract-from-completed --issue BUG-12 --host openai',
  ],
  async run(input, command) {
    const project = await loadProject(command);
    const isLegacy = command.parent?.parent?.name() === 'll-issues';
    const result = await interruptible((signal) =>
      extractFromCompleted(project, { ...input, legacyFallback: isLegacy, signal, onProgress }),
    ).finally(() => showLiveLines([]));
    report(command, result, formatExtracted);
    if (result.stopped !== null)
      note(`Stopped, with ${counted(result.remaining.length, 'issue')} left: ${result.stopped}`);
    const allFailed = result.failed.length > 0 && result.examined === 0;
    if (result.stopped !== null || (allFailed && !isLegacy)) process.exitCode = EXIT.failed;
  },
});

export const capture = defineCommand({
  input: {
    target: argument(field.text('a finished issue, or a compozy workflow', { name: 'issue-or-slug' })),
    base: field.text("compare with REV...HEAD, in place of the issue's commits or the main branch", { takes: 'rev' }),
    host: field.text('the host to ask', { takes: 'name' }),
    dryRun: field.boolean('ask the host and show the result, but write nothing'),
  },
  examples: ['tiebreak decisions capture FEAT-7', 'tiebreak decisions capture feat-invoices --base v1.4'],
  async run(input, command) {
    const project = await loadProject(command);
    report(command, await interruptible((signal) => captureDecisions(project, { ...input, signal })), formatCapture);
  },
});

function formatGenerated({ added, dry_run: dryRun }: GenerateReport): string {
  const what = `${added.length} decision ${added.length === 1 ? 'entry' : 'entries'} from completed issues.`;
  if (!dryRun) return `Generated ${what}`;
  return [...added.map(({ id, rule }) => `${id}  ${rule}`.trimEnd()), `Would generate ${what}`].join('\n');
}

function onProgress({ issue, number, total, host }: Parameters<NonNullable<ExtractInput['onProgress']>>[0]): void {
  const line = `[${number}/${total}] ${issue}`;
  const isWorthALine = host === 'model' || number === 1 || number === total || number % BUILTIN_ISSUES_PER_LINE === 0;
  if (!showLiveLines([line]) && isWorthALine) note(line);
}

function formatExtracted({ added, dropped, skipped, failed, examined, host, dry_run: dryRun }: ExtractReport): string {
  const lines = added.map(({ id, issue, rule }) => `${id.slice(0, 8)}  ${issue}  ${rule}`);
  const from = `${counted(examined, 'completed issue')}, with ${host}`;
  lines.push(`${dryRun ? 'Would extract' : 'Extracted'} ${counted(added.length, 'rule')} from ${from}.`);
  const causes = Object.entries(DROPPED).flatMap(([reason, words]) => {
    const { length } = dropped.filter((drop) => drop.reason === reason);
    return length > 0 ? [`${length} ${words}`] : [];
  });
  if (causes.length > 0) lines.push(`Dropped: ${causes.join(', ')}.`);
  if (skipped.length > 0) {
    lines.push(`Skipped ${counted(skipped.length, 'issue')} that the log already names; --force reads them too.`);
  }
  if (failed.length > 0) lines.push(`Failed: ${failed.map(({ issue }) => issue).join(', ')}.`);
  return lines.join('\n');
}

function formatCapture({ captured, skipped, degraded, notes, dry_run: dryRun }: CaptureReport): string {
  const skips = skipped.map(({ source, reason }) => oneLine(`SKIPPED ${source}: ${reason}`));
  const why = degraded === null ? [] : [`No usable diff: ${degraded}.`];
  if (captured.length === 0) return [...skips, ...(skips.length > 0 ? why : []), 'no changes'].join('\n');
  const closing = dryRun ? ['Dry run: nothing was written.'] : [];
  return [...captured.flatMap(formatCaptured), ...skips, ...why, ...notes, ...closing].join('\n');
}

function formatCaptured(row: CaptureReport['captured'][number]): string[] {
  const { id, title, state, scope, supersession } = row;
  const heading = state === 'candidate' ? 'CANDIDATE' : scope === 'project' ? 'PROMOTED' : 'PROVEN';
  const details = [...reconciliationLines(row), `holds for ${scope === 'project' ? 'the project' : 'this issue only'}`];
  if (supersession) {
    details.push(`would replace ${supersession.replaces}: \`tiebreak decisions confirm ${supersession.proposal}\``);
  }
  return [`${heading} ${row.class} ${id}  ${oneLine(title)}`, ...details.map((line) => `  ${line}`)];
}
