import type { Command } from 'commander';
import { formatDiagnostic } from '../../base/diagnostics.js';
import type { Fault } from '../../decisions/index.js';
import { oneLine } from '../../formats/text.js';
import type { VerifyReport } from '../../rules/index.js';
import { EXIT, report } from '../command.js';
import { note } from '../output.js';

/** `ERROR: path: cause`, always on one line. The line number follows the path's colon, so that scripts can cut the path out. */
export function faultLine({ level, path = '.', line, message, remedy }: Fault): string {
  const cause = formatDiagnostic({ message: line === undefined ? message : `line ${line}: ${message}`, remedy });
  return `${level.toUpperCase()}: ${oneLine(path)}: ${oneLine(cause)}`;
}

export function reportVerdict(command: Command, result: VerifyReport): void {
  const faults = [...result.errors, ...result.warnings];
  if (faults.length > 0) note(faults.map(faultLine).join('\n'));
  report(command, result, () => '');
  if (!result.ok) process.exitCode = EXIT.failed;
}
