import { posix } from 'node:path';
import type { AuditReport } from '../../../rules/index.js';

/** Where a code host shows a finding, from the repository's top: at its file, else at its entry in the log. */
export function placeOf(
  { folder }: AuditReport,
  finding: AuditReport['findings'][number],
): { path: string; line: number } | undefined {
  const { path, line } = finding.path === null && finding.defined_at ? finding.defined_at : finding;
  return path === null ? undefined : { path: posix.join(folder, path), line: line ?? 1 };
}
