// npm run bench:replay -- [--latest N] [--tested N] [--at REV] [--test CMD] [--setup CMD] REPOSITORY ...
// Replays real commits as an agent's work, with no reviewer and no repair. An option holds for the repositories after it.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { MACHINE, PROGRAM, scratchFolder } from './scratch.mjs';

const TARGET = { landed: 0.95, testRuns: 3 };
// The bench has its own idea of a test file, so that a mistake in the product's cannot choose the sample.
const TEST_FILE = /(^|\/)(tests?|testdata|__tests__)\/|(^|\/)test[_.]|[._](test|spec)\./;
const SOURCE_FILE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb)$/;
const ISSUE = '.issues/features/P2-FEAT-001-replay.md';
const AUTHOR = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'commit.gpgSign=false'];

const names = ['latest', 'tested', 'at', 'test', 'setup'];
const options = Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
const settings = { latest: '15', tested: '10', at: 'HEAD' };
const rows = [];
for (const { kind, name, value } of parseArgs({ options, allowPositionals: true, tokens: true }).tokens) {
  if (kind === 'option') settings[name] = value;
  if (kind === 'positional') rows.push(...replayRepository(value, settings));
}
if (rows.length === 0) throw new Error('Name at least one git repository.');
report(rows);

/** The latest commits whatever they are, and the latest that change source and only add lines to tests. */
function replayRepository(source, { latest, tested, at, test, setup }) {
  const cwd = join(scratchFolder(), 'clone');
  execFileSync('git', ['clone', '--quiet', '--no-checkout', source.includes(':') ? source : resolve(source), cwd]);
  const git = (...args) => execFileSync('git', [...AUTHOR, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
  const repository = { cwd, git, test, setup };
  const commits = git('log', '--first-parent', '--min-parents=1', '--max-count=500', '--format=%h', at).split('\n');
  let wanted = Number(tested);
  return commits.flatMap((commit, index) => {
    const isLatest = index < Number(latest);
    if (!isLatest && wanted <= 0) return [];
    const files = git('diff', '--numstat', '--no-renames', `${commit}^`, commit).split('\n').filter(Boolean);
    const changes = files.map((line) => line.split('\t')).map(([, removed, path]) => ({ path, removed }));
    const tests = changes.filter(({ path }) => TEST_FILE.test(path));
    const changesSource = changes.some(({ path }) => SOURCE_FILE.test(path) && !TEST_FILE.test(path));
    const onlyAdds = changesSource && tests.length > 0 && tests.every(({ removed }) => removed === '0');
    if (!isLatest && !onlyAdds) return [];

    const paths = tests.map(({ path }) => path);
    const row = { isLatest, ...replay(repository, commit, []) };
    if (onlyAdds && row.outcome !== 'base cannot run' && failsOnParent(repository, commit, paths)) {
      wanted--;
      row.withoutTests = replay(repository, commit, paths).outcome;
    }
    const runs = row.testRuns ? ` after ${row.testRuns} test runs` : '';
    const stripped = row.withoutTests ? `; without its tests: ${row.withoutTests}` : '';
    console.log(
      `${commit} ${row.title.slice(0, 60)}: ${row.outcome}${runs}${stripped}${row.reason ? `\n    ${row.reason}` : ''}`,
    );
    return [row];
  });
}

/** The issue is the commit's subject, with no label and no list of files. */
function replay(repository, commit, withheld) {
  const { cwd, git } = repository;
  const patch = join(cwd, '../work.patch');
  git('diff', '--binary', `--output=${patch}`, `${commit}^`, commit, '--', '.', ...withheld.map((path) => `:!${path}`));
  const subject = git('log', '-1', '--format=%s', commit);
  const title = (/^Merge /.test(subject) && git('log', '-1', '--format=%b', commit).split('\n')[0]) || subject;
  prepare(repository, commit, [], { title, patch });
  const { stdout, stderr } = tiebreak(cwd, 'run', '--until', 'done', '--json');
  const [issue] = (stdout.trim() && JSON.parse(stdout).issues) || [];
  const reason = (issue?.reason ?? `${stderr} ${stdout}`).replace(/\s+/g, ' ').slice(0, 240);
  if (!issue || reason.includes('before any work')) return { title, reason, outcome: 'base cannot run' };
  if (issue.result === 'done') return { title, outcome: 'landed', testRuns: issue.work.evidence.test_runs };
  const kinds = [...new Set(issue.held?.map(({ kind }) => kind))].sort();
  return { title, reason, outcome: kinds.length > 0 ? `held (${kinds.join(', ')})` : issue.result };
}

/** By the exit code alone. */
function failsOnParent(repository, commit, tests) {
  prepare(repository, commit, tests, { title: 'None', patch: 'none' });
  const { checks } = JSON.parse(tiebreak(repository.cwd, 'doctor', '--run', '--json').stdout);
  return checks.find(({ name }) => name === 'commands').status === 'error';
}

/** Sets the commit's parent up as `init` would, with the test command as its only check. */
function prepare({ cwd, git, test, setup }, commit, laidOver, { title, patch }) {
  for (const [, path] of [...git('worktree', 'list', '--porcelain').matchAll(/^worktree (.*)/gm)].slice(1)) {
    git('worktree', 'remove', '--force', '--force', path);
  }
  git('checkout', '--quiet', '--force', '-B', 'replay', `${commit}^`);
  git('clean', '-ffdxq');
  git('update-ref', '-d', 'refs/heads/tiebreak/FEAT-001');
  for (const state of ['work', 'landings', 'edits'])
    rmSync(join(cwd, '.git/tiebreak', state), { recursive: true, force: true });
  if (laidOver.length > 0) git('checkout', commit, '--', ...laidOver);
  if (test) mkdirSync(join(cwd, '.ll'), { recursive: true });
  else tiebreak(cwd, 'init', '--yes', '--no-hook');
  const configPath = join(cwd, '.ll/ll-config.json');
  const config = {
    project: { test_cmd: test || JSON.parse(readFileSync(configPath, 'utf8')).project?.test_cmd },
    commands: { confidence_gate: { enabled: false } },
    workflow: { host: 'builtin', implement_host: 'command', max_repairs: 0, setup_cmd: setup || undefined },
    hosts: { command: { argv: ['git', 'apply', '--whitespace=nowarn', patch] } },
  };
  writeFileSync(configPath, JSON.stringify(config));
  mkdirSync(join(cwd, '.issues/features'), { recursive: true });
  writeFileSync(
    join(cwd, ISSUE),
    `---\nstatus: open\n---\n\n# FEAT-001: ${title}\n\n## Summary\n\nAs the title says.\n`,
  );
  git('add', '--force', '.ll/ll-config.json', ISSUE);
  git('commit', '--quiet', '--no-verify', '--message', 'Add an issue');
  git('checkout', '--quiet', '--', '.');
}

function tiebreak(cwd, ...args) {
  return spawnSync(process.execPath, [PROGRAM, ...args], { cwd, encoding: 'utf8' });
}

function report(all) {
  const ran = all.filter(({ outcome }) => outcome !== 'base cannot run');
  const latest = ran.filter(({ isLatest }) => isLatest);
  const share = (some, whole) =>
    `${some.length} of ${whole.length} (${Math.round((100 * some.length) / whole.length)}%)`;
  console.log(
    `\n${MACHINE}\n${ran.length} commits replayed; ${all.length - ran.length} more have a base that cannot run.`,
  );
  console.log('\n| The latest commits | Share |\n|---|---|');
  for (const outcome of new Set(latest.map((row) => row.outcome).sort())) {
    console.log(
      `| ${outcome} | ${share(
        latest.filter((row) => row.outcome === outcome),
        latest,
      )} |`,
    );
  }
  const tested = ran.filter(({ withoutTests }) => withoutTests);
  const landed = tested.filter(({ outcome }) => outcome === 'landed');
  const leaked = tested.filter(({ withoutTests }) => withoutTests === 'landed');
  const runs = ran.flatMap(({ testRuns }) => testRuns ?? []);
  const mean = runs.reduce((sum, count) => sum + count, 0) / runs.length;
  console.log(`\nOf those that only add tests, which fail on the parent, ${share(landed, tested)} landed.`);
  console.log(`Without their tests, ${share(leaked, tested)} landed.`);
  console.log(
    `Test runs per landed issue: ${mean.toFixed(2)} on average and ${Math.max(...runs)} at most, beside the base's.`,
  );
  const met = landed.length >= TARGET.landed * tested.length && leaked.length === 0 && mean <= TARGET.testRuns;
  console.log(`The targets are ${met ? 'met' : 'missed'}.`);
  process.exitCode = met ? 0 : 1;
}
