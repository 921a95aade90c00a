import { join } from 'node:path';
import { errorCode } from '../../base/errors.js';
import { sha256OfParts } from '../../base/hash.js';
import { LIMITS } from '../../base/limits.js';
import { logPaths } from '../../decisions/index.js';
import { listFolder } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { formatCommitTime, listChangedFiles, readLog, splitMessage } from '../../platform/git/log.js';
import { readHead, shallowEnds } from '../../platform/git/revisions.js';
import { git, splitOnNul } from '../../platform/git/run.js';
import { toStamp } from '../../platform/stamp.js';
import { type Project, relativePath } from '../../project/project.js';
import type { Commit } from '../candidate.js';

/** The files that mining looks at. */
export interface WorkingTree {
  /** Differs whenever one of them does. It is much cheaper than `stamps`. */
  readonly fingerprint: string;
  /** For each path, in order, a text that changes when the file does. */
  stamps(): Map<string, string>;
}

const OTHER_PEOPLES = /(?:^|\/)(?:node_modules|vendor|third_party|\.?venv|site-packages)\//;
// Where no git says what is ignored.
const USUALLY_IGNORED = /^(?:\.git|\.hg|\.svn|__pycache__|dist|build|target|coverage)$/;

export type Message = Omit<Commit, 'files'>;

/** Where history ends, at either side. */
export interface Ends {
  readonly head: string;
  /** The commits at which a shallow clone is cut off. Fetching more of it changes them. */
  readonly shallow: string;
}

/** Tracked and untracked regular files, less those that are ignored, vendored, or Tiebreak's own records. */
export async function workingTree(project: Project): Promise<WorkingTree> {
  const { root } = project;
  const isSource = sourceTest(project);
  const list = (...flags: string[]): Promise<string> => git(['ls-files', '-z', ...flags], { cwd: root });
  const [index, loose] = project.git
    ? await Promise.all([list('--stage'), list('--modified', '--others', '--exclude-standard').then(splitOnNul)])
    : ['', walk(root, isSource)];
  const changed = loose.filter(isSource).map((path) => [path, stampSource(join(root, path))] as const);
  return {
    fingerprint: sha256OfParts([index, JSON.stringify(changed)]),
    stamps() {
      const stamps = new Map<string, string>();
      for (const row of splitOnNul(index)) {
        const tab = row.indexOf('\t');
        const path = row.slice(tab + 1);
        // Other modes are symbolic links and submodules. The stamp is the start of the blob's id.
        if (row.startsWith('100') && isSource(path)) stamps.set(path, row.slice(7, 23));
      }
      for (const [path, stamp] of changed) {
        if (stamp === undefined) stamps.delete(path);
        else stamps.set(path, stamp);
      }
      return new Map([...stamps].sort(([a], [b]) => (a < b ? -1 : 1)));
    },
  };
}

function sourceTest(project: Project): (path: string) => boolean {
  const { flat, fragments } = logPaths(project);
  const records = ['.ll', fragments, relativePath(project, project.config.issues.base_dir)].map((name) => `${name}/`);
  return (path) => path !== flat && !OTHER_PEOPLES.test(path) && !records.some((folder) => path.startsWith(folder));
}

/** Undefined for what is gone or no regular file. A symbolic link may lead out of the project. */
function stampSource(path: string): string | undefined {
  try {
    const stats = fs.lstatSync(path);
    return stats.isFile() ? toStamp(stats).join(':') : undefined;
  } catch (error) {
    // Reading the file then fails too, and says why.
    return errorCode(error) === 'EACCES' ? 'unreadable' : undefined;
  }
}

function walk(root: string, isSource: (path: string) => boolean): string[] {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of listFolder(join(root, folder), folder || '.')) {
      const path = folder + entry.name;
      if (entry.isFile()) files.push(path);
      else if (entry.isDirectory() && !USUALLY_IGNORED.test(entry.name) && isSource(`${path}/`))
        folders.push(`${path}/`);
    }
  }
  return files;
}

/** Undefined with no git, or before the first commit. */
export async function readEnds({ git: layout }: Project): Promise<Ends | undefined> {
  const head = layout && (await readHead(layout));
  return layout && head ? { head, shallow: shallowEnds(layout).join() } : undefined;
}

/** The messages of a range of commits. A project in a subfolder gets only those that touch it. */
export async function readMessages({ root, git: layout }: Project, range: string): Promise<Message[]> {
  const within = layout?.top === root ? [] : ['.'];
  const logged = await readLog(root, [`--max-count=${LIMITS.minedCommits}`, range, '--', ...within]);
  return logged.map(({ id, authorTime, message }) => ({
    id,
    date: authorTime ? formatCommitTime(authorTime) : '',
    ...splitMessage(message),
  }));
}

/** Comparing trees costs far more than reading messages, so it is done only for the commits that need it. */
export async function withFiles({ root }: Project, messages: readonly Message[]): Promise<Commit[]> {
  const files = await listChangedFiles(
    root,
    messages.map(({ id }) => id),
  );
  return messages.map((message, index) => ({ ...message, files: files[index] ?? [] }));
}
