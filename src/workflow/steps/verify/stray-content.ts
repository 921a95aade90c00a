// What no commit should hold, whatever the rules say.
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { somePaths } from '../../../base/wording.js';
import { fs } from '../../../platform/fs.js';
import { findSecrets } from '../../../project/sandbox/secrets.js';
import type { Finding } from '../../../workspace/index.js';
import { bullets, type Candidate, fromRoot, refusal } from './candidate.js';
import { type Edit, surplus, textLines } from './edits.js';

const CONFLICT_MARKER = /^(?:<{7}|>{7}) \S/;

export async function findStrayContent(candidate: Candidate, edits: readonly Edit[]): Promise<Finding[]> {
  const { project, work, commit } = candidate;
  const markers = edits.flatMap(({ path, old, now }) =>
    surplus(now, old).flatMap((index) =>
      CONFLICT_MARKER.test(textLines(now)[index] ?? '') ? `${path}:${index + 1}` : [],
    ),
  );
  const outside = edits.flatMap((edit) => whyOutside(candidate, edit) ?? []);
  const leaks = await findSecrets(project, { base: work.base, tree: commit });
  const secrets = leaks.map(({ name, path }) => `${name} in ${fromRoot(project, path)}`);
  const found = (kind: string, what: string, places: readonly string[], remedy: string): Finding[] =>
    places.length === 0 ? [] : [refusal(kind, `${what}: ${somePaths(places)}`, `${bullets(places)}\n\n${remedy}`)];
  return [
    ...found(
      'stray',
      'conflict markers are left',
      markers,
      'Resolve each conflict so that both sides keep their purpose, and remove the markers.',
    ),
    ...found(
      'stray',
      'files that a commit cannot hold are used',
      outside,
      'Put the files themselves in the repository.',
    ),
    ...found('secret', 'the value of a secret is written out', secrets, 'Read it from the environment.'),
  ];
}

/** Git keeps only the address of a link's target, so tests here would prove nothing. */
function whyOutside({ work }: Candidate, { path, after }: Edit): string | undefined {
  const file = join(work.root, path);
  if (after !== undefined || !fs.existsSync(file)) return undefined;
  if (!fs.lstatSync(file).isSymbolicLink()) return undefined;
  const target = fs.readlinkSync(file);
  const leaves = isAbsolute(target) || /^\.\.(\/|$)/.test(relative(work.path, resolve(dirname(file), target)));
  return leaves ? `${path} (a link that leaves the repository)` : undefined;
}
