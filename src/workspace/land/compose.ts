import { join } from 'node:path';
import type { Issue } from '../../issues/index.js';
import { fs } from '../../platform/fs.js';
import { git } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import type { Work } from '../work.js';
import { requireRepository } from '../work-git.js';
import { type Change, changesBetween, stage } from './changes.js';
import { type Capture, collectOwnFiles, type OwnFiles } from './own-files.js';
import type { Landing } from './records.js';
import { buildResolution, resolved } from './resolution.js';

export interface Composed extends Pick<OwnFiles, 'personal'> {
  readonly tree: string;
  readonly resolution: Landing['resolution'];
  /** The paths that are taken from the checkout. */
  readonly own: string[];
  /** The paths that capture adds or changes. */
  readonly captured: readonly string[];
}

/** The tree of an issue's one commit: the `proven` tree, with the issue marked done and its decisions. */
export async function composeTree(
  project: Project,
  issue: Issue,
  { base: parent }: Work,
  proven: string,
  capture: Capture,
  shown: readonly string[],
): Promise<Composed> {
  const cwd = requireRepository(project).top;
  const resolution = buildResolution(project, await changesBetween(cwd, parent, proven), shown);
  // An issue that cannot take this edit must fail before the branch moves.
  resolved(issue.text, resolution);
  const { changes, captured, personal } = await collectOwnFiles(project, issue, parent, proven, resolution, capture);

  // The landing lock makes one name enough, and whatever a kill left under it is stale.
  const index = join(project.state.shared, 'landing.index');
  for (const stale of [index, `${index}.lock`]) fs.rmSync(stale, { force: true });
  const options = { cwd, env: { GIT_INDEX_FILE: index } };
  await git(['read-tree', proven], options);
  await stage(options, [...changes, ...captured]);
  const tree = (await git(['write-tree'], options)).trim();
  fs.rmSync(index, { force: true });

  const listPaths = (files: readonly Change[]): string[] => files.map(({ path }) => path);
  return { tree, resolution, own: listPaths(changes), captured: listPaths(captured), personal };
}
