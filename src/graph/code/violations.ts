// What `audit --all` finds, without its commands. Only the files that have changed since the last look are judged again.
import { type Entry, hasExpired, type Log, reachIn } from '../../decisions/index.js';
import { isManifest } from '../../formats/code/manifests.js';
import { readStamp } from '../../platform/stamp.js';
import type { Project } from '../../project/project.js';
import { activeExceptions, bindingEntries, hasStaticCheck, judge, readWholeTree } from '../../rules/index.js';
import { addTo } from '../compile/model.js';
import type { Violation } from './model.js';

export type Hit = Pick<Violation, 'rule' | 'path' | 'line' | 'detail'>;
type Row = readonly [path: string, stamp: string | null, hits: readonly Hit[]];

export async function findViolations(project: Project, log: Log, paths: readonly string[]): Promise<Hit[]> {
  const rules = bindingEntries(log).filter(hasStaticCheck);
  if (rules.length === 0 || paths.length === 0) return [];
  const [exceptions, now] = [activeExceptions(log), project.clock.now()];
  const started = Date.now();
  const stamps = new Map(paths.map((path) => [path, readStamp(`${project.root}/${path}`, started)?.join() ?? null]));
  // What an import means depends on the other files' names and on these settings.
  const settings = paths.filter((path) => isManifest(path) || /[tj]sconfig[^/]*\.json$/.test(path));
  const inForce = exceptions.filter((exception) => !hasExpired(exception, now));
  const key = JSON.stringify([
    rules,
    inForce,
    project.config,
    paths,
    settings.map((path) => stamps.get(path) ?? started),
  ]);
  const known = new Map(project.cache.read<Row[]>('code-violations', key)?.map((row) => [row[0], row]));
  const due = new Set(paths.filter((path) => !stamps.get(path) || known.get(path)?.[1] !== stamps.get(path)));
  if (due.size === 0) return [...known.values()].flatMap(([, , hits]) => hits);

  const { found, isSound } = await judgeFiles(project, { rules, exceptions: inForce, now }, due);
  const rows = paths.map(
    (path): Row => [path, stamps.get(path) ?? null, (due.has(path) ? found.get(path) : known.get(path)?.[2]) ?? []],
  );
  // A broken check is named at every look.
  if (isSound) project.cache.write('code-violations', key, rows);
  return rows.flatMap(([, , hits]) => hits);
}

async function judgeFiles(
  project: Project,
  { rules, exceptions, now }: { rules: readonly Entry[]; exceptions: readonly Entry[]; now: Date },
  due: ReadonlySet<string>,
): Promise<{ found: Map<string, Hit[]>; isSound: boolean }> {
  const whole = await readWholeTree(project);
  const changes = { ...whole, files: whole.files.filter(({ path }) => due.has(path)) };
  const verdicts = await judge(rules, { changes, exceptions, reach: reachIn(project), issue: undefined, now });
  const found = new Map<string, Hit[]>();
  for (const { entry, state, problems } of verdicts) {
    for (const { path, line = null, detail, isDoubt } of problems) {
      if (state === 'broken') project.warn({ message: `the map shows no violations of ${entry.id}: ${detail}` });
      else if (path !== undefined && !isDoubt) addTo(found, path, { rule: entry.id, path, line, detail });
    }
  }
  return { found, isSound: verdicts.every(({ state }) => state !== 'broken') };
}
