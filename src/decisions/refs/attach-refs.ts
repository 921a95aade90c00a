import { resolve } from 'node:path';
import { timestamp } from '../../base/clock.js';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { tryGit } from '../../platform/git/run.js';
import type { Project } from '../../project/project.js';
import { writeProjectFile } from '../../project/write-file.js';
import { readLog } from '../read-log.js';
import { withLogLock } from '../write-log.js';
import { pathInProject } from './local.js';
import { REFS_FOLDER, type Ref, refHash, refPaths, toSnapshot } from './ref.js';

/**
 * Takes a snapshot of each spec, and hands their rows to `record`, which adds or changes the entry. With no specs it
 * hands over undefined. If `record` refuses, the new snapshots are taken away again.
 */
export async function attachRefs<T>(
  project: Project,
  specs: readonly string[] | undefined,
  record: (refs: Ref[] | undefined) => Promise<T>,
): Promise<T> {
  if (!specs?.length) return record(undefined);
  // Reading may wait for the network, so it comes before the lock.
  const taken = await takeSnapshots(project, specs);
  return withLogLock(project, async () => {
    const missing = taken.filter(({ ref }) => !isStored(project, ref));
    try {
      for (const { ref, text } of missing) writeProjectFile(project, ref.path, text);
      return await record(taken.map(({ ref }) => ref));
    } catch (error) {
      const used = new Set((await readLog(project)).entries.flatMap(refPaths));
      const strays = missing.map(({ ref }) => ref.path).filter((path) => !used.has(path));
      for (const path of strays.map((path) => resolve(project.root, path))) if (fs.existsSync(path)) fs.rmSync(path);
      throw error;
    }
  });
}

async function takeSnapshots(project: Project, specs: readonly string[]): Promise<{ ref: Ref; text: string }[]> {
  const { readExcerpt } = await import('./excerpt.js');
  for (const folder of ['.ll', REFS_FOLDER]) pathInProject(project, folder);
  const bySource = new Map<string, { ref: Ref; text: string }>();
  for (const spec of new Set(specs)) {
    const excerpt = await readExcerpt(project, spec);
    const { source, revision, text } = excerpt;
    const ref = {
      ...toSnapshot(excerpt),
      source,
      ...(revision && { revision }),
      retrieved_at: timestamp(project.clock),
    };
    bySource.set(source, { ref, text });
    await warnIfIgnored(project, ref.path);
  }
  return [...bySource.values()];
}

function isStored(project: Project, { path, hash }: Ref): boolean {
  const file = resolve(project.root, path);
  const isLink = fs.existsSync(resolve(file, '..')) && fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  // A snapshot in UTF-8 can be three times the size of its source.
  const bytes = isLink ? Buffer.alloc(0) : readBytes(file, { name: path, maxBytes: 4 * LIMITS.referenceBytes });
  if (bytes === undefined) return false;
  if (refHash(bytes) === hash) return true;
  throw new TiebreakError('this snapshot has been changed, and is never overwritten', {
    path,
    remedy: 'Restore it from git, or move it away.',
  });
}

async function warnIfIgnored(project: Project, path: string): Promise<void> {
  if (!project.git) return;
  const options = { cwd: project.root, env: { GIT_LITERAL_PATHSPECS: undefined } };
  if ((await tryGit(['check-ignore', '--', path], options)).stdout.length === 0) return;
  project.warn({
    path,
    message: 'git ignores this snapshot, so `verify` will fail in other checkouts',
    remedy: `Add !${REFS_FOLDER}/ to .gitignore.`,
  });
}
