import { classifyFile } from '../../../../../formats/file-kinds.js';
import type { Option, Question, Repository } from '../../../../../issues/index.js';
import { affirmedBy, isCompound, namesIn } from '../../../../../issues/index.js';
import type { Signal } from './signal.js';

interface Footprint {
  readonly label: string;
  readonly paths: readonly string[];
  readonly symbols: readonly string[];
}

/** One option is smaller than another when it names this many fewer files. */
const CLEARLY_FEWER = 2;

/** What the repository shows of the files and symbols that each option names. */
export async function codeSignals(repository: Repository, { options }: Question): Promise<Signal[]> {
  const footprints = options.map(footprintOf);
  const hits = await repository.search(repository.hasCode ? footprints.flatMap(({ symbols }) => symbols) : []);
  const fileOf = (symbol: string, kind: string): string | undefined =>
    hits.get(symbol)?.find(({ path }) => classifyFile(path) === kind)?.path;
  const existence = ({ label, paths, symbols }: Footprint): Signal[] => {
    const found = [
      ...paths.filter((path) => repository.hasPath(path)),
      ...symbols.filter((symbol) => fileOf(symbol, 'code')),
    ];
    const missing = [...paths, ...symbols].filter((name) => !found.includes(name));
    if (found.length > 0 && found.length >= missing.length) {
      return [{ label, points: { consistency: 1 }, evidence: `Builds on code that exists: ${listed(found)}` }];
    }
    return missing.length > 0
      ? [{ label, points: {}, evidence: `Names code that is not there yet: ${listed(missing)}` }]
      : [];
  };
  const tests = ({ label, paths, symbols }: Footprint): Signal[] => {
    const test =
      paths.flatMap((path) => repository.resolve(path)).find((path) => classifyFile(path) === 'test') ??
      symbols.map((symbol) => fileOf(symbol, 'test')).find(Boolean);
    return test
      ? [{ label, points: { testability: 1 }, evidence: `Code that it names has tests: ${listed([test])}` }]
      : [];
  };
  return [
    ...(repository.hasCode ? [...footprints.flatMap(existence), ...footprints.flatMap(tests)] : []),
    ...size(footprints),
  ];
}

function footprintOf(option: Option): Footprint {
  const { paths, symbols } = namesIn(affirmedBy(option));
  return { label: option.label, paths, symbols: symbols.filter(isCompound) };
}

/** An option that names no file is vague, not small. */
function size(footprints: readonly Footprint[]): Signal[] {
  const [least, next] = footprints.toSorted((one, other) => one.paths.length - other.paths.length);
  if (!least || !next || least.paths.length === 0 || next.paths.length - least.paths.length < CLEARLY_FEWER) return [];
  const evidence = `Names the fewest files: ${least.paths.length}, against ${next.paths.length} for Option ${next.label}`;
  return [{ label: least.label, points: { simplicity: 1 }, evidence }];
}

function listed(names: readonly string[]): string {
  return names
    .slice(0, 3)
    .map((name) => `\`${name}\``)
    .join(', ');
}
