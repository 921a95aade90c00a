import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { runProcess } from '../../../src/platform/run-process.js';
import { recordTests } from '../../../src/workflow/steps/verify/runners/recorder.js';
import { testLabel } from '../../../src/workflow/steps/verify/runners/results.js';

/** Runs a test command in a folder, and gives its tests as sorted lines such as `passed a.js: adds`. */
export async function record(root, command, { report, env } = {}) {
  const scratch = mkdtempSync(join(tmpdir(), "tiebreak's reports "));
  onTestFinished(() => rmSync(scratch, { recursive: true, force: true }));
  const recorder = recordTests(command, { root, scratch, report });
  const options = { cwd: root, env: { NO_COLOR: '1', ...env }, timeoutMs: 900_000, onLine: recorder.read };
  const { exitCode, stdout } = await runProcess(recorder.script, options);
  const tests = recorder.finish();
  const lines = tests.map((test) => `${test.outcome} ${testLabel(test)}`).sort();
  return { exitCode, stdout, lines, failure: tests.find((test) => test.outcome === 'failed')?.output };
}
