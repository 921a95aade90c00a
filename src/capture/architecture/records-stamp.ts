import { join } from 'node:path';
import { sha256OfParts } from '../../base/hash.js';
import { listFolder, listNames } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';

/** Differs whenever an architecture record does. It opens none. */
export function recordsStamp({ root }: Project): string {
  const base = join(root, '.ll/architecture');
  const folders = listFolder(base, '.ll/architecture').filter((entry) => entry.isDirectory());
  const stamps = folders.flatMap(({ name: folder }) =>
    listNames(join(base, folder)).map((name) => {
      const stats = fs.statSync(join(base, folder, name), { throwIfNoEntry: false });
      return `${folder}/${name}:${stats?.size}:${stats?.ctimeMs}`;
    }),
  );
  return sha256OfParts(stamps.sort());
}
