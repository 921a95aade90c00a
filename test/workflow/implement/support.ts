import { execFileSync } from 'node:child_process';

export const ISSUE_PATH = '.issues/features/P2-FEAT-001-export.md';
export const ISSUE = `---
id: FEAT-001
status: open
---

# FEAT-001: Export reports

## Summary

Reports can be exported.

## Files to Modify

- \`src/report.js\`
`;
export const FILES = { [ISSUE_PATH]: ISSUE, 'src/report.js': 'export const report = 1;\n' };

export async function stepIn(box, options = {}) {
  return { project: await box.open(options), host: { kind: 'builtin', name: 'builtin' }, dryRun: false };
}

export function sh(cwd, script) {
  return execFileSync('sh', ['-ec', script], { cwd, encoding: 'utf8', stdio: 'pipe' });
}
