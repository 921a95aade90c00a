// npm run bench:worktree: what a fresh worktree costs, against a clone and `npm ci` by hand.
import { execFileSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateReadyProject } from './generate-project.mjs';
import { MACHINE, PROGRAM, scratchFolder } from './scratch.mjs';

const [cwd, clone] = [scratchFolder(), scratchFolder()];
const env = { ...process.env, XDG_STATE_HOME: scratchFolder(), TMPDIR: scratchFolder() };
const run = (program, args, folder = cwd) => execFileSync(program, args, { cwd: folder, env, encoding: 'utf8' });

// The packages are Tiebreak's own, which `npm ci` has left in npm's cache.
generateReadyProject(cwd, { issues: 1, agent: 'echo "export {};" > "src/$LL_ISSUE_ID.js"' });
const { default: manifest } = await import('../package.json', { with: { type: 'json' } });
writeFileSync(join(cwd, 'package.json'), JSON.stringify({ ...manifest, scripts: {}, bin: {} }));
copyFileSync(new URL('../package-lock.json', import.meta.url), join(cwd, 'package-lock.json'));
run('git', ['init', '--quiet', '--initial-branch=main']);
run('git', ['config', 'user.name', 'Bench']);
run('git', ['config', 'user.email', 'bench@example.com']);
run('git', ['add', '--all']);
run('git', ['commit', '--quiet', '--message', 'Start']);

run(process.execPath, [PROGRAM, 'run', '--host', 'builtin', '--until', 'done']);
const { seconds } = JSON.parse(run(process.execPath, [PROGRAM, 'worktrees', '--json'])).set_up;

const started = performance.now();
run('git', ['clone', '--quiet', cwd, clone]);
run('npm', ['ci', '--prefer-offline', '--no-audit', '--no-fund'], clone);
const byHand = (performance.now() - started) / 1000;

console.log(`${MACHINE}\n\n| Fresh worktree s | Clone and npm ci s | Ratio |\n|---|---|---|`);
console.log(`| ${seconds.toFixed(1)} | ${byHand.toFixed(1)} | ${(seconds / byHand).toFixed(2)} |`);
