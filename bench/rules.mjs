// npm run bench:rules: `audit --staged` with 20 rules that read code, as a multiple of the CPU time of `node -e 0`.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { median, observe, timeOnce } from './measure.mjs';

const { values } = parseArgs({ options: { rounds: { type: 'string', default: '9' } } });
const AUDIT = [fileURLToPath(new URL('../dist/tiebreak.js', import.meta.url)), 'audit', '--staged', '--json'];
const FILES = 1000;
const FOLDERS = 10;
// In the last case every file holds the word `eval`, so none can be cleared without parsing it.
const CASES = [
  { name: '2', changed: 2, target: 5, version: '2' },
  { name: '1,000', changed: FILES, target: 40, version: '3' },
  { name: '1,000, each with a word of a pattern', changed: FILES, target: 40, version: '4, without eval' },
];
const cwd = mkdtempSync(join(tmpdir(), 'tiebreak-bench-'));
const git = (...args) =>
  execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...args], { cwd });

const CHECKS = [
  ...['*', 'ioredis', 'moment'].map((name) => ({ forbid_dependency: [name] })),
  ...['ioredis', 'lodash', 'node:cluster', '@aws-sdk/*'].map((name) => ({ forbid_import: [name] })),
  ...[0, 1, 2, 3, 4, 5].map((layer) => ({ paths: [`src/layer${layer}`], forbid_import: [`src/layer${layer + 1}/**`] })),
  ...['eval($$$)', 'console.log($$$)', 'process.exit($$$)', '$A.only($$$)', 'new Function($$$)', 'new Buffer($$$)'].map(
    (pattern) => ({
      paths: ['src/**'],
      forbid_code: pattern,
      example: pattern.replace('$$$', '1').replace('$A', 'it'),
    }),
  ),
  { paths: ['migrations'], frozen: true },
];

function write(path, content) {
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  writeFileSync(join(cwd, path), typeof content === 'string' ? content : JSON.stringify(content));
}

/** About 55 lines with six imports, which is the mean of this repository's own source. */
function writeModule(index, version) {
  const siblings = [1, 2, 3].map((step) => (index + step * FOLDERS) % FILES);
  const imports = [
    "import { join } from 'node:path';",
    "import { z } from 'zod';",
    "import type { Item } from '@/layer0/module0.js';",
    ...siblings.map((other) => `import { step${other}x0 } from './module${other}.js';`),
  ];
  const functions = [0, 1, 2, 3, 4].map(
    (number) => `/** Totals the items that are ready, in version ${version}. */
export function step${index}x${number}(items: readonly Item[], folder: string): number {
  if (items.length === 0) throw new Error(\`no items in \${join(folder, 'items')}\`);
  let total = ${number};
  for (const item of items) {
    if (item.ready) total += step${siblings[number % 3]}x0(item.parts, folder);
  }
  return z.number().parse(total);
}
`,
  );
  write(`src/layer${index % FOLDERS}/module${index}.ts`, [...imports, '', ...functions].join('\n'));
}

try {
  git('init', '--quiet');
  write('.ll/ll-config.json', {});
  write('package.json', { dependencies: { zod: '4' } });
  write('tsconfig.json', { compilerOptions: { paths: { '@/*': ['./src/*'] } } });
  write('migrations/1.sql', 'select 1;\n');
  for (const [index, check] of CHECKS.entries()) {
    write(`.ll/decisions.d/R${index}.json`, {
      id: `R${index}`,
      type: 'rule',
      rule: 'No',
      enforcement: 'required',
      check,
    });
  }
  for (let index = 0; index < FILES; index++) writeModule(index, 1);
  git('add', '--all');
  git('commit', '--quiet', '--no-verify', '--message', 'Start');

  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}; medians of ${values.rounds} rounds\n`);
  console.log('| Changed files | CPU ms | `node -e 0` | Ratio | Target | Peak MB |\n|---|---|---|---|---|---|');
  for (const { name, changed, target, version } of CASES) {
    for (let index = 0; index < changed; index++) writeModule(index, version);
    // Git reads a file again for as long as it is no older than the index.
    await setTimeout(1100);
    git('add', '--all');
    const { stdout, megabytes } = observe(AUDIT, { cwd });
    const { files, rules } = JSON.parse(stdout);
    const passed = rules.filter(({ state }) => state === 'passed');
    if (files !== changed || passed.length !== 20) throw new Error(`not every rule was checked: ${stdout}`);
    const rounds = Array.from({ length: Number(values.rounds) }, () =>
      [AUDIT, ['-e', '0']].map((args) => timeOnce(args, { cwd }).cpu),
    );
    const [audit, node] = [0, 1].map((job) => median(rounds.map((round) => round[job])));
    console.log(
      `| ${name} | ${Math.round(audit)} | ${Math.round(node)} | ${(audit / node).toFixed(1)} | ${target} | ${Math.round(megabytes)} |`,
    );
  }
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
