import { posix, resolve } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { oneLine } from '../../formats/text.js';
import { decodeText, encodeText } from '../../formats/utf8.js';
import { readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';
import { writeProjectFile } from '../../project/write-file.js';
import { type Entry, isRequiredRule, summarizeEntry } from '../entry.js';
import { logPaths } from '../log-files.js';
import { readSoundLog } from '../read-log.js';
import { activeEntries } from '../status.js';
import { withLogLock } from '../write-log.js';
import { AGENT_FILES, withRulesBlock } from './rules-block.js';
import { type Rules, type RulesEdit, withRules } from './rules-section.js';

export interface SyncedFile extends Omit<RulesEdit, 'text'> {
  /** Relative to the project root. */
  readonly path: string;
  /** Whether it was out of date. After a mere check it still is. */
  readonly changed: boolean;
  readonly existed: boolean;
}

/** `path`, `added` and `removed` are those of ll.local.md, and `changed` is true when any file is. */
export interface SyncResult extends Omit<SyncedFile, 'existed'> {
  /** The text of each active required rule, in the order of the log. */
  readonly rules: readonly string[];
  /** ll.local.md, then each agent's file that a person has had wired. */
  readonly files: readonly SyncedFile[];
}

interface Planned {
  readonly file: SyncedFile;
  readonly content: Buffer;
}

/** Brings the lists of active required rules up to date with the log. With `check` it only reports. */
export async function syncRules(project: Project, { check = false }: { check?: boolean } = {}): Promise<SyncResult> {
  // Under the log's lock, so that a slow sync cannot put an older list over a newer one.
  return check ? sync(project, true) : withLogLock(project, () => sync(project, false));
}

async function sync(project: Project, check: boolean): Promise<SyncResult> {
  const rules = await readRules(project);
  const wired = agentFiles(project).flatMap(
    (path) => planFile(project, path, (text) => withRulesBlock(text, rules.active, path)) ?? [],
  );
  const path = posix.join(posix.dirname(logPaths(project).flat), 'll.local.md');
  const local = planFile(project, path, (text) => withRules(text, rules, path));
  const planned = [...(local ? [local] : []), ...wired];
  const files = planned.map(({ file }) => file);
  if (!check) {
    for (const { file, content } of planned) {
      if (file.changed) writeProjectFile(project, file.path, content);
    }
  } else if (local && isHarmless(local.file, rules, wired.length > 0)) {
    files[0] = { ...local.file, changed: false, added: [] };
  }
  const { added = [], removed = [] } = files[0] ?? {};
  return { path, changed: files.some(({ changed }) => changed), added, removed, rules: rules.active, files };
}

/**
 * A missing heading is no drift while there is no rule. Nor is a missing ll.local.md, which git ignores and so no fresh
 * clone has, while a committed file lists the rules.
 */
function isHarmless({ existed, removed }: SyncedFile, { active }: Rules, isWired: boolean): boolean {
  return (active.length === 0 && removed.length === 0) || (!existed && isWired);
}

/** The active required rules, from a log without faults. */
export async function readRules(project: Project): Promise<Rules> {
  const log = await readSoundLog(project);
  const active = activeEntries(log)
    .filter(isRequiredRule)
    .map((entry) => oneLine(summarizeEntry(entry)) || entry.id);
  return { active, known: log.entries.filter(({ type }) => type === 'rule').flatMap(listWordings) };
}

function listWordings(entry: Entry): string[] {
  const earlier = (entry.history ?? []).map(({ old }) => old.rule);
  return [summarizeEntry(entry), ...earlier.filter((rule) => typeof rule === 'string')];
}

/** One of the two is often a link to the other. */
function agentFiles({ root }: Project): string[] {
  const present = AGENT_FILES.filter((name) => fs.statSync(resolve(root, name), { throwIfNoEntry: false })?.isFile());
  const [first, second] = present.map((name) => fs.realpathSync(resolve(root, name)));
  return first === second ? present.slice(0, 1) : present;
}

function planFile(project: Project, path: string, edit: (text: string) => RulesEdit | undefined): Planned | undefined {
  const bytes = readBytes(resolve(project.root, path), { name: path, maxBytes: LIMITS.configBytes });
  const before = decodeText(bytes ?? Buffer.of(), path);
  const edited = edit(before);
  if (!edited) return undefined;
  const { text, added, removed } = edited;
  const content = encodeText(text, bytes ?? Buffer.of());
  // Every command reads the frontmatter of ll.local.md, and would refuse a file past the limit.
  if (content.length > LIMITS.configBytes) {
    const remedy = 'Shorten the required rules, or make some advisory.';
    throw new TiebreakError(`with the rules it would pass the limit of ${LIMITS.configBytes} bytes`, { path, remedy });
  }
  return { file: { path, changed: text !== before, existed: bytes !== undefined, added, removed }, content };
}
