// What no commit should hold, whatever the rules say.
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { somePaths } from '../../../base/wording.js';
import { projectRedactor } from '../../../hosts/index.js';
import { fs } from '../../../platform/fs.js';
import { tryGit } from '../../../platform/git/run.js';
import { bullets, type Candidate, type Objection } from './candidate.js';
import { type Edit, surplus, textOf } from './edits.js';

// Shorter values are mostly the likes of `postgres`, which code may well hold.
const SHORTEST_KEY = 20;
// Of a key in PEM form. Its first and last lines are the same in every key.
const KEY_LINE = /[A-Za-z0-9+/]{40,}/g;

export async function leavings(candidate: Candidate, edits: readonly Edit[]): Promise<Objection[]> {
  const added = edits.flatMap(({ path, old, now }) =>
    surplus(now, old).map((index) => ({ place: `${path}:${index + 1}`, text: textOf(now)[index] ?? '' })),
  );
  const placesOf = (fits: (text: string) => boolean): string[] =>
    added.filter(({ text }) => fits(text)).map(({ place }) => place);
  const found = [
    objection(
      'conflict markers are left',
      placesOf((text) => /^(?:<{7}|>{7}) \S/.test(text)),
      'Resolve each conflict so that both sides keep their purpose, and remove the markers.',
    ),
    objection(
      'files that a commit cannot hold are used',
      edits.flatMap((edit) => whyOutside(candidate, edit) ?? []),
      'Put the files themselves in the repository.',
    ),
  ];
  const { content } = projectRedactor(candidate.project);
  for (const [name, value = ''] of Object.entries(candidate.project.env)) {
    if (value.length < SHORTEST_KEY || content(value) === value) continue;
    const places: string[] = [];
    for (const part of value.trim().includes('\n') ? (value.match(KEY_LINE) ?? []) : [value.trim()]) {
      const holding = placesOf((text) => text.includes(part));
      if (holding.length > 0 && !(await isCommitted(candidate, part))) places.push(...holding);
    }
    if (places.length === 0) continue;
    found.push(objection(`the value of ${name} is written out`, [...new Set(places)], 'Read it from the environment.'));
  }
  return found.flat();
}

function objection(what: string, places: readonly string[], remedy: string): Objection[] {
  return places.length === 0
    ? []
    : [{ reason: `${what}: ${somePaths(places)}`, advice: `${bullets(places)}\n\n${remedy}` }];
}

/** Git keeps only the address of a nested repository or of a link's target, so tests here would prove nothing. */
function whyOutside({ work, rows }: Candidate, { path, after }: Edit): string | undefined {
  const file = join(work.root, path);
  if (after !== undefined || !fs.existsSync(file)) return undefined;
  if (fs.lstatSync(file).isSymbolicLink()) {
    const target = fs.readlinkSync(file);
    const leaves = isAbsolute(target) || /^\.\.(\/|$)/.test(relative(work.path, resolve(dirname(file), target)));
    return leaves ? `${path} (a link that leaves the repository)` : undefined;
  }
  // A submodule that git has checked out has a file of that name.
  const isNested = fs.existsSync(join(file, '.git', 'HEAD')) && !rows.some((row) => row.path.endsWith('.gitmodules'));
  return isNested ? `${path} (a repository of its own)` : undefined;
}

async function isCommitted({ work }: Candidate, value: string): Promise<boolean> {
  const args = ['grep', '--quiet', '--fixed-strings', '-f', '-', work.base, '--'];
  return (await tryGit(args, { cwd: work.path, input: value })).exitCode === 0;
}
