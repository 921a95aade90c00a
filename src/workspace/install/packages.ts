// What package managers write into a project, by its name.

/** A project that commits no lock file gets one from the install. */
const LOCK_FILES = '[^/]+\\.lock|package-lock\\.json|pnpm-lock\\.yaml|go\\.work\\.sum';
const NAMES = [
  'node_modules|\\.yarn|\\.pnpm-store|\\.pnp\\.[\\w.]+|\\.husky/_',
  '\\.?venv|[^/]+\\.egg-info|_+version_*\\.py|\\.pdm-(build|python)',
  'vendor|\\.bundle|\\.gradle|Pods',
  LOCK_FILES,
];

const PACKAGE_PATH = new RegExp(`^(?:[^/]*/)*?(?:${NAMES.join('|')})(?:/|$)`);
const LOCK_FILE = new RegExp(`(^|/)(${LOCK_FILES})$`);

/** The start of `path`, up to the first file or folder in it that package managers write. A folder ends in a slash. */
export function packagePath(path: string): string | undefined {
  return PACKAGE_PATH.exec(path)?.[0];
}

export function isLockFile(path: string): boolean {
  return LOCK_FILE.test(path);
}
