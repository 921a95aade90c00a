// Learns the names and outcomes of the tests that a command runs, whatever stands between it and the runner.
import { isAbsolute, join, relative, resolve } from 'node:path';
import { TiebreakError } from '../../../../base/errors.js';
import { LIMITS } from '../../../../base/limits.js';
import { pathMatcher } from '../../../../formats/glob.js';
import { shellWord } from '../../../../formats/shell.js';
import { isFolder, listFolder, listNames, readBytes } from '../../../../platform/files.js';
import { fs } from '../../../../platform/fs.js';
import { parseJunit } from './junit.js';
import { NODE_SHIM, PRELOAD, VITEST_REPORTER } from './node-hooks.js';
import { cargoReader, goReader, parseEvent } from './printed.js';
import type { Runner, TestResult } from './results.js';

export interface Recorder {
  /** The command, as a script that makes its runners report. */
  readonly script: string;
  /** For each line that it prints, without terminal codes. */
  read(line: string): void;
  /** Call it once, however the command has ended. */
  finish(): TestResult[];
}

interface RecorderOptions {
  /** Where the command runs. */
  readonly root: string;
  /** An empty folder outside the project, which the command may write to. */
  readonly scratch: string;
  /** `project.test_report`, which replaces all other ways. */
  readonly report?: string;
  /** Passes over the runner's own cache of results. */
  readonly isRerun?: boolean;
}

const JVM_BUILDS = ['pom.xml', 'build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];
const JVM_REPORTS = ['**/{surefire,failsafe}-reports/TEST-*.xml', '**/build/test-results/**/TEST-*.xml'];

export function recordTests(command: string, { root, scratch, report, isRerun }: RecorderOptions): Recorder {
  const isJvm = /\b(mvn|gradle)w?\b/.test(command) || JVM_BUILDS.some((name) => fs.existsSync(join(root, name)));
  const findReports = (): string[] => {
    if (report) return filesAt(root, report);
    return isJvm ? findFiles(root, JVM_REPORTS) : [];
  };
  // One that is committed, or left by an earlier run, must not pass for this run's.
  for (const path of findReports()) fs.rmSync(path, { force: true });
  if (report) return { script: command, read: () => undefined, finish: () => findReports().flatMap(readJunit) };

  const readers = [goReader(), cargoReader()];
  const pytest = pytestReports(root, scratch);
  const script = [
    // Cargo names a binary on one stream and its tests on the other.
    'exec 2>&1',
    ...hookNode(scratch),
    `export PYTEST_ADDOPTS="$PYTEST_ADDOPTS "${shellWord(shellWord(`--junitxml=${pytest.path}`))}`,
    // The variable hides what `go env -w` has stored.
    `case "$GOFLAGS" in '') GOFLAGS=$(sed -n 's/^GOFLAGS=//p' "\${GOENV:-\${XDG_CONFIG_HOME:-$HOME/.config}/go/env}" 2>/dev/null) ;; esac`,
    `export GOFLAGS="$GOFLAGS -v${isRerun ? ' -count=1' : ''}"`,
    command,
  ].join('\n');
  return {
    script,
    read(line) {
      for (const reader of [...readers, pytest]) reader.read(line);
    },
    finish: () => [
      ...[...pytest.finish(), ...findReports()].flatMap(readJunit),
      ...readNodeResults(root, scratch),
      ...readers.flatMap((reader) => reader.tests()),
    ],
  };
}

function hookNode(scratch: string): string[] {
  fs.mkdirSync(join(scratch, 'bin'));
  fs.writeFileSync(join(scratch, 'bin/node'), NODE_SHIM, { mode: 0o755 });
  fs.writeFileSync(join(scratch, 'preload.cjs'), PRELOAD);
  fs.writeFileSync(join(scratch, 'vitest.mjs'), VITEST_REPORTER);
  return [
    'unset NODE_TEST_CONTEXT',
    `export TIEBREAK_PRELOAD=${shellWord(`--require "${join(fs.realpathSync(scratch), 'preload.cjs')}"`)}`,
    // The real program, since a version manager's shim might find ours again.
    `TIEBREAK_NODE=$(node -p process.execPath 2>/dev/null) && export TIEBREAK_NODE PATH=${shellWord(join(fs.realpathSync(scratch), 'bin'))}":$PATH"`,
    'export NODE_OPTIONS="$TIEBREAK_PRELOAD $NODE_OPTIONS"',
  ];
}

function readNodeResults(root: string, scratch: string): TestResult[] {
  const realRoot = fs.realpathSync(root);
  const fromRoot = (path: string): string => (isAbsolute(path) ? relative(realRoot, path) : path);
  return readReport(join(scratch, 'node.jsonl'))
    .split('\n')
    .flatMap((line): TestResult[] => {
      const { runner, file, name, outcome, output } = parseEvent(line) ?? {};
      if (typeof name !== 'string' || (outcome !== 'passed' && outcome !== 'failed' && outcome !== 'skipped'))
        return [];
      const path = typeof file === 'string' ? file.replace(/^file:\/\//, '') : '';
      return [
        {
          runner: runner as Runner,
          group: fromRoot(path),
          name: name === path ? fromRoot(name) : name.replaceAll(`${realRoot}/`, ''),
          outcome,
          output: typeof output === 'string' ? output : undefined,
        },
      ];
    });
}

/** Each run of pytest writes to the same path, so a report is moved away as soon as it appears. */
function pytestReports(root: string, scratch: string): { path: string; read(line: string): void; finish(): string[] } {
  const folder = join(scratch, 'pytest');
  const path = join(folder, 'report.xml');
  const own = new Set<string>();
  let count = 0;
  fs.mkdirSync(folder);
  const moveAway = (): void => {
    if (fs.existsSync(path)) fs.renameSync(path, join(folder, `${++count}.xml`));
  };
  const timer = setInterval(moveAway, 20).unref();
  return {
    path,
    read(line) {
      // A --junitxml on the command line wins over ours.
      const [, written] = /^-+ generated xml file: (.+?) -+$/.exec(line) ?? [];
      if (written?.startsWith(`${fs.realpathSync(root)}/`)) own.add(written);
    },
    finish() {
      clearInterval(timer);
      return [...listNames(folder).map((name) => join(folder, name)), ...own];
    },
  };
}

/** A file, the reports in a folder, or a glob. */
function filesAt(root: string, place: string): string[] {
  const path = resolve(root, place);
  if (!path.startsWith(`${root}/`)) {
    const remedy = 'Give a path from the project root, such as reports/junit.xml.';
    throw new TiebreakError(`project.test_report must name a place inside the project, not ${place}`, { remedy });
  }
  if (isFolder(path)) return findFiles(path, ['**/*.xml']);
  return /[*?{]/.test(place) ? findFiles(root, [place]) : [path];
}

function findFiles(root: string, globs: readonly string[]): string[] {
  const matches = pathMatcher(globs);
  const visit = (folder: string): string[] =>
    listFolder(join(root, folder)).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return /^(\.git|node_modules|\.venv)$/.test(entry.name) ? [] : visit(path);
      return matches(path) ? [join(root, path)] : [];
    });
  return visit('');
}

function readJunit(path: string): TestResult[] {
  return parseJunit(readReport(path));
}

function readReport(path: string): string {
  return readBytes(path, { maxBytes: LIMITS.testReportBytes })?.toString() ?? '';
}
