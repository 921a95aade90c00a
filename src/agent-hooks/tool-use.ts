import { TiebreakError } from '../base/errors.js';
import { CHECK_KINDS, type Entry, logPaths } from '../decisions/index.js';
import { BrokenPattern } from '../formats/pattern.js';
import { realPath } from '../platform/real-path.js';
import { type Project, relativePath } from '../project/project.js';
import {
  byWeight,
  claimNotices,
  type FileLog,
  governing,
  moreLine,
  type Notice,
  noticeLine,
  readFileLog,
  readNoticedIds,
  recordDeliveries,
} from '../recall/index.js';
import type { Finding } from '../rules/index.js';
import { carriesNotice } from './agents.js';
import type { HookAnswer, HookCall } from './call.js';
import type { ProjectEdit, ToolEdit } from './edits/edit.js';
import { readToolEdits } from './edits/tool-edits.js';
import { guardLog } from './guard-log.js';
import { type Place, placeFinder } from './places.js';

interface Work extends Place {
  readonly log: FileLog;
  readonly edits: readonly ProjectEdit[];
}

const NOTICES_PER_EDIT = 3;

/** Blocks an edit that corrupts a log or breaks a required rule; otherwise tells of the decisions on its files. */
export async function judgeToolUse(call: HookCall): Promise<HookAnswer> {
  const edits = readToolEdits(call.payload, call.cwd);
  const placeOf = placeFinder(call);
  const mayBlock = call.event === 'pre-tool-use';
  const faults = mayBlock ? await guardLog(call, edits, placeOf) : [];
  if (faults.length > 0) return { faults };
  const works = await byProject(edits, placeOf);
  const findings = mayBlock ? (await Promise.all(works.map((work) => findForbidden(work, call)))).flat() : [];
  if (findings.length > 0) return { findings };
  if (!carriesNotice(call.agent, call.event)) return {};
  const notices = works.map(({ project, log, edits }) => noticesFor(project, log, listEditedPaths(edits), call));
  return { text: (await Promise.all(notices)).flat().join('\n') };
}

async function byProject(edits: readonly ToolEdit[], placeOf: (path: string) => Promise<Place>): Promise<Work[]> {
  const grouped = new Map<Place, ProjectEdit[]>();
  for (const edit of edits) {
    const file = realPath(edit.file);
    const place = await placeOf(file);
    const path = relativePath(place.project, file);
    const oldPath = edit.from && relativePath(place.project, realPath(edit.from));
    if (!isOwnFile(place.project, path))
      grouped.set(place, [...(grouped.get(place) ?? []), { ...edit, path, oldPath }]);
  }
  return Promise.all(
    [...grouped].map(async ([place, edits]) => ({ ...place, edits, log: await readFileLog(place.project) })),
  );
}

function isOwnFile(project: Project, path: string): boolean {
  const { flat, fragments } = logPaths(project);
  return path === flat || path.startsWith(`${fragments}/`) || path.startsWith('.git/');
}

async function findForbidden({ project, configured, log, edits }: Work, call: HookCall): Promise<Finding[]> {
  const rules = log.entries.filter(forbids);
  // What could not be read may be the exception, or the rule's successor.
  if (rules.length === 0 || !configured || log.faults.length > 0) return [];
  try {
    const findings = await (await import('./guard-rules.js')).guardRules(project, log, rules, edits);
    const blocks = new Map(
      findings.map(({ entry, path }) => [`${entry}\0${path}`, { entry, path: path ?? undefined }]),
    );
    await recordDeliveries(project, call, 'block', [...blocks.values()]);
    return findings;
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    project.warn(error.diagnostic);
    return [];
  }
}

function forbids({ type, enforcement, check }: Entry): boolean {
  const kinds = CHECK_KINDS.filter((kind) => kind !== 'require' && kind !== 'command');
  return type === 'rule' && enforcement === 'required' && kinds.some((kind) => check?.[kind]);
}

function listEditedPaths(edits: readonly ProjectEdit[]): string[] {
  return edits.flatMap(({ path, oldPath }) => (oldPath === undefined ? [path] : [oldPath, path]));
}

/** A line for each entry on these files that the conversation has not had yet. The rest wait for its next edit. */
async function noticesFor(project: Project, log: FileLog, paths: readonly string[], call: HookCall): Promise<string[]> {
  const found = paths.flatMap((path) => entriesOn(project, log, path));
  if (found.length === 0) return [];
  const known = readNoticedIds(project, call);
  const fresh = found.sort(byWeight).filter(({ entry }) => !known.has(entry.id) && known.add(entry.id));
  const wanted = fresh.slice(0, NOTICES_PER_EDIT).map(({ entry, path }) => ({ entry: entry.id, path }));
  const claimed = new Set((await claimNotices(project, call, wanted)).map(({ entry }) => entry));
  const lines = fresh.filter(({ entry }) => claimed.has(entry.id)).map(noticeLine);
  return lines.length === 0 ? [] : [...lines, ...moreLine(fresh.slice(NOTICES_PER_EDIT))];
}

function entriesOn(project: Project, log: FileLog, path: string): Notice[] {
  try {
    return governing(log, path, project.clock.now()).map((found) => ({ ...found, path }));
  } catch (error) {
    if (!(error instanceof BrokenPattern)) throw error;
    project.warn({ path, message: `its decisions could not be found: ${error.message}` });
    return [];
  }
}
