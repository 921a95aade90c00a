// Has a release write all that users store, and keeps it in fixtures/.
// Usage: node test/release/record.mjs PATH/TO/dist/tiebreak.js
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const program = resolve(process.argv[2]);
const identity = { NAME: 'Test', EMAIL: 'test@example.com' };
const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null' };
for (const [key, value] of Object.entries(identity)) env[`GIT_AUTHOR_${key}`] = env[`GIT_COMMITTER_${key}`] = value;

const OPTIONS = `## Proposed Solution

### Option A: Write CSV

It opens in a spreadsheet.

### Option B: Write JSON

It keeps nested line items.

`;

// Fixes the sum and adds a test that shows it.
const WORK = `echo 'exports.sum = (a, b) => a + b;' > src/sum.js
cat > test/adds.test.js <<'END'
require('node:test')('adds', () => require('node:assert').equal(require('../src/sum.js').sum(1, 2), 3));
END
`;

const QUESTION = { question: 'Should sums be rounded?', options: [{ title: 'Round them' }, { title: 'Keep them' }] };

const SCENARIOS = {
  log({ tiebreak }) {
    const add = (id, type, ...flags) =>
      tiebreak(
        'decisions',
        'add',
        '--id',
        id,
        '--type',
        type,
        '--category',
        'storage',
        '--rationale',
        'Café',
        ...flags,
      );
    const check = ['--enforcement', 'required', '--paths', 'src/**', '--forbid', 'console\\.log'];
    add('logger', 'rule', '--rule', 'Log through the logger', ...check);
    add('files', 'decision', '--rule', 'Keep sessions in files');
    tiebreak('decisions', 'outcome', 'files', '--result', 'worked', '--notes', 'Nothing was lost');
    tiebreak('decisions', 'compact');
    add('sqlite', 'decision', '--rule', 'Keep sessions in SQLite', '--supersedes', 'files');
    add('cli-prints', 'exception', '--rule-ref', 'logger', '--paths', 'src/cli.js');
    add('documented', 'coupling', '--if-changed', 'src/api.js', '--then-check', 'README.md', '--tier', 'hard');
    tiebreak('decisions', 'amend', 'sqlite', '--title', 'Sessions', '--reason', 'A shorter name');
    tiebreak('architecture', 'add-entity', 'Billing', '--kind', 'service');
    tiebreak('architecture', 'add-entity', 'SQLite', '--kind', 'datastore');
    tiebreak('architecture', 'add-entity', 'Orders', '--kind', 'service');
    tiebreak('architecture', 'add-relationship', 'Orders', 'calls', 'Billing');
    tiebreak('architecture', 'assert', 'Billing', 'uses', 'SQLite');
    tiebreak('architecture', 'assert', 'SQLite', 'alias', 'sqlite3');
  },
  questions({ tiebreak, issue }) {
    issue('FEAT-001', 'Export sums', OPTIONS);
    issue('FEAT-002', 'Archive totals', OPTIONS.replace('Write CSV', 'Use tar').replace('Write JSON', 'Use zip'));
    tiebreak('run', '--until', 'ready');
    tiebreak('decide', 'FEAT-002', '--choose', 'B', '--reason', 'It opens everywhere');
    tiebreak('run', '--until', 'ready');
  },
  'kept-work'({ tiebreak, issue, agent }) {
    issue('FEAT-001', 'Add the sums');
    agent(`echo 'exports.half = 1;' > src/half.js\necho '${JSON.stringify(QUESTION)}' > "$LL_QUESTION_FILE"`);
    tiebreak('run');
  },
  'proven-work'({ tiebreak, issue, agent, write }) {
    issue('FEAT-001', 'Add the sums');
    agent(WORK);
    write('src/sum.js', '// An edit that is in the way.\n');
    tiebreak('run');
  },
  'handed-over'({ tiebreak, issue, agent }) {
    issue('FEAT-001', 'Add the sums');
    agent(WORK);
    tiebreak('run', '--land', 'branch');
  },
  async 'interrupted-run'({ tiebreak, issue, agent, root }) {
    issue('FEAT-001', 'Add the sums');
    issue('FEAT-002', 'Double the sums', '', 'depends_on: [FEAT-001]\n');
    const started = `${root}.started`;
    agent(
      `if [ $LL_ISSUE_ID = FEAT-001 ]; then\n${WORK}else echo 'exports.half = 1;' > src/half.js; touch ${started}; sleep 600; fi`,
    );
    const ended = once(spawn(process.execPath, [program, 'run'], { cwd: root, env, stdio: 'ignore' }), 'close');
    while (!existsSync(started)) await sleep(50);
    tiebreak('stop');
    await ended;
  },
  'waiting-loop'({ tiebreak, write }) {
    write(
      '.loops/release.yaml',
      `name: release
initial: prepare
states:
  prepare: { action: echo once >> prepared.txt, next: confirm }
  confirm:
    ask: { question: Ship it?, options: [ship, hold] }
    on_ship: tag
    on_hold: done
  tag: { action: git tag shipped, next: done }
  done: { terminal: true }
`,
    );
    tiebreak('loop', 'run', 'release');
  },
};

for (const [name, scenario] of Object.entries(SCENARIOS)) {
  const scratch = mkdtempSync(join(tmpdir(), 'tiebreak-record-'));
  const project = createProject(join(scratch, 'project'));
  await scenario(project);
  const text = JSON.stringify(readProject(project), null, 2).replaceAll(project.root, '@ROOT@');
  writeFileSync(new URL(`fixtures/${name}.json`, import.meta.url), `${text}\n`);
  rmSync(scratch, { recursive: true });
}

function createProject(root) {
  const git = (...args) => execFileSync('git', args, { cwd: root, env, encoding: 'utf8' });
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const commit = (message) => git('add', '--all') + git('commit', '--quiet', '--no-verify', '--message', message);
  const tiebreak = (...args) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], { cwd: root, env });
    if (status !== 0 && status !== 3) throw new Error(`tiebreak ${args.join(' ')}\n${stdout}${stderr}`);
  };
  write('package.json', '{ "scripts": { "test": "node --test" } }\n');
  write('src/sum.js', 'exports.sum = () => 0;\n');
  write('test/loads.test.js', "require('node:test')('loads', () => void require('../src/sum.js'));\n");
  git('init', '--quiet', '--initial-branch=main', '--template=');
  commit('Start');
  tiebreak('init', '--yes');
  const config = JSON.parse(readFileSync(join(root, '.ll/ll-config.json')));
  config.commands = { confidence_gate: { enabled: false } };
  config.workflow = { ...config.workflow, implement_host: 'command' };
  config.hosts = { command: { argv: ['sh', '-c', 'eval "$RELEASE_AGENT"'] } };
  write('.ll/ll-config.json', `${JSON.stringify(config, null, 2)}\n`);
  commit('Set up Tiebreak');
  const issue = (id, title, options = '', fields = '') => {
    write(
      `.issues/features/P2-${id}-work.md`,
      `---\nstatus: open\n${fields}---\n# ${id}: ${title}\n\n## Summary\n\n${title}, in \`src/sum.js\`.\n\n${options}## Acceptance Criteria\n\n- [ ] \`sum(1, 2)\` returns 3\n`,
    );
    commit(`File ${id}`);
  };
  const agent = (script) => Object.assign(env, { RELEASE_AGENT: `cat > /dev/null\n${script}` });
  return { root, git, write, tiebreak, issue, agent };
}

/** Git's own files are left to git; caches and locks can be deleted at any time. */
function readProject({ root, git }) {
  const isStored = (path) =>
    !/(^|\/)\.git(\/|$)/.test(path) || /^\.git\/(tiebreak\/(?!cache|locks)|worktrees\/[^/]+\/tiebreak)/.test(path);
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)))
    .filter(isStored);
  const worktrees = [
    ...git('worktree', 'list', '--porcelain').matchAll(/^worktree (.+)\n.+\nbranch refs\/heads\/(.+)/gm),
  ];
  return {
    history: git('fast-export', '--all'),
    worktrees: worktrees.slice(1).map(([, path, branch]) => ({ path, branch })),
    files: Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(root, path), 'utf8')])),
  };
}
