import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { expect } from 'vitest';
import { finishLandings } from '../../../src/workspace/land/finish.js';
import { moduleProcess } from '../../support/module-process.js';
import { sandbox } from '../../support/sandbox.js';
import { ISSUE } from '../../support/step-fixture.js';
import { landingFixture } from './fixture.js';

const RUNNER = `
globalThis.require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
const [cwd, mode, folder, KILL_AT] = process.argv.slice(2);
Object.assign(process.env, { PATH: folder + ':' + process.env.PATH, KILL_AT, CALLS: cwd + '/.git/calls' });
const project = await (await import('./src/project/project.ts')).openProject({ cwd });
const { landIssue } = await import('./src/workflow/steps/land/land.ts');
const { attempt } = (await import('./src/workspace/work.ts')).readWork(project, 'BUG-001');
await landIssue({ project, dryRun: false }, { id: 'BUG-001', mode, attempt }, async () => undefined);
`;

/**
 * Gives a function that kills a real landing after the git command whose number or arguments match a shell pattern,
 * and expects the next run to finish it. That function tells whether there was such a command.
 */
export function landingKiller() {
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const shim = `#!/bin/sh
set -C; n=1; until { echo "$*" > "$CALLS.$n"; } 2>/dev/null; do n=$((n + 1)); done; call="$n $*"
'${git}' "$@"; code=$?
case "$call" in $KILL_AT) kill -9 $PPID;; esac
exit $code
`;
  const tools = sandbox({ git: shim }, { git: false });
  chmodSync(tools.path('git'), 0o755);
  const start = moduleProcess(tools.root, RUNNER);

  return async (pattern, mode = 'merge') => {
    const box = await landingFixture();
    await box.score();
    await box.prove({ 'src/cart.js': 'changed();\n', 'src/new.js': 'added();\n', 'test/cart.test.js': null });
    box.write({ 'src/later.js': 'later();\n' });
    box.git('add', 'src');
    box.git('commit', '--message', 'Later');
    box.write({ 'src/checkout.js': 'mine();\n' });
    const { path } = box.work();

    const [code, signal] = await once(start(box.root, mode, tools.root, pattern), 'close');
    expect(signal ?? code).toBeOneOf(['SIGKILL', 0]);
    await finishLandings(box.project);
    // A kill between the merge of the target and its check leaves a tree that nothing has judged.
    if ((await box.land({ mode })).type === 'CHANGED') expect(await box.verify()).toEqual([]);
    await box.expectLanded({ mode });
    if (mode === 'branch') box.git('merge', '--ff-only', 'tiebreak/BUG-001');

    expect(box.subjects(), pattern).toEqual(['BUG-001: Totals are wrong', 'Later', 'Start']);
    expect(box.status(), pattern).toBe(' M src/checkout.js\n');
    expect(box.git('ls-files', 'src', 'test')).toBe('src/cart.js\nsrc/checkout.js\nsrc/later.js\nsrc/new.js\n');
    expect(box.read(ISSUE).match(/confidence_score|## Resolution/g)).toHaveLength(2);
    expect([box.work(), existsSync(path), existsSync(box.path('.git/index.lock'))]).toEqual([undefined, false, false]);
    expect(box.warnings.filter(({ message }) => message.includes('has landed'))).toEqual([]);
    return signal === 'SIGKILL';
  };
}
