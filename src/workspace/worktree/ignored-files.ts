// Most ignored files are packages, caches and build output. A few are work that a broad pattern such as `lib/` has caught.
import { join, posix, relative } from 'node:path';
import { listFolder } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';
import { packagePath } from '../install/packages.js';
import { foldersUpFrom } from '../install/tree-files.js';
import { exclusionTest, type Work } from '../work.js';
import { requireRepository } from '../work-git.js';

export interface IgnoredFiles {
  /** Code that somebody seems to have written. */
  readonly sourceFiles: string[];
  /** Documents, data, repositories, and code among a tool's output. They keep nothing from landing, but may be the only copy. */
  readonly otherFiles: string[];
}

const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|py[ix]?|go|rs|java|kts?|scala|groovy|clj|rb|php|cs|fs|swift|mm?|[ch](pp|xx)?|cc|exs?|erl|hs|lua|pl|r|dart|zig|sh|bash|ps1|sql|proto|graphql|tf|s?css|less)$/i;
const DOCUMENT = /\.(md|mdx|rst|txt|json|ya?ml|toml|ini|csv|tsv|html|svg|ipynb|patch|diff)$/i;
/** Folders that only tools write to. */
const CACHE =
  /^(\.(git|.*cache|next|nuxt|output|svelte-kit|astro|angular|docusaurus|expo|turbo|nx|vite|vercel|netlify|wrangler|serverless|terraform|tox|nox|eggs|hypothesis|nyc_output|dart_tool|build|stack-work|direnv|idea)|generated-.*|__pycache__|coverage|htmlcov|_build|_site|test-results|playwright-report|storybook-static|cmake-build-.*|bower_components)$/;
/** Build output where it stands beside a manifest. Deeper in the source, a folder may well have such a name. */
const OUTPUT = /^(dist.*|build|out|output|target|obj|site|public|deps|env|reports?|te?mp|logs?)$/;
const MANIFEST =
  /^(package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle.*|Makefile|CMakeLists\.txt|mix\.exs|.*\.csproj)$/;
const COMPILED = /\.([cm]?js|d\.[cm]?ts|css|c|cpp)$/;
const GENERATED =
  /^\W*(@generated|(code|this file (is|was)|file) (\w+ )?generated|auto-?generated|generated (by|from))|do not edit|should not be edited|sourceMappingURL=/im;
/** Bundlers put a hash in a file's name. */
const BUNDLED = /[.-](?=[\w-]*[\dA-Z])[\w-]{8,}(\.chunk)?\.([cm]?js|css)$|\.min\.\w+$/;
const SAMPLE_BYTES = 400;

/** Sorts the ignored `entries`, which are files and folders from the top of the worktree, and drops what tools made. */
export function findIgnoredWork(
  project: Project,
  work: Work,
  {
    entries,
    tracked,
    isListed,
  }: { entries: readonly string[]; tracked: readonly string[]; isListed(path: string): boolean },
): IgnoredFiles {
  const found: IgnoredFiles = { sourceFiles: [], otherFiles: [] };
  const isExcluded = exclusionTest(work);
  const candidates = entries.filter(
    (path) => packagePath(path) === undefined && !work.excluded.includes(path.replace(/\/$/, '')),
  );
  if (candidates.length === 0) return found;
  const roots = new Set(['.', ...tracked.filter((path) => MANIFEST.test(posix.basename(path))).map(posix.dirname)]);
  const extensions = new Map<string, string[]>();
  for (const path of tracked)
    extensions.set(fileStem(path), [...(extensions.get(fileStem(path)) ?? []), posix.extname(path)]);

  const trackedFolders = new Set(tracked.flatMap((path) => foldersUpFrom(posix.dirname(path))));
  const isToolFolder = (path: string): boolean => posix.basename(path).startsWith('.') && !trackedFolders.has(path);
  // What the checkout has too is a local setting, or comes from a build.
  const isNew = (path: string): boolean => !fs.existsSync(join(requireRepository(project).top, path));

  const visit = (path: string, isDirectory: boolean, within: { output: boolean; besideManifest: boolean }): void => {
    const [name, file] = [posix.basename(path), join(work.path, path)];
    if (packagePath(path) !== undefined) return;
    if (isDirectory) {
      if (CACHE.test(name) || ['pyvenv.cfg', 'CACHEDIR.TAG'].some((mark) => fs.existsSync(join(file, mark)))) return;
      const output = within.output || isToolFolder(path) || (OUTPUT.test(name) && roots.has(posix.dirname(path)));
      if (!fs.existsSync(join(file, '.git')) || isExcluded(`${path}/`)) {
        for (const entry of listFolder(file))
          visit(`${path}/${entry.name}`, entry.isDirectory(), { ...within, output });
      } else if (!output || isNew(path)) found.otherFiles.push(path);
      return;
    }
    if (isListed(relative(work.root, file)) && isNew(path)) {
      found.sourceFiles.push(path);
      return;
    }
    const mayBeWritten = within.output
      ? SOURCE.test(name) && !BUNDLED.test(name)
      : SOURCE.test(name) || DOCUMENT.test(name);
    if (!mayBeWritten || isExcluded(path)) return;
    const twins = COMPILED.test(name) || within.output ? (extensions.get(fileStem(path)) ?? []) : [];
    const isCompiled = twins.some(
      (extension) =>
        SOURCE.test(extension) && (within.besideManifest || within.output || extension !== posix.extname(name)),
    );
    if (isCompiled || !fs.lstatSync(file).isFile() || isGenerated(file)) return;
    if (isNew(path)) found[SOURCE.test(name) && !within.output ? 'sourceFiles' : 'otherFiles'].push(path);
  };
  for (const entry of candidates) {
    const [path, isDirectory] = [entry.replace(/\/$/, ''), entry.endsWith('/')];
    const folders = foldersUpFrom(posix.dirname(path)).filter(
      (folder) => folder !== '.' && !trackedFolders.has(folder),
    );
    const isCached = folders.some((folder) => CACHE.test(posix.basename(folder)));
    if (isCached && !isListed(relative(work.root, join(work.path, path)))) continue;
    visit(path, isDirectory, {
      output: folders.some(isToolFolder),
      besideManifest: isDirectory && roots.has(posix.dirname(path)),
    });
  }
  return found;
}

function fileStem(path: string): string {
  return posix.basename(path).replace(/(?<=.)\..*/, '');
}

/** Tools say so at the top of a file, or point to a source map at its end. */
function isGenerated(file: string): boolean {
  const descriptor = fs.openSync(file, 'r');
  try {
    const ends = [0, Math.max(0, fs.fstatSync(descriptor).size - SAMPLE_BYTES)];
    const sample = Buffer.alloc(SAMPLE_BYTES);
    return ends.some((start) =>
      GENERATED.test(sample.toString('latin1', 0, fs.readSync(descriptor, sample, 0, SAMPLE_BYTES, start))),
    );
  } finally {
    fs.closeSync(descriptor);
  }
}
