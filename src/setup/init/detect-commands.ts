import { join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { isRecord } from '../../base/records.js';
import { parseJson } from '../../formats/json.js';
import { decodeSource } from '../../formats/utf8.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';
import { currentBytes } from './change.js';

const KEYS = ['test_cmd', 'lint_cmd', 'type_cmd'] as const;
export type Commands = Partial<Record<(typeof KEYS)[number], string>>;

interface Files {
  has(...anyOf: string[]): boolean;
  /** The text of those that exist, joined. */
  text(...paths: string[]): string;
}

// What the project has spelt out comes before what its language implies.
const DETECTORS: readonly ((files: Files) => Commands)[] = [node, make, python, go, rust, maven, gradle];

/** The test, lint and type commands that the files in the root suggest. None is run. */
export function detectCommands(project: Project): Commands {
  const files: Files = {
    has: (...anyOf) => anyOf.some((path) => fs.existsSync(join(project.root, path))),
    text: (...paths) => paths.map((path) => decodeSource(currentBytes(project, path) ?? Buffer.of(), path)).join('\n'),
  };
  const found = DETECTORS.map((detect): Commands => {
    try {
      return detect(files);
    } catch (error) {
      if (!(error instanceof TiebreakError)) throw error;
      project.warn({
        ...error.diagnostic,
        remedy: 'No command was taken from it; mend it and run `tiebreak init` again.',
      });
      return {};
    }
  });
  const commands: Commands = {};
  for (const key of KEYS) {
    const command = found.find((each) => each[key])?.[key];
    if (command) commands[key] = command;
  }
  return commands;
}

const TYPE_TASKS = ['typecheck', 'type-check', 'check-types', 'check:types', 'types', 'tsc', 'mypy'];
const NODE_LOCKS = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
};
const NODE_EXEC: Readonly<Record<string, string>> = { npm: 'npx', pnpm: 'pnpm exec', yarn: 'yarn', bun: 'bunx' };

function node({ has, text }: Files): Commands {
  if (!has('package.json')) return {};
  const manifest = mapOf(parseJson(text('package.json'), 'package.json'));
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(manifest.packageManager))?.[1];
  const manager = declared ?? Object.entries(NODE_LOCKS).find(([, locks]) => has(...locks))?.[0] ?? 'npm';
  const scripts = mapOf(manifest.scripts);
  const script = (...names: string[]): string | undefined => {
    // `npm init` writes a test script that only fails.
    const name = names.find((each) => scripts[each] && !String(scripts[each]).includes('no test specified'));
    // `bun test` is Bun's own runner, not the script.
    return name && (name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`);
  };
  const packages = { ...mapOf(manifest.dependencies), ...mapOf(manifest.devDependencies) };
  const tool = (name: string, command: string): string | undefined =>
    name in packages ? `${NODE_EXEC[manager]} ${command}` : undefined;
  return {
    test_cmd: script('test') ?? tool('vitest', 'vitest run') ?? tool('jest', 'jest'),
    lint_cmd: script('lint') ?? tool('@biomejs/biome', 'biome check') ?? tool('eslint', 'eslint .'),
    type_cmd: script(...TYPE_TASKS) ?? (has('tsconfig.json') ? tool('typescript', 'tsc --noEmit') : undefined),
  };
}

function make({ text }: Files): Commands {
  const rules = text('GNUmakefile', 'Makefile', 'makefile').matchAll(/^(\w[\w -]{0,200}):(?!:{0,2}=)/gm);
  const targets = [...rules].flatMap(([, names = '']) => names.split(' '));
  const target = (...names: string[]): string | undefined => {
    const name = names.find((each) => targets.includes(each));
    return name && `make ${name}`;
  };
  return { test_cmd: target('test', 'tests'), lint_cmd: target('lint'), type_cmd: target(...TYPE_TASKS) };
}

const PYTHON_FILES = [
  ...['pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini', 'pytest.ini', 'Pipfile'],
  ...['requirements.txt', 'requirements-dev.txt'],
];
const PYTHON_LOCKS = { uv: 'uv.lock', poetry: 'poetry.lock', pdm: 'pdm.lock', pipenv: 'Pipfile' };

function python({ has, text }: Files): Commands {
  if (!has(...PYTHON_FILES)) return {};
  const words = new Set(
    text(...PYTHON_FILES)
      .replace(/#.*/g, '')
      .toLowerCase()
      .split(/\W+/),
  );
  const runner = Object.entries(PYTHON_LOCKS).find(([, lock]) => has(lock))?.[0];
  const inEnvironment = (command: string): string => (runner ? `${runner} run ${command}` : command);
  const tool = (name: string, command: string, ...ownFiles: string[]): string | undefined =>
    words.has(name) || has(...ownFiles) ? inEnvironment(command) : undefined;
  const django = has('manage.py') ? inEnvironment('python manage.py test') : undefined;
  // Pytest also runs tests that were written for unittest.
  const anyTests = has('tests', 'test') ? inEnvironment('pytest') : undefined;
  return {
    test_cmd: tool('pytest', 'pytest', 'pytest.ini', 'conftest.py') ?? django ?? anyTests,
    lint_cmd: tool('ruff', 'ruff check .', 'ruff.toml', '.ruff.toml') ?? tool('flake8', 'flake8', '.flake8'),
    type_cmd: tool('mypy', 'mypy .', 'mypy.ini', '.mypy.ini') ?? tool('pyright', 'pyright', 'pyrightconfig.json'),
  };
}

function go({ has }: Files): Commands {
  if (!has('go.mod')) return {};
  const linter = has('.golangci.yml', '.golangci.yaml', '.golangci.toml') ? 'golangci-lint run' : 'go vet ./...';
  return { test_cmd: 'go test ./...', lint_cmd: linter, type_cmd: 'go build ./...' };
}

function rust({ has }: Files): Commands {
  return has('Cargo.toml') ? { test_cmd: 'cargo test', lint_cmd: 'cargo clippy', type_cmd: 'cargo check' } : {};
}

function maven({ has }: Files): Commands {
  const program = has('mvnw') ? './mvnw' : 'mvn';
  return has('pom.xml') ? { test_cmd: `${program} test`, type_cmd: `${program} compile` } : {};
}

function gradle({ has }: Files): Commands {
  if (!has('build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts')) return {};
  const program = has('gradlew') ? './gradlew' : 'gradle';
  return { test_cmd: `${program} test`, lint_cmd: `${program} check -x test` };
}

function mapOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}
