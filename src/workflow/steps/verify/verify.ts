import { LIMITS } from '../../../base/limits.js';
import { somePaths, truncated } from '../../../base/wording.js';
import { oneLine } from '../../../formats/text.js';
import { projectRedactor } from '../../../hosts/index.js';
import { listRuleCommands } from '../../../rules/index.js';
import {
  checkoutGit,
  type Evidence,
  type Finding,
  findUnsavedWork,
  NO_EVIDENCE,
  type Proof,
  readBranchTip,
  type Snapshot,
  type Work,
  withCleanRoom,
} from '../../../workspace/index.js';
import type { StepContext } from '../context.js';
import { isAboutFailure, redBaseError, rememberRuns, runBase } from './base.js';
import { type Candidate, readCandidate, refusal } from './candidate.js';
import { type CommandRun, describeFailure, failedTests, isGreen, summarizeFailure } from './command-run.js';
import { type Bench, createBench, projectCommands, runCommands, withRerun } from './commands.js';
import { type Edit, readEdits } from './edits.js';
import { findMissingTests, missingFinding, type Outcome, proveByTests } from './proof.js';
import { checkProtectedFiles, type Scripts } from './protected-files.js';
import { requireRealChange } from './real-change.js';
import { judgeByRules, readLogs } from './rules.js';
import { testLabel, unmatchedTests, withOutcome } from './runners/results.js';
import { withSiblingFindings } from './siblings.js';
import { treeWithOldFiles } from './split-work.js';
import { findStrayContent } from './stray-content.js';

interface Verdict {
  readonly findings: readonly Finding[];
  readonly evidence: Evidence;
}

const DETAIL_CHARACTERS = 500;
const NAMES_KEPT = 50;
const FAILURES_KEPT = 10;
const NO_TEST_COMMAND: Finding = {
  kind: 'no-test-command',
  blocks: 'hold',
  detail: 'project.test_cmd is not set, so nothing shows that the work does the job',
};
const EXIT_CODES_ONLY =
  'With proof set to commands, nothing shows that the tests are as they were, or that one covers the change.';

/**
 * Judges one commit of an issue's work by the config and rules of its base. With `earlier`, its proof from before the
 * target was merged in, the commands run once and the experiments are not repeated.
 */
export async function judgeWork(step: StepContext, work: Work, snapshot: Snapshot, earlier?: Proof): Promise<Proof> {
  const candidate = await readCandidate(step.project, work, snapshot.commit);
  const unsaved = await findUnsavedWork(step.project, work, candidate.terms.lists);
  // The commit is only a part of the work then, and its other faults may follow from that.
  const isPartial = unsaved.some(({ blocks }) => blocks === 'refuse');
  const { findings: own, evidence } = isPartial
    ? { findings: [], evidence: NO_EVIDENCE }
    : await judge(step, candidate, earlier);
  const findings = await withSiblingFindings(candidate, [...unsaved, ...own], (sibling) =>
    judge({ ...step, project: sibling.project }, sibling, undefined),
  );
  const { content } = projectRedactor(step.project);
  const share = Math.floor(LIMITS.feedbackCharacters / findings.length) - 2;
  return {
    base: work.base,
    commit: snapshot.commit,
    tree: snapshot.tree,
    evidence: { ...evidence, proof: candidate.terms.proof },
    findings: findings.map((finding) => ({
      ...finding,
      detail: truncated(oneLine(content(finding.detail)), DETAIL_CHARACTERS),
      ...(finding.repair && { repair: keepEnds(content(finding.repair), share) }),
    })),
  };
}

/** Repairs are few, so each stage tells all that it finds. No code is run until the diff itself is acceptable. */
async function judge(step: StepContext, candidate: Candidate, earlier: Proof | undefined): Promise<Verdict> {
  const { rows, terms, work } = candidate;
  if (rows.length > LIMITS.workFiles) {
    const detail = `the work changes ${rows.length} files, over the limit of ${LIMITS.workFiles}`;
    const advice = 'Remove installed packages and build output, or list them in .gitignore.';
    return { findings: [refusal('stray', detail, advice)], evidence: NO_EVIDENCE };
  }
  const [edits, logs] = await Promise.all([readEdits(candidate), readLogs(candidate)]);
  const { findings: forbidden, scripts } = await checkProtectedFiles(candidate, edits, [
    ...listRuleCommands(logs.base.log),
  ]);
  const inDiff = [
    ...(forbidden.length > 0 ? forbidden : requireRealChange(candidate, edits)),
    ...(await findStrayContent(candidate, edits)),
  ];
  if (inDiff.length > 0) return { findings: inDiff, evidence: NO_EVIDENCE };

  const byRules = await judgeByRules(candidate, logs, step.signal);
  const commands = projectCommands(candidate);
  const untested = terms.proof === 'tests' && !commands.some(({ kind }) => kind === 'test') ? [NO_TEST_COMMAND] : [];
  if (commands.length === 0) {
    return { findings: [...byRules, ...untested], evidence: { ...NO_EVIDENCE, unchecked: ['No command was run.'] } };
  }
  const options = { issueId: work.id, readsNames: terms.proof === 'tests' };
  const { findings, evidence } = await withCleanRoom(
    step,
    (room) => judgeByCommands(candidate, createBench(candidate, room, options), { edits, scripts, earlier }),
    options,
  );
  return { findings: [...byRules, ...findings, ...untested], evidence };
}

async function judgeByCommands(
  candidate: Candidate,
  bench: Bench,
  { edits, scripts, earlier }: { edits: readonly Edit[]; scripts: Scripts; earlier: Proof | undefined },
): Promise<Verdict> {
  const { work, commit, terms } = candidate;
  const onBase = bench.readsNames ? await runBase(bench, work.base) : [];
  // If the base could not be set up, that run stands for its tests.
  const base = onBase.at(-1);
  const runs = await runCommands(bench, commit);
  const last = runs.pop();
  if (last) runs.push(await withRerun(bench, commit, last, base));
  const tested = runs.find(({ command }) => command.kind === 'test');
  const failures = runs.filter((run) => !isGreen(run, base));
  const refusals =
    failures.length > 0
      ? await refuseFailures(candidate, bench, failures)
      : await checkGrownScripts(candidate, bench, scripts);

  let outcome: Outcome = { findings: refusals };
  if (refusals.length === 0) {
    await rememberRuns(bench, commit, runs);
    const mended = onBase.filter((run) => !isGreen(run));
    if (terms.proof === 'commands') outcome = { unchecked: [EXIT_CODES_ONLY] };
    else if (base && tested && earlier) {
      outcome = carryOver(earlier, missingFinding(await findMissingTests({ candidate, bench, base }, tested)));
    } else if (base && tested) {
      outcome = await proveByTests({ candidate, bench, edits, base, work: tested, mended, scripts: scripts.ofTests });
    }
  }

  const { findings = [], fixed = [], exempt, unchecked = [] } = outcome;
  const passed = withOutcome('passed', tested?.tests ?? []);
  const shown = new Set(fixed);
  const isNew = new Set(unmatchedTests(passed, withOutcome('passed', base?.tests ?? [])));
  const standing = passed.filter((test) => !isNew.has(test) && !shown.has(testLabel(test)));
  const evidence: Evidence = {
    commands: runs.filter((run) => !failures.includes(run)).map(({ command }) => command.line),
    fixed: fixed.slice(0, NAMES_KEPT),
    ...(tested?.tests.length && { still_passing: standing.length }),
    failing: failures.flatMap((run) => listFailures(run, base)).slice(0, FAILURES_KEPT),
    ...(bench.flaky.size > 0 && { flaky: [...bench.flaky].slice(0, NAMES_KEPT) }),
    ...(exempt && { exempt }),
    unchecked: [...unchecked],
    test_runs: bench.testRuns + (earlier?.evidence.test_runs ?? 0),
  };
  return { findings, evidence };
}

/** A failure that the base has too is not the agent's to mend, unless the issue is about it. Repairs are paid for. */
async function refuseFailures(candidate: Candidate, bench: Bench, failures: readonly CommandRun[]): Promise<Finding[]> {
  const { project, work, issue } = candidate;
  const onBase = await runBase(bench, work.base);
  // A repair merges the target in, which may have been mended meanwhile.
  const isCurrent = (await readBranchTip(checkoutGit(project), work.target)) === work.base;
  return failures.map((run) => {
    const before = onBase.find(({ command }) => command.kind === run.command.kind);
    const [detail, advice] = [summarizeFailure(run, before), describeFailure(run, before)];
    if (!before || isGreen(before)) return refusal('command', detail, advice);
    if (isCurrent && !isAboutFailure(project, issue, before)) throw redBaseError(before, work.target, work.base);
    return refusal('command', `${detail}. It also fails on ${work.target} without the work`, advice);
  });
}

/** A script behind a command may gain lines, but its old version must pass as well. */
async function checkGrownScripts(candidate: Candidate, bench: Bench, { grown }: Scripts): Promise<Finding[]> {
  if (grown.length === 0) return [];
  const runs = await runCommands(bench, await treeWithOldFiles(candidate, grown));
  const note = ` with ${somePaths(grown)} as it was before the work`;
  return runs
    .filter((run) => !isGreen(run))
    .map((run) => refusal('command', summarizeFailure(run) + note, describeFailure(run)));
}

/** A clean merge leaves the change as it was, and so what the experiments showed of it. */
function carryOver({ findings, evidence }: Proof, missing: readonly Finding[]): Outcome {
  const kept = findings.filter(({ kind }) => /^(changed-tests|not-shown|suspect-code)$/.test(kind));
  return { ...evidence, findings: [...missing, ...kept] };
}

function listFailures(run: CommandRun, base: CommandRun | undefined): Evidence['failing'] {
  const tests = failedTests(run, base).map((test) => ({ name: testLabel(test), output: test.output ?? '' }));
  return tests.length > 0 ? tests : [{ name: run.command.line, output: keepEnds(run.output.join('\n'), 4000) }];
}

function keepEnds(text: string, most: number): string {
  if (text.length <= most) return text;
  const half = Math.floor((most - 3) / 2);
  return `${text.slice(0, half)} … ${text.slice(-half)}`;
}
