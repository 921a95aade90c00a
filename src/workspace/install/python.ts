// Every recipe makes `.venv` beside the manifest, and installs the project itself as editable.
import { posix } from 'node:path';
import { shellLine, shellWord } from '../../formats/shell.js';
import type { Recipe, Toolchain } from './recipe.js';
import { foldersUpFrom, parseManifest, readTable, type TreeFiles } from './tree-files.js';

type Manifest = Record<string, unknown>;

const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'Pipfile', 'requirements.txt', 'requirements-dev.txt'];
/** The usual names of the extras, groups and requirements files that the checks need. */
const FOR_CHECKS = /^(tests?|testing|dev|devel|develop|development|lint|linting|typing|types|type-?check|mypy)$/;
/** Left out of the environment, these would be found on the PATH, and import another copy of the project. */
const TOOLS = ['pytest', 'ruff', 'flake8', 'mypy', 'pyright', 'pylint', 'coverage', 'tox', 'nox'];
const PIP = '.venv/bin/python -m pip install --quiet';

export const pythonRecipe: Toolchain = async (files, start, { commands, python }) => {
  const folders = foldersUpFrom(start).filter((folder) => files.has(folder, ...MANIFESTS));
  if (folders[0] === undefined) return undefined;
  const { parse } = await import('smol-toml');
  const read = (folder: string): Manifest => parseManifest(files.read(folder, 'pyproject.toml'), parse);
  const isWorkspace = (folder: string): boolean => 'workspace' in readTable(read(folder), 'tool', 'uv');
  const folder = (files.has(folders[0], 'uv.lock') ? undefined : folders.find(isWorkspace)) ?? folders[0];
  const manifest = read(folder);
  const words = commands.flatMap((line) => line.split(/[\s/;&|]+/));
  const tools = TOOLS.filter((tool) => words.includes(tool));
  const managed = managerLine(files, folder, manifest, words);
  if (managed === undefined) return pipRecipe(files, folder, manifest, { tools, python });
  const add = managed.startsWith('uv')
    ? 'uv pip install --quiet'
    : `.venv/bin/python -m ensurepip >/dev/null && ${PIP}`;
  const lines = [managed, ...tools.map((tool) => `test -x .venv/bin/${tool} || { ${add} ${tool}; }`)];
  const copiesSource = /\bpath\s*=(?![^}\n]*(editable|develop)\s*=\s*true)[^}\n]*\}/.test(
    files.read(folder, 'pyproject.toml'),
  );
  return { install: lines.map((line) => ({ folder, line })), copiesSource };
};

function managerLine(files: TreeFiles, folder: string, manifest: Manifest, words: string[]): string | undefined {
  const flags = (flag: string, names: object): string =>
    namesForChecks(names)
      .map((name) => ` ${flag} ${name}`)
      .join('');
  const extras = readTable(manifest, 'project', 'optional-dependencies');
  const groups = readTable(manifest, 'dependency-groups');
  const isWorkspace = 'workspace' in readTable(manifest, 'tool', 'uv');
  if (files.has(folder, 'uv.lock') || isWorkspace || (words.includes('uv') && 'project' in manifest)) {
    return `uv sync --quiet${isWorkspace ? ' --all-packages' : ''}${flags('--extra', extras)}${flags('--group', groups)}`;
  }
  const poetry = readTable(manifest, 'tool', 'poetry');
  if (files.has(folder, 'poetry.lock') || 'dependencies' in poetry || 'group' in poetry) {
    const wanted =
      flags('--extras', { ...extras, ...readTable(poetry, 'extras') }) + flags('--with', readTable(poetry, 'group'));
    return `poetry install --no-interaction${wanted}`;
  }
  if (files.has(folder, 'pdm.lock')) return 'pdm sync';
  return files.has(folder, 'Pipfile') ? 'pipenv install --dev' : undefined;
}

function pipRecipe(
  files: TreeFiles,
  folder: string,
  manifest: Manifest,
  { tools, python }: { tools: readonly string[]; python: string },
): Recipe | undefined {
  const declared = readTable(manifest, 'project', 'optional-dependencies');
  const setuptools = files.read(folder, 'setup.py') + files.read(folder, 'setup.cfg');
  const inSetuptools = /extras_require([\s\S]*)/.exec(setuptools)?.[1]?.match(/[\w-]+(?=["']?\s*[:=])/g) ?? [];
  const extras = [...new Set([...namesForChecks(declared), ...inSetuptools.filter((name) => FOR_CHECKS.test(name))])];
  const hasSrc = [...files.ids.keys()].some((path) => path.startsWith(posix.join(folder, 'src/')));
  const isPackage = files.has(folder, 'setup.py') || 'build-system' in manifest || ('project' in manifest && hasSrc);
  const own = isPackage
    ? ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.']
    : [readTable(manifest, 'project').dependencies, ...extras.map((name) => declared[name])].flatMap(strings);
  const lists = requirementsFiles(files, folder);
  const groups = readTable(manifest, 'dependency-groups');
  const forChecks = namesForChecks(groups).flatMap((name) => expandGroup(groups, name, []));
  const isDeclared = forChecks.length + extras.length > 0 || lists.some((name) => name !== 'requirements.txt');
  const wanted = [
    ...own,
    ...lists.flatMap((name) => ['-r', name]),
    ...(isDeclared ? forChecks : runnerRequirements(files, folder, manifest)),
  ];
  if (wanted.length === 0) return undefined;
  const line = `${shellWord(python)} -m venv .venv && ${PIP} ${shellLine([...wanted, ...tools])}`;
  return {
    install: [{ folder, line }],
    copiesSource: lists.some((name) => /^(\.|file:|\S+ @ file:)/m.test(files.read(folder, name))),
    inputs: lists.map((name) => posix.join(folder, name)),
  };
}

/** `requirements.txt`, `requirements-dev.txt`, `test_requirements.txt`, `requirements/tests.txt` and the like. */
function requirementsFiles(files: TreeFiles, folder: string): string[] {
  const lists = [...files.ids.keys()]
    .filter((path) => path.endsWith('.txt'))
    .map((path) => posix.relative(folder, path));
  return lists.filter((path) => {
    const words = path.slice(0, -'.txt'.length).split(/[-_./]/);
    const others = words.filter((word) => word !== 'requirements');
    return others.length < words.length && others.every((word) => word === 'base' || FOR_CHECKS.test(word));
  });
}

/** Some projects list what their tests need only in the settings of tox or Hatch. */
function runnerRequirements(files: TreeFiles, folder: string, manifest: Manifest): string[] {
  const section = /^\[testenv\]\s*$([\s\S]*?)(?=^\[|(?![\s\S]))/m.exec(files.read(folder, 'tox.ini'))?.[1] ?? '';
  const tox = /^deps\s*=(.*(?:\r?\n[ \t]+.*)*)/m.exec(section)?.[1]?.split('\n') ?? [];
  const environments = Object.entries(readTable(manifest, 'tool', 'hatch', 'envs'));
  const hatch = environments
    .filter(([name]) => /^(default|hatch-test|tests?)$/.test(name))
    .flatMap(([, settings]) =>
      [readTable(settings).dependencies, readTable(settings)['extra-dependencies']].flatMap(strings),
    );
  // Anything else is an option, a substitution, or meant for one environment.
  return [...tox, ...hatch].map((line) => line.replace(/#.*/, '').trim()).filter((line) => /^\w[^:{]*$/.test(line));
}

/** Older releases of pip cannot read `[dependency-groups]`. */
function expandGroup(groups: Manifest, name: string, parents: readonly string[]): string[] {
  const items = groups[name];
  if (!Array.isArray(items) || parents.includes(name)) return [];
  return items.flatMap((item) =>
    typeof item === 'string' ? item : expandGroup(groups, `${readTable(item)['include-group']}`, [...parents, name]),
  );
}

function namesForChecks(names: object): string[] {
  return Object.keys(names).filter((name) => FOR_CHECKS.test(name));
}

function strings(list: unknown): string[] {
  return Array.isArray(list) ? list.map(String) : [];
}
