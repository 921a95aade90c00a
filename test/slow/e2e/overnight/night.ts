import { readdirSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '../../../../src/workflow/run/run.js';
import { agentProject } from '../../../support/agent-project.js';

export const idOf = (number) => `FEAT-${String(number).padStart(3, '0')}`;
export const pathOf = (number, priority = 'P2') => `.issues/features/${priority}-${idOf(number)}-job.md`;

export function job(number, { fields = '', body = '', title = `Job ${number}`, priority = 'P2' } = {}) {
  const text = `---\nstatus: open\n${fields}---\n\n# ${idOf(number)}: ${title}\n\n## Summary\n\nDo it.\n\n${body}`;
  return { [pathOf(number, priority)]: text };
}

export const jobs = (count) => Object.assign({}, ...Array.from({ length: count }, (_, index) => job(index + 1)));

export const RULE_PATH = '.ll/decisions.d/no-redis.json';
export const RULE = {
  id: 'no-redis',
  type: 'rule',
  timestamp: '2026-01-02T03:04:05Z',
  category: 'storage',
  rule: 'No Redis',
  enforcement: 'required',
  check: { paths: ['src/**'], forbid: 'redis' },
};

export const QUESTION = {
  question: 'Which way do halves round?',
  options: [
    { title: 'Up', description: 'As at school.' },
    { title: 'To even', description: 'As in banks.' },
  ],
};
export const ASK = `echo '${JSON.stringify(QUESTION)}' > "$LL_QUESTION_FILE"`;

/** Shell that waits for a file in the scratch folder. */
export const awaitFile = (name) => `until [ -e "$SCRATCH/${name}" ]; do sleep 0.05; done`;

/** A script that does what `cases` has for the issue's number, or else `others`. */
export function byIssue(cases, others = ':') {
  const arms = Object.entries(cases).map(([number, body]) => `${idOf(number)})\n${body}\n;;`);
  return `case "$LL_ISSUE_ID" in\n${arms.join('\n')}\n*)\n${others}\n;;\nesac`;
}

/** An `agentProject` without score thresholds, so that a one-line issue is ready. */
export function night(files, { agent, config = {} } = {}) {
  const box = agentProject(
    { 'src/index.js': 'export {};\n', ...files },
    { agent, config: { commands: { confidence_gate: { enabled: false } }, ...config } },
  );
  return Object.assign(box, {
    /** Runs the backlog in this process. */
    work: async (input = {}, options = {}) => run(await box.open(options), input),
    /** The issue of each commit that has closed one on main, oldest first. */
    landed: () =>
      box
        .git('log', '--reverse', '--format=', '--name-only', '-G^status: done', 'main', '--', '.issues')
        .match(/FEAT-\d+/g) ?? [],
    branches: () => box.git('branch', '--list', '--format=%(refname:short)', 'tiebreak/*').split('\n').filter(Boolean),
    /** The folders of the worktrees other than the checkout. */
    worktrees: () =>
      [...box.git('worktree', 'list', '--porcelain').matchAll(/^worktree (.*)$/gm)].slice(1).map(([, path]) => path),
    /** The processes that work in a folder of the project. Only Linux tells; elsewhere there seem to be none. */
    processes: () => (process.platform === 'linux' ? readdirSync('/proc').filter((pid) => worksIn(pid, box.root)) : []),
  });
}

function worksIn(pid, root) {
  try {
    // Worktrees and clean rooms lie elsewhere, in folders that are named after the project's.
    return readlinkSync(`/proc/${pid}/cwd`).replaceAll(' ', '-').includes(basename(root).replaceAll(' ', '-'));
  } catch {
    return false;
  }
}

export async function until(condition) {
  while (!condition()) await sleep(25);
}
