import type { Log } from '../../../decisions/index.js';
import type { Finding } from '../../../rules/index.js';
import { activeExceptions, coversThis, logStateOf, notAmong, revisionTree } from '../../../rules/index.js';
import { checkoutGit, tipOf } from '../../../workspace/index.js';
import type { Candidate } from './candidate.js';

/** A finding that a person has allowed, and only has yet to commit that, with the hint that says how. */
export async function awaitingCommit(
  { project, work, config }: Candidate,
  pending: Log,
  findings: readonly Finding[],
): Promise<{ finding: Finding; hint: string } | undefined> {
  const covered = activeExceptions(pending).flatMap((exception) =>
    findings.flatMap((finding) =>
      finding.hints
        .filter((hint) => hint.startsWith(coversThis(exception)))
        .map((hint) => ({ exception, finding, hint })),
    ),
  );
  if (covered.length === 0) return undefined;
  // One that was committed while the agent worked comes in with the next repair.
  const tip = (await tipOf(checkoutGit(project), work.target)) ?? work.base;
  const committed = activeExceptions((await logStateOf(project, revisionTree(project, tip), config)).log);
  return covered.find(({ exception }) => notAmong([exception], committed).length > 0);
}
