import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { onTestFinished } from 'vitest';

/** Bundles a script that imports from `./src/…` into `folder`, and gives a function that starts it as a process. */
export function moduleProcess(folder, source) {
  const outfile = join(folder, 'script.mjs');
  const resolveDir = fileURLToPath(new URL('../..', import.meta.url));
  // What the CommonJS packages in the bundle expect.
  const js = `globalThis.require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
    globalThis.__filename = process.argv[1];`;
  buildSync({
    stdin: { contents: source, resolveDir },
    banner: { js },
    outfile,
    bundle: true,
    // A native addon cannot be bundled. It is loaded only for syntax rules, which no such script has.
    external: ['@ast-grep/*'],
    format: 'esm',
    platform: 'node',
  });
  return (...args) => {
    const child = spawn(process.execPath, [outfile, ...args], { stdio: ['ignore', 'pipe', 'inherit'] });
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  };
}
