import { type Finding, type Work, withCleanRoom } from '../../../workspace/index.js';
import type { StepContext } from '../context.js';
import { runBase } from './base.js';
import { readCandidate, refusal } from './candidate.js';
import { isGreen, summarizeFailure } from './command-run.js';
import { createBench, projectCommands, runCommands, withRerun } from './commands.js';
import { judgeByRules, readLogs } from './rules.js';

/** Holds a revert to the required rules and the project's commands. It takes tests away, so none has to show it. */
export async function judgeRevert(step: StepContext, work: Work, commit: string): Promise<Finding[]> {
  const candidate = await readCandidate(step.project, work, commit);
  const byRules = await judgeByRules(candidate, await readLogs(candidate), step.signal);
  const broken = byRules.filter(({ blocks }) => blocks === 'refuse');
  if (broken.length > 0 || projectCommands(candidate).length === 0) return broken;
  const options = { issueId: work.id, readsNames: candidate.terms.proof === 'tests' };
  return withCleanRoom(
    step,
    async (room) => {
      const bench = createBench(candidate, room, options);
      const failures = (await runCommands(bench, commit)).filter((run) => !isGreen(run));
      const onBase = failures.length > 0 ? await runBase(bench, work.base) : [];
      const findings: Finding[] = [];
      for (const failure of failures) {
        const before = onBase.find(({ command }) => command.kind === failure.command.kind);
        const run = await withRerun(bench, commit, failure, before);
        if (!isGreen(run, before)) findings.push(refusal('command', summarizeFailure(run, before), ''));
      }
      return findings;
    },
    options,
  );
}
