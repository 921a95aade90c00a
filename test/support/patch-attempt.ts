import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { shellWord } from '../../src/formats/shell.js';
import { job, night } from '../slow/e2e/overnight/night.js';

/**
 * Runs one issue, with no reviewer and no repair, for an agent that writes the files of `patch` (null deletes one).
 * `outcome` is `done`, `failed`, or the sorted kinds for which the work is held.
 */
export async function attemptPatch({ files, project }, patch, { issue = {}, base = {}, workflow = {} } = {}) {
  const box = night(
    { ...job(1, { title: 'The total of an empty cart is wrong', ...issue }), ...files, ...base },
    { config: { project, workflow: { proof: 'tests', max_repairs: 0, ...workflow } } },
  );
  const lines = Object.entries(patch).map(([path, content], index) => {
    if (content === null) return `rm ${shellWord(path)}`;
    writeFileSync(join(box.scratch, `${index}`), typeof content === 'string' ? content : JSON.stringify(content));
    return `mkdir -p ${shellWord(dirname(path))}; cp "$SCRATCH/${index}" ${shellWord(path)}`;
  });
  box.setAgent(lines.join('\n'));
  const [result] = (await box.work()).issues;
  const kinds = [...new Set(result.held?.map(({ kind }) => kind))].sort().join(' ');
  expect(box.landed()).toEqual(result.result === 'done' ? ['FEAT-001'] : []);
  return { ...result, box, evidence: result.work?.evidence, outcome: kinds || result.result };
}

/** Each case is `[name, outcome, patch, options]`. */
export async function expectOutcome(sample, [, outcome, patch, options]) {
  const result = await attemptPatch(sample, patch, options);
  expect(result.box.calls()).toHaveLength(1);
  expect(result.outcome, result.reason).toBe(outcome);
}
