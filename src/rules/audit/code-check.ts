// The checks that read code: forbidden dependencies, imports and syntax patterns. Each file is parsed once for all rules.
import { LIMITS } from '../../base/limits.js';
import type { Entry } from '../../decisions/index.js';
import { isManifest } from '../../formats/code/manifests.js';
import { type CodePattern, compilePattern } from '../../formats/code/patterns.js';
import { createResolver } from '../../formats/code/resolve.js';
import { detectLanguage, LANGUAGES } from '../../formats/code/syntax.js';
import { once } from '../../formats/code/tree.js';
import { BrokenPattern } from '../../formats/pattern.js';
import { type CodeChanges, WHY_UNREAD } from './changes.js';
import { dropHarmless, readCodeFile, type Search } from './code-files.js';
import { type CodeFile, findHits, type Hit, mayHideHit } from './code-hits.js';
import { isReadBy, pathsInScope } from './scope.js';
import {
  brokenCheck,
  type Case,
  getLevel,
  type Problem,
  splitByExceptions,
  toVerdict,
  type Verdict,
} from './verdict.js';

interface Job extends Search {
  /** The changed files that it reads, with those that an exception lifts. */
  readonly paths: ReadonlySet<string>;
  readonly bound: ReadonlySet<string>;
  readonly lifted: ReadonlyMap<string, Entry>;
}

/** Only what the change adds counts: a file's hits, less those that it had before. */
export async function checkCode(rules: readonly Entry[], given: Case, code: CodeChanges): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  const jobs: Job[] = [];
  for (const rule of rules) {
    try {
      jobs.push(await planJob(rule, given));
    } catch (error) {
      verdicts.push(brokenCheck(rule, error));
    }
  }
  const texts = await code.readAfter([...new Set(jobs.flatMap(({ paths }) => [...paths]))]);
  const resolver = once(async () => createResolver(await code.tree()));
  const unread = [...texts].flatMap(([path, text]) =>
    typeof text === 'string' ? { path, detail: WHY_UNREAD[text] } : [],
  );
  const readable = [...texts].flatMap(([path, text]) =>
    typeof text === 'string' ? [] : { path, text: text.text, searches: jobs.filter(({ paths }) => paths.has(path)) },
  );
  const files: CodeFile[] = [];
  for (const file of await dropHarmless(readable, resolver)) files.push(await readCodeFile(file, resolver));
  const found = new Map<Job, Hit[]>();
  for (const job of jobs) {
    try {
      found.set(
        job,
        findHits(
          job.rule,
          files.filter(({ path }) => job.paths.has(path)),
        ),
      );
    } catch (error) {
      verdicts.push(brokenCheck(job.rule, error));
    }
  }
  const dropOld = await readBaseline(found, given, code);
  for (const [job, hits] of found) {
    const { rule, bound, lifted, paths } = job;
    const judged = (path: string): boolean => bound.has(path) && paths.has(path);
    const fresh = dropOld(job, hits).filter(({ isNew }) => !(isNew && given.changes.isWholeTree));
    const violations = [...capPerFile(fresh), ...unread].filter(({ path }) => judged(path));
    const doubts = files.filter((file) => file.fault && judged(file.path) && mayHideHit(rule, file));
    const problems: Problem[] = [
      ...violations.map((hit) => ({ ...hit, level: getLevel(rule), causes: [hit.path] })),
      ...doubts.map(({ path, fault }) => ({ path, detail: '', ...fault, level: 'warning' as const, isDoubt: true })),
    ];
    verdicts.push(
      toVerdict(
        rule,
        problems,
        fresh.flatMap(({ path }) => lifted.get(path) ?? []),
      ),
    );
  }
  return verdicts;
}

async function planJob(rule: Entry, given: Case): Promise<Job> {
  const inScope = pathsInScope(rule, given);
  const { bound, lifted } = splitByExceptions(rule, inScope, given);
  const paths = inScope.filter((path) => isReadBy(rule, path));
  const { forbid_code: written, example = '' } = rule.check ?? {};
  const pattern = written === undefined ? undefined : compilePattern(written, example);
  if (pattern && paths.length > 0 && !(await fitsAnyLanguage(pattern, paths))) {
    throw new BrokenPattern(`the pattern ${written} does not match its example`);
  }
  return { rule, pattern, paths: new Set(paths), bound: new Set(bound), lifted };
}

/** The languages of `paths` are tried first, so that no other grammar has to load. */
export async function fitsAnyLanguage(pattern: CodePattern, paths: readonly string[] = []): Promise<boolean> {
  for (const language of new Set([...paths.flatMap((path) => detectLanguage(path) ?? []), ...LANGUAGES])) {
    if (await pattern.fits(language)) return true;
  }
  return false;
}

/** Reads the earlier versions of the files with hits. The result takes out of a job's hits those that they had. */
async function readBaseline(
  found: ReadonlyMap<Job, readonly Hit[]>,
  { changes }: Case,
  code: CodeChanges,
): Promise<(job: Job, hits: readonly Hit[]) => Hit[]> {
  const hit = new Set([...found.values()].flat().map(({ path }) => path));
  if (hit.size === 0) return () => [];
  const renamed = new Map(
    changes.files.flatMap(({ path, from }) => (from === undefined ? [] : [[from, path] as const])),
  );
  const oldName = new Map([...renamed].map(([from, path]) => [path, from]));
  const resolver = once(async () => createResolver(await code.treeBefore()));
  // A dependency may move from one manifest to another.
  const wanted = changes.files.map(({ path }) => path).filter((path) => hit.has(path) || isManifest(path));
  const parents: CodeFile[][] = [];
  for (const texts of await code.readBefore(wanted)) {
    const files: CodeFile[] = [];
    for (const [path, text] of texts)
      files.push(await readCodeFile({ path: oldName.get(path) ?? path, text, searches: [...found.keys()] }, resolver));
    parents.push(files);
  }
  const current = (path: string): string => renamed.get(path) ?? path;
  const identify = ({ path, key, isDependency }: Hit): string =>
    `${isDependency ? current(path).replace(/[^/]*$/, '') : current(path)}\0${current(key)}`;
  return ({ rule, bound, paths }, hits) =>
    // In a merge, a hit is old if either parent has it.
    parents.reduce(
      (left, files) => {
        // A file that moves in from where the rule did not bind is new to it in full.
        const known = files.filter(({ path }) => (renamed.has(path) ? bound.has(path) : paths.has(path)));
        const old = groupBy(findHits(rule, known), identify);
        const isInBrokenManifest = ({ path, isDependency, key }: Hit): boolean =>
          isDependency === true &&
          known.some((file) => file.path === path && file.fault && file.text.toLowerCase().includes(key));
        // Of equal hits, those on a line that was there before are the old ones.
        const wasThere = (one: Hit): boolean =>
          old.get(identify(one))?.some(({ source }) => source === one.source) ?? false;
        const isOld = (one: Hit): boolean =>
          one.isDependency ? old.has(identify(one)) : Boolean(old.get(identify(one))?.pop());
        const ordered = [...left.filter(wasThere), ...left.filter((one) => !wasThere(one))];
        const fresh = new Set(ordered.filter((one) => !isOld(one) && !isInBrokenManifest(one)));
        return left.filter((one) => fresh.has(one));
      },
      [...hits],
    );
}

function capPerFile(hits: readonly Hit[]): Pick<Hit, 'path' | 'line' | 'detail'>[] {
  return [...groupBy(hits, ({ path }) => path).values()].flatMap((inFile) =>
    inFile.slice(0, LIMITS.findingsPerFile).map(({ path, line, detail }, index) => {
      const unlisted = index === LIMITS.findingsPerFile - 1 ? inFile.length - index - 1 : 0;
      return { path, line, detail: unlisted > 0 ? `${detail}, and ${unlisted} more follow` : detail };
    }),
  );
}

function groupBy<T>(items: readonly T[], key: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) if (!groups.get(key(item))?.push(item)) groups.set(key(item), [item]);
  return groups;
}
