import { posix, relative, sep } from 'node:path';
import { TiebreakError } from '../base/errors.js';
import { git, splitOnNul, tryGit } from '../platform/git.js';
import { type Blob, readBlobs } from './git-blobs.js';

interface Row extends Blob {
  readonly isLink: boolean;
  readonly unmerged: boolean;
}

interface Revision {
  readonly revision: string;
  /** Called when git lists nothing for it. If this returns, the tree is empty. */
  whenUnlisted(cause: string): Promise<void>;
}

interface GitTree {
  read(paths: readonly string[]): Promise<Map<string, Buffer>>;
  list(folder: string): Promise<string[]>;
  unmerged(paths: readonly string[]): Promise<string[]>;
}

const LINK_HOPS = 16;

/** The files of a revision, or else of the index, by their paths from `root`. Git lists them once, on first use. */
export function gitTree(root: string, top: string, source?: Revision): GitTree {
  const prefix = relative(top, root).split(sep).join('/');
  let listing: Promise<Map<string, Row>> | undefined;
  const rows = (): Promise<Map<string, Row>> => {
    listing ??= listRows(top, source);
    return listing;
  };
  const find = async (paths: readonly string[]): Promise<Map<string, Row>> => {
    const all = await rows();
    const found = new Map<string, Row>();
    for (const path of paths) {
      const direct = all.get(prefix === '' ? path : `${prefix}/${path}`);
      const row = direct && !direct.isLink ? direct : all.get(await followLinks(top, all, posix.join(prefix, path)));
      if (row) found.set(path, row);
    }
    return found;
  };
  return {
    async read(paths) {
      const found = [...(await find(paths))].filter(([, row]) => !row.unmerged);
      const blobs = await readBlobs(
        top,
        found.map(([, row]) => row),
      );
      // `git add -N` shows in the index as an empty file, which no commit will hold.
      const mayBeIntended = !source && [...blobs.values()].some((bytes) => bytes.length === 0);
      const intended = new Set(mayBeIntended ? splitOnNul(await git(LIST_INTENDED, { cwd: top })) : []);
      const files = new Map<string, Buffer>();
      for (const [path, row] of found) {
        const bytes = blobs.get(row.id);
        if (bytes && !intended.has(row.path)) files.set(path, bytes);
      }
      return files;
    },
    async list(folder) {
      const all = await rows();
      const start = `${await followLinks(top, all, posix.join(prefix, folder))}/`
        .replace(/\/+$/, '/')
        .replace(/^\.\//, '');
      const inside = [...all.keys()].filter((path) => path.startsWith(start));
      return [...new Set(inside.map((path) => path.slice(start.length).replace(/\/.*/s, '')))];
    },
    unmerged: async (paths) => [...(await find(paths))].filter(([, row]) => row.unmerged).map(([path]) => path),
  };
}

const LIST_INTENDED = ['diff-files', '-z', '--name-only', '--no-renames', '--diff-filter=A'];

/** By path from the repository's top. Submodules are left out. */
async function listRows(top: string, source: Revision | undefined): Promise<Map<string, Row>> {
  const args = source ? ['ls-tree', '-r', '-z', source.revision] : ['ls-files', '--stage', '-z'];
  const { exitCode, stdout, stderr } = await tryGit(args, { cwd: top });
  if (exitCode !== 0 && !source) throw new TiebreakError(`git cannot read the index: ${stderr.trim()}`);
  if (exitCode !== 0) await source?.whenUnlisted(stderr.trim());
  const rows = new Map<string, Row>();
  for (const line of splitOnNul(stdout.toString())) {
    if (line.startsWith('160000')) continue;
    // A revision gives `MODE blob ID<tab>PATH`, the index `MODE ID STAGE<tab>PATH`.
    const tab = line.indexOf('\t');
    const path = line.slice(tab + 1);
    const id = source ? line.slice(12, tab) : line.slice(7, tab - 2);
    rows.set(path, { path, id, isLink: line.startsWith('120000'), unmerged: !source && line[tab - 1] !== '0' });
  }
  return rows;
}

/** Where a path leads once each symbolic link on its way is replaced by the target that git holds for it. */
async function followLinks(top: string, rows: ReadonlyMap<string, Row>, start: string): Promise<string> {
  let path = start;
  for (let hop = 0; hop < LINK_HOPS; hop++) {
    const parts = path.split('/');
    const link = parts.map((_, index) => rows.get(parts.slice(0, index + 1).join('/'))).find((row) => row?.isLink);
    if (!link) break;
    const target = String((await readBlobs(top, [link])).get(link.id));
    const led = posix.isAbsolute(target) ? posix.relative(top, target) : posix.join(posix.dirname(link.path), target);
    path = posix.join(led, path.slice(link.path.length));
  }
  return path;
}
