// esbuild starts a new chunk for each set of commands that share some code, and each takes time to load.
// Making every lazily loaded file import the modules below keeps those, with all they import, in one chunk.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** What nearly every command needs. Nothing heavy belongs here, and an `import()` of any part of it splits the chunk. */
const CORE = [
  'cli/main.ts',
  'cli/define-command.ts',
  'project/project.ts',
  'decisions/entry.ts',
  'decisions/read-log.ts',
  'decisions/status.ts',
  'issues/backlog.ts',
  'issues/read-issue.ts',
];

export function coreChunk(source, entryPoints, read) {
  const imports = CORE.map((file) => `import ${JSON.stringify(join(source, file))};`).join('');
  // A file inside the core must not import the core: the cycle would run its modules in the wrong order.
  const core = withImports(
    CORE.map((file) => join(source, file)),
    read,
  );
  const starts = new Set([...entryPoints, ...lazilyLoaded(source, read)].filter((file) => !core.has(file)));
  return {
    name: 'core-chunk',
    setup(bundler) {
      bundler.onLoad({ filter: /\.ts$/ }, ({ path }) =>
        starts.has(path) ? { contents: `${read(path)}\n${imports}`, loader: 'ts' } : undefined,
      );
    },
  };
}

function lazilyLoaded(source, read) {
  return readdirSync(source, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => targetsIn(join(source, file), read, /\bimport\(\s*'(\.[^']+)\.js'/g));
}

function withImports(files, read) {
  const reached = new Set(files);
  for (const file of reached) {
    for (const target of targetsIn(file, read, /^import (?!type )[^;]*'(\.[^']+)\.js';/gm)) {
      if (existsSync(target)) reached.add(target);
    }
  }
  return reached;
}

function targetsIn(file, read, pattern) {
  return [...read(file).matchAll(pattern)].map(([, target]) => resolve(dirname(file), `${target}.ts`));
}
