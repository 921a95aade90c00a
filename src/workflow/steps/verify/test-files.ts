// Which files, and which parts of files, test the code and which are the code.
import { stringify as formatToml, parse as parseToml } from 'smol-toml';
import { isRecord } from '../../../base/records.js';
import { baseName } from '../../../formats/file-kinds.js';
import type { Config } from '../../../project/config.js';

const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|cypress|fixtures|snapshots|golden|test[-_]?(d|data|utils?|helpers?|fixtures)|__(tests?|snapshots|mocks|fixtures)__|src\/\w+Test|[\w.]+\.Tests?)\//i;
const TEST_NAME =
  /^(tests?|test_.*|conftest)\.(py|rs|rb|sh|[cm]?[jt]s)$|^test-.*\.[cm]?js$|[._-](test|spec)(-d)?\.\w+$|\.(snap|golden|ambr)$|[a-z]Tests?\.(cs|php|swift)$/;
const RUNNER_SETTINGS =
  /^((jest|vitest|vite|ava|karma|playwright|cypress)[.-](\w+\.)?(config|conf|setup|workspace)\..*|setupTests\..*|\.(mocharc|npmrc|nycrc|c8rc|taprc|coveragerc|rspec).*|\.?pytest\.(ini|toml)|tox\.(ini|toml)|(noxfile|sitecustomize|usercustomize)\.py|nextest\.toml|phpunit\.xml.*)$/;
const DOC =
  /\.(mdx?|markdown|rst|adoc)$|(^|\/)(readme|changelog|changes|history|news|licen[cs]e|authors|contributors)(\.txt)?$|(^|\/)docs?\/.*\.(txt|png|jpe?g|gif|svg)$/i;
const MANIFEST =
  /^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|.*\.lockb?|pyproject\.toml|setup\.(py|cfg)|.*requirements.*\.txt|Pipfile|go\.(mod|sum)|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|Gemfile)$/;

/** Tests, and what they need: fixtures, snapshots, helpers and the runner's settings. */
export function isTestFile(path: string, { project }: Config): boolean {
  const name = baseName(path);
  const folder = project.test_dir.replace(/^\.?\/|\/+$/g, '');
  // Some projects keep their tests beside the source, and say so here.
  const isApart = !`${project.src_dir.replace(/^\.?\//, '')}/`.startsWith(`${folder}/`);
  const isInFolder = TEST_FOLDER.test(path) || (isApart && path.startsWith(`${folder}/`));
  return isInFolder || TEST_NAME.test(name) || RUNNER_SETTINGS.test(name);
}

export function isDocFile(path: string): boolean {
  return DOC.test(path);
}

export function isManifest(path: string): boolean {
  return MANIFEST.test(baseName(path));
}

/** A kind of file that holds both. */
interface MixedFormat {
  split(text: string): { code: string; tests: string };
  join(code: string, tests: string): string;
}

const RUNNER_KEYS = /^(jest|mocha|ava|tap|c8|nyc|pytest|coverage|tox)$/;
/** A module ends at a brace in the first column that the end of the file, or another item, follows. */
const RUST_TESTS =
  /^#\[cfg\((?:all\()?test\b.*\]\s*(?:#\[.*\s*)*(?:pub\S* )?mod \w+(?:;| \{\r?\n[\s\S]*?^\}(?=\s*(?![\s\S])|\s*\n(?:#\[|\/\/|(?:pub|fn|impl|mod|use|struct|enum|trait|const|static|type)\b)))/gm;

const MIXED_FORMATS: readonly (readonly [RegExp, MixedFormat])[] = [
  [/(^|\/)package\.json$/, keyed(JSON.parse, JSON.stringify, 'scripts', /test|spec|cover/)],
  [/(^|\/)pyproject\.toml$/, keyed(parseToml, formatToml, 'tool', RUNNER_KEYS)],
  [/(^|\/)setup\.cfg$/, spans(/^\[(?:tool:pytest|coverage:\w+)\].*(?:\r?\n(?!\[).*)*/gm)],
  [/\.rs$/, spans(RUST_TESTS)],
];

export function isMixedFile(path: string): boolean {
  return MIXED_FORMATS.some(([pattern]) => pattern.test(path));
}

export interface MixedChange {
  readonly changesCode: boolean;
  /** The new code with the old tests, and the old code with the new tests. */
  readonly withOldTests: string;
  readonly withOldCode: string;
}

/** Takes apart a change to the tests or runner settings inside another file. Undefined if there is none to take apart. */
export function splitChange(path: string, before: string, after: string): MixedChange | undefined {
  const format = MIXED_FORMATS.find(([pattern]) => pattern.test(path))?.[1];
  try {
    const [old, now] = [format?.split(before), format?.split(after)];
    if (!format || !old || !now || old.tests === now.tests) return undefined;
    return {
      changesCode: old.code !== now.code,
      withOldTests: format.join(now.code, old.tests),
      withOldCode: format.join(old.code, now.tests),
    };
  } catch {
    // The project's own tools will say what is wrong with it.
    return undefined;
  }
}

function spans(pattern: RegExp): MixedFormat {
  return {
    split: (text) => ({ code: text.replace(pattern, '').trimEnd(), tests: (text.match(pattern) ?? []).join('\n\n') }),
    join: (code, tests) => `${code}\n\n${tests}\n`,
  };
}

/** Runners' settings stand at the top level, and under those keys of `section` that fit `inner`. */
function keyed(
  parse: (text: string) => unknown,
  format: (data: Record<string, unknown>) => string,
  section: string,
  inner: RegExp,
): MixedFormat {
  const table = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});
  const pick = (data: unknown, keys: RegExp, wanted: boolean): Record<string, unknown> =>
    Object.fromEntries(Object.entries(table(data)).filter(([key]) => keys.test(key) === wanted));
  return {
    split(text) {
      const data = table(parse(text));
      const part = (wanted: boolean): string =>
        format({ ...pick(data, RUNNER_KEYS, wanted), [section]: pick(data[section], inner, wanted) });
      return { code: part(false), tests: part(true) };
    },
    join(code, tests) {
      const [one, other] = [table(parse(code)), table(parse(tests))];
      return format({ ...one, ...other, [section]: { ...table(one[section]), ...table(other[section]) } });
    },
  };
}
