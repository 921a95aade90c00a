import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const has = (program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;

/** A `node_modules` with these packages. It is kept between runs. */
export function installed(...packages) {
  const folder = join(tmpdir(), 'tiebreak-test-runners', packages.join('+'));
  if (!existsSync(join(folder, 'done'))) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{}');
    execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', ...packages], { cwd: folder });
    writeFileSync(join(folder, 'done'), '');
  }
  return join(folder, 'node_modules');
}
