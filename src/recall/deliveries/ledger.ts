// What agents were told, in one file of JSON lines for each conversation. It never leaves the machine.
import { join } from 'node:path';
import type { Diagnostic } from '../../base/diagnostics.js';
import { shortHash } from '../../base/hash.js';
import { LIMITS } from '../../base/limits.js';
import { collectFault } from '../../decisions/index.js';
import { type Delivery, deliveryFormat } from '../../formats/generated/delivery.js';
import { fileError, listNames, readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { readLog, WITH_FILES } from '../../platform/git/log.js';
import { readHead } from '../../platform/git/revisions.js';
import type { Project } from '../../project/project.js';

export type { Delivery };

type Item = Delivery['items'][number];

interface Listener {
  readonly agent: string;
  /** Without one, nothing is remembered as said. */
  readonly conversation: string | undefined;
}

export interface Commit {
  readonly id: string;
  /** Undefined for the first commit. */
  readonly parent: string | undefined;
  /** When it was written, in seconds. A rebase keeps that. */
  readonly time: number;
  /** Relative to the project root. */
  readonly paths: readonly string[];
}

/** A ledger that cannot be written only loses a count. */
export async function recordDeliveries(
  project: Project,
  to: Listener,
  kind: 'context' | 'block',
  items: Item[],
): Promise<void> {
  if (items.length > 0) await append(project, to, kind, items);
}

export async function forgetNotices(project: Project, to: Listener): Promise<void> {
  if (readNoticedIds(project, to).size > 0) await append(project, to, 'reset', []);
}

/** The ids of the entries of which the conversation has had a notice. */
export function readNoticedIds(project: Project, to: Listener, beforeCall?: string): Set<string> {
  const ids = new Set<string>();
  if (to.conversation === undefined) return ids;
  for (const { call, kind, items } of readLines(project, ledgerFile(project, to))) {
    if (call === beforeCall) break;
    if (kind === 'reset') ids.clear();
    if (kind === 'notice') for (const { entry } of items) ids.add(entry);
  }
  return ids;
}

/** Records notices, and gives those that are this call's to deliver. Of hooks that race, the first line wins. */
export async function claimNotices(project: Project, to: Listener, items: Item[]): Promise<Item[]> {
  const call = items.length === 0 ? undefined : await append(project, to, 'notice', items);
  return call === undefined ? items : unseen(items, readNoticedIds(project, to, call));
}

/** Each conversation's deliveries, without the notices that lost a race. */
export function readDeliveries(project: Project): Delivery[][] {
  const folder = ledgerFolder(project);
  return listNames(folder).map((name) => {
    const ids = new Set<string>();
    return readLines(project, join(folder, name)).flatMap((line) => {
      if (line.kind === 'reset') ids.clear();
      if (line.kind !== 'notice' || name.startsWith(UNNAMED)) return line.kind === 'reset' ? [] : line;
      const items = unseen(line.items, ids);
      for (const { entry } of items) ids.add(entry);
      return { ...line, items };
    });
  });
}

function unseen(items: readonly Item[], ids: ReadonlySet<string>): Item[] {
  return items.filter(({ entry }) => !ids.has(entry));
}

/** Gives the line's `call`, or undefined if it could not be written. */
async function append(
  project: Project,
  to: Listener,
  kind: Delivery['kind'],
  items: Item[],
): Promise<string | undefined> {
  const { root, git, clock, state } = project;
  const call = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  const file = ledgerFile(project, to);
  try {
    const [at, head] = [clock.now().toISOString(), git && (await readHead(git))];
    const line: Delivery = { schema_version: 1, call, at, agent: to.agent, root, head, kind, items };
    if (!fs.existsSync(file)) {
      state.prepare();
      fs.mkdirSync(ledgerFolder(project), { recursive: true });
      dropOldest(ledgerFolder(project));
    }
    // The leading line end closes a line that a full disk cut short.
    fs.appendFileSync(file, `\n${JSON.stringify(line)}\n`);
    return call;
  } catch (error) {
    project.warn(fileError(error, 'write', file).diagnostic);
    return undefined;
  }
}

/** A tenth goes at a time, so that few conversations pay for looking at every file. */
function dropOldest(folder: string): void {
  const paths = listNames(folder).map((name) => join(folder, name));
  if (paths.length < LIMITS.hookConversations) return;
  const aged = paths.map((path) => ({ path, time: fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
  aged.sort((one, other) => other.time - one.time);
  for (const { path } of aged.slice(LIMITS.hookConversations * 0.9)) fs.rmSync(path, { force: true });
}

function readLines(project: Project, file: string): Delivery[] {
  const faults: Diagnostic[] = [];
  const text = collectFault(faults, () => readBytes(file, { maxBytes: LIMITS.journalBytes }))?.toString() ?? '';
  for (const fault of faults) project.warn(fault);
  return text.split('\n').flatMap((line) => {
    try {
      const value: unknown = line === '' ? undefined : JSON.parse(line);
      return deliveryFormat.validate(value) ? value : [];
    } catch {
      // A torn line is a delivery that may be made once more.
      return [];
    }
  });
}

const UNNAMED = 'unnamed-';

function ledgerFile(project: Project, { agent, conversation }: Listener): string {
  const day = project.clock.now().toISOString().slice(0, 10);
  const name = conversation === undefined ? UNNAMED + day : `${agent}-${shortHash(conversation)}`;
  return join(ledgerFolder(project), `${name}.jsonl`);
}

/** Shared, so that it outlives the worktree in which an agent ran. */
function ledgerFolder(project: Project): string {
  return join(project.state.shared, 'deliveries');
}

/** The commits of the checked-out branch since a time, oldest first, from one pass of git. */
export async function commitsSince({ root, git }: Project, since: string): Promise<Commit[]> {
  if (!git || !(await readHead(git))) return [];
  const selection = ['--reverse', '--topo-order', '--no-merges', `--max-age=${toSeconds(since)}`, 'HEAD', '--'];
  const logged = await readLog(root, [...WITH_FILES, ...selection]);
  return logged.map(({ id, parents, authorTime, files }) => ({
    id,
    parent: parents[0],
    time: authorTime,
    paths: files,
  }));
}

/** Git's times are whole seconds, so within the delivery's own second only its HEAD tells what came before. */
export function commitsAfter(commits: readonly Commit[], { at, head }: Delivery): Commit[] {
  const second = toSeconds(at);
  const last = commits.findIndex(({ id }) => id === head);
  return commits.filter(({ time }, index) => time > second || (time === second && index > last));
}

function toSeconds(time: string): number {
  return Math.floor(Date.parse(time) / 1000);
}
