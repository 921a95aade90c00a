import { join, relative, sep } from 'node:path';
import { sha256 } from '../../base/hash.js';
import { readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import type { GitLayout } from '../../platform/git/layout.js';
import { gitSync, splitOnNul } from '../../platform/git/run.js';
import { toStamp } from '../../platform/stamp.js';
import type { Project } from '../../project/project.js';

export interface Checkout {
  /** Undefined before the first commit. */
  readonly head: string | undefined;
  /** Undefined on no branch. */
  readonly branch: string | undefined;
  /** Staged, edited, deleted and untracked files, relative to the project root. */
  readonly dirty: readonly string[];
}

/** The branches that work may have started from. */
export const TRUNKS = [
  'remotes/origin/HEAD',
  'heads/main',
  'heads/master',
  'remotes/origin/main',
  'remotes/origin/master',
];

const STATUS = ['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'];
/** The fields before the path, by the kind of record. */
const FIELDS: Readonly<Record<string, number>> = { '1': 8, u: 10, '?': 1 };

/** Where the working tree stands, from the one git process that a warm call can afford. */
export function readCheckout(project: Project, layout: GitLayout): Checkout {
  const args = [...STATUS, '--untracked-files=all', '--ignore-submodules=dirty', '--', '.'];
  const records = splitOnNul(gitSync(args, project.root));
  const header = (name: string, absent: string): string | undefined => {
    const value = records.find((record) => record.startsWith(`# branch.${name} `))?.split(' ')[2];
    return value === absent ? undefined : value;
  };
  const within = relative(layout.top, project.root).split(sep).join('/');
  const dirty = records.flatMap((record) => {
    const fields = FIELDS[record.charAt(0)];
    if (fields === undefined) return [];
    const path = record.split(' ').slice(fields).join(' ');
    return within === '' ? path : path.slice(within.length + 1);
  });
  return { head: header('oid', '(initial)'), branch: header('head', '(detached)'), dirty };
}

/** Changes whenever the working set or its imports may have, and costs no process. */
export function checkoutFingerprint(project: Project, { commonDir }: GitLayout, checkout: Checkout): string {
  const remoteHead = readBytes(join(commonDir, 'refs/remotes/origin/HEAD'), { maxBytes: 65_536 })?.toString() ?? '';
  const refs = [...TRUNKS.map((name) => `refs/${name}`), ...(remoteHead.match(/refs\/\S+/) ?? [])];
  const files = [
    ...[...refs, 'packed-refs', 'reftable/tables.list', 'shallow'].map((name) => join(commonDir, name)),
    ...checkout.dirty.map((path) => join(project.root, path)),
  ];
  return sha256(JSON.stringify([checkout, files.map(stampPath)]));
}

function stampPath(path: string): unknown {
  try {
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    return stats && toStamp(stats);
  } catch (error) {
    // A file may have taken the place of a folder on the path.
    return String(error);
  }
}
