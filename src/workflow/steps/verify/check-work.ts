import { LIMITS } from '../../../base/limits.js';
import { somePaths } from '../../../base/wording.js';
import { oneLine } from '../../../formats/text.js';
import { projectRedactor } from '../../../hosts/index.js';
import { commandsOf } from '../../../rules/index.js';
import type { Work } from '../../../workspace/index.js';
import { recoverWorktree, type Snapshot, snapshotWork, withExactTree } from '../../../workspace/index.js';
import type { StepContext } from '../context.js';
import { comparedWithBase } from './base-failure.js';
import { bullets, type Candidate, candidateOf, type Objection } from './candidate.js';
import { type CommandFailure, projectCommands, runCommand } from './commands.js';
import { editsOf } from './edits.js';
import { leavings } from './leavings.js';
import { type Trespass, trespasses } from './protected.js';
import { logFaults, logsOf, violations } from './rules.js';
import { scriptChanges } from './scripts.js';
import { lackOfSubstance } from './substance.js';

export type WorkCheck =
  | { readonly ok: true; readonly commit: string; readonly tree: string }
  | { readonly ok: false; readonly tree: string; readonly reason: string; readonly feedback: string };

const REASON_CHARACTERS = 500;

/** Commits what the agent left, and judges that commit by the config and rules of `work.base`. */
export async function checkWork(step: StepContext, work: Work): Promise<WorkCheck> {
  await recoverWorktree(step.project, work);
  return checkSnapshot(step, work, await snapshotWork(step.project, work));
}

/** The same for a commit that has just been made of the worktree. */
export async function checkSnapshot(
  { project, signal }: StepContext,
  work: Work,
  { commit, tree }: Snapshot,
): Promise<WorkCheck> {
  const objections = await objectionsTo(await candidateOf(project, work, commit), signal);
  if (objections.length === 0) return { ok: true, commit, tree };
  const { content } = projectRedactor(project);
  const share = Math.floor(LIMITS.feedbackCharacters / objections.length) - 2;
  const told = ({ reason, advice }: Objection): string => shortened(content(`Rejected: ${reason}\n\n${advice}`), share);
  const reasons = oneLine(
    content(objections.map(({ reason, hint }) => (hint ? `${reason}. ${hint}` : reason)).join('; ')),
  );
  return {
    ok: false,
    tree,
    reason: shortened(reasons, REASON_CHARACTERS),
    feedback: objections.map(told).join('\n\n'),
  };
}

/** Repairs are few, so each stage tells all that it finds. No code is run until the diff itself is acceptable. */
async function objectionsTo(candidate: Candidate, signal: AbortSignal | undefined): Promise<Objection[]> {
  const { rows, work } = candidate;
  if (rows.length > LIMITS.workFiles) {
    const reason = `the work changes ${rows.length} files, over the limit of ${LIMITS.workFiles}`;
    return [{ reason, advice: 'Remove installed packages and build output, or list them in .gitignore.' }];
  }
  const [edits, logs] = await Promise.all([editsOf(candidate), logsOf(candidate)]);
  const commands = projectCommands(candidate);
  const ruleCommands = [...commandsOf(logs.base.log)];
  const lines = commands.map(({ line }) => line);
  const scripts = await scriptChanges(candidate, lines, { mayGrow: true });
  const forbidden = [
    ...(await trespasses(candidate, edits)),
    ...scripts.trespasses,
    ...(await scriptChanges(candidate, ruleCommands, { mayGrow: false })).trespasses,
  ];
  const inDiff = [
    ...(forbidden.length > 0 ? [putBack(work, forbidden)] : lackOfSubstance(candidate, edits)),
    ...(await leavings(candidate, edits)),
  ];
  if (inDiff.length > 0) return inDiff;

  const byRules = async (): Promise<Objection[]> => [
    ...(await logFaults(candidate, logs)),
    ...(await violations(candidate, logs, signal)),
  ];
  if (commands.length + ruleCommands.length === 0) return byRules();
  return withExactTree(candidate, async (tree) => {
    const { restore, setAside, isPristine } = tree;
    let isExact = isPristine && ruleCommands.length === 0;
    const found = await byRules();
    const runAll = async (fromBase: readonly string[], note: string): Promise<CommandFailure[]> => {
      const failures: CommandFailure[] = [];
      for (const command of commands) {
        if (!isExact) await restore(fromBase);
        isExact = false;
        const failure = await runCommand(candidate, command, signal);
        if (failure) failures.push({ ...failure, reason: failure.reason + note });
      }
      return failures;
    };
    found.push(...(await comparedWithBase(candidate, tree, commands, await runAll([], ''), signal)));
    if (found.length === 0 && scripts.grown.length > 0) {
      found.push(...(await runAll(scripts.grown, ` with ${somePaths(scripts.grown)} as it was before the work`)));
    }
    if (setAside.length === 0) return found;
    const note = `\n\nGit ignores these, or they are repositories of their own. They cannot land, so the commands ran without them:\n${bullets(setAside)}`;
    return found.map((one, index) => (index === found.length - 1 ? { ...one, advice: one.advice + note } : one));
  });
}

function putBack({ base }: Work, forbidden: readonly Trespass[]): Objection {
  const named = [...new Set(forbidden.map(({ path, what }) => `${path} (${what})`))];
  return {
    reason: `the work changes what only a person may: ${somePaths(named)}`,
    advice: `${bullets(named)}\n\nPut these back as they are in commit ${base}, and delete those that are new. If the issue cannot be done without such a change, ask a question.`,
  };
}

/** Keeps both ends. */
function shortened(text: string, most: number): string {
  if (text.length <= most) return text;
  const half = Math.floor((most - 3) / 2);
  return `${text.slice(0, half)} … ${text.slice(-half)}`;
}
