import { type Command, InvalidArgumentError } from 'commander';
import { counted } from '../../base/wording.js';
import { type ExtractInput, type ExtractReport, extractFromCompleted } from '../../capture/index.js';
import { addExamples, projectOf, report } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { note, showLiveLines } from '../output.js';
import { interruptible } from '../run/interrupt.js';

const BUILTIN_ISSUES_PER_LINE = 500;

const DROPPED: Readonly<Record<ExtractReport['dropped'][number]['reason'], string>> = {
  unquoted: 'without a quote from the issue',
  low_confidence: 'under --min-confidence',
  duplicate: 'already in the log',
  empty: 'empty',
  too_long: 'too long',
  too_many: 'over the limit for one issue',
};

export function define(command: Command): void {
  command
    .option('--since <date>', 'only issues finished on this day or later')
    .option('--issue <id>', 'only this issue')
    .option('--min-confidence <n>', 'drop rules under this confidence, from 0 to 1', share, 0.7)
    .option('--force', 'also read issues that an entry already names')
    .option('--host <name>', 'the host to ask')
    .option('--dry-run', 'ask the host and show the rules, but write nothing')
    .action(async (flags: ExtractInput) => {
      const project = await projectOf(command);
      const isLegacy = command.parent?.parent?.name() === 'll-issues';
      const result = await interruptible((signal) =>
        extractFromCompleted(project, { ...flags, legacyFallback: isLegacy, signal, onProgress }),
      ).finally(() => showLiveLines([]));
      report(command, result, render);
      if (result.stopped !== null)
        note(`Stopped, with ${counted(result.remaining.length, 'issue')} left: ${result.stopped}`);
      const allFailed = result.failed.length > 0 && result.examined === 0;
      if (result.stopped !== null || (allFailed && !isLegacy)) process.exitCode = EXIT.failed;
    });
  addExamples(
    command,
    'tiebreak decisions extract-from-completed --since 2027-01-01 --dry-run',
    'tiebreak decisions extract-from-completed --issue BUG-12 --host openai',
  );
}

function share(value: string): number {
  if (/^\d*\.?\d+$/.test(value) && Number(value) <= 1) return Number(value);
  throw new InvalidArgumentError('Give a number from 0 to 1.');
}

const onProgress: ExtractInput['onProgress'] = ({ issue, number, total, host }) => {
  const line = `[${number}/${total}] ${issue}`;
  const isWorthALine = host === 'model' || number === 1 || number === total || number % BUILTIN_ISSUES_PER_LINE === 0;
  if (!showLiveLines([line]) && isWorthALine) note(line);
};

function render({ added, dropped, skipped, failed, examined, host, dry_run: dryRun }: ExtractReport): string {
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
