import { join } from 'node:path';
import { oneLine } from '../../formats/text.js';
import type { Issue } from '../../issues/index.js';
import { fs } from '../../platform/fs.js';
import { git, tryGit } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import type { Work } from '../work.js';
import { checkoutGit, commitTree, repositoryOf } from '../work-git.js';
import { changesBetween, stage } from './changes.js';
import type { LandMode } from './land-mode.js';
import { type Capture, ownFilesOf } from './own-files.js';
import type { Landing } from './records.js';
import { resolutionOf, resolved } from './resolution.js';

const TRAILER = 'Tiebreak-Issue';

export interface Composed {
  readonly landing: Landing;
  /** As in `OwnFiles`. */
  readonly personal?: string;
}

/** Makes the issue's one commit, of the `proven` tree on top of the work's base. No branch moves yet. */
export async function compose(
  project: Project,
  issue: Issue,
  work: Work,
  proven: string,
  mode: LandMode,
  capture: Capture,
  shown: readonly string[],
): Promise<Composed> {
  const cwd = repositoryOf(project).top;
  const { id, target, branch, base: parent } = work;
  const resolution = resolutionOf(project, parent, await changesBetween(cwd, parent, proven), shown);
  // An issue that cannot take this edit must fail before the branch moves.
  resolved(issue.text, resolution);
  const { changes, captured, personal } = await ownFilesOf(project, issue, parent, proven, resolution, capture);

  // The landing lock makes one name enough, and whatever a kill left under it is stale.
  const index = join(project.state.shared, 'landing.index');
  for (const stale of [index, `${index}.lock`]) fs.rmSync(stale, { force: true });
  const options = { cwd, env: { GIT_INDEX_FILE: index } };
  await git(['read-tree', proven], options);
  await stage(options, [...changes, ...captured]);
  const tree = (await git(['write-tree'], options)).trim();
  fs.rmSync(index, { force: true });

  const message = `${subjectOf(issue)}\n\n${TRAILER}: ${id}\n`;
  // As the user, unless git knows of none.
  const byUser = await tryGit(['commit-tree', tree, '-p', parent], { cwd, input: message });
  const commit = byUser.stdout.toString().trim() || (await commitTree(checkoutGit(project), tree, [parent], message));
  const own = changes.map(({ path }) => path);
  return {
    landing: {
      schema_version: 1,
      id,
      mode,
      stage: 'committed',
      target,
      branch,
      parent,
      commit,
      proven,
      own,
      resolution,
    },
    personal,
  };
}

// GitHub takes at most 256 characters for the title of a pull request.
const SUBJECT_LENGTH = 200;

export function subjectOf({ id, title }: Issue): string {
  return [...oneLine(`${id}: ${title}`)].slice(0, SUBJECT_LENGTH).join('');
}
