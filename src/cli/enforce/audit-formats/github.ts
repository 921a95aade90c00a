import type { AuditReport } from '../../../rules/index.js';
import { placeOf } from './place.js';
import { tallyOf } from './text.js';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' } as const;

/** Workflow commands, which GitHub Actions shows as annotations on the diff. */
export function githubAnnotations(report: AuditReport): string {
  const lines = report.findings.map((finding) => {
    const place = placeOf(report, finding);
    const properties = [
      ...(place ? [`file=${escapeProperty(place.path)}`, `line=${place.line}`] : []),
      `title=${escapeProperty(`${finding.kind} ${finding.entry}`)}`,
    ];
    return `::${COMMANDS[finding.level]} ${properties.join(',')}::${escapeData(finding.message)}`;
  });
  return [...lines, tallyOf(report)].join('\n');
}

function escapeData(text: string): string {
  return text.replace(/[%\r\n]/g, encodeURIComponent);
}

function escapeProperty(text: string): string {
  return text.replace(/[%\r\n:,]/g, encodeURIComponent);
}
