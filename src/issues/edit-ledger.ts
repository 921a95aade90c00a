import { join } from 'node:path';
import { sha256 } from '../base/hash.js';
import { LIMITS } from '../base/limits.js';
import { type EditLedger, editLedgerFormat, type Stretch } from '../formats/generated/edit-ledger.js';
import type { Project } from '../project/project.js';
import { type RecordKind, readRecordOrWarn, removeRecord, writeRecord } from '../project/record-store.js';
import type { IssueFile } from './issue.js';

const KEPT_STRETCHES = 8;

const LEDGERS: RecordKind<EditLedger> = {
  format: editLedgerFormat,
  folder: ({ state }) => join(state.own, 'edits'),
  remedy: (id) => `The uncommitted edits of ${id} now count as your own.`,
  maxBytes: LIMITS.journalBytes,
};

/** Notes an edit that is about to be written. The caller holds the issue's lock. */
export function noteEdit(project: Project, file: IssueFile, before: string, after: string): void {
  if (!project.git) return;
  const stretches = readStretches(project, file);
  // Not only from its last state: a kill may have kept that from being written.
  const continued = stretches.at(-1)?.states.includes(hashIssueText(before)) ? stretches.pop() : undefined;
  const start = continued ?? { before: withLf(before), states: [hashIssueText(before)] };
  stretches.push({ before: start.before, after: withLf(after), states: [...start.states, hashIssueText(after)] });
  writeRecord(project, LEDGERS, file.id, { schema_version: 1, stretches: stretches.slice(-KEPT_STRETCHES) });
}

/** Without a readable ledger every edit counts as a person's, which is the safe side. */
export function readStretches(project: Project, file: IssueFile): Stretch[] {
  return readRecordOrWarn(project, LEDGERS, file.id)?.stretches ?? [];
}

export function forgetEdits(project: Project, file: Pick<IssueFile, 'id'>): void {
  removeRecord(project, LEDGERS, file.id);
}

export function hashIssueText(text: string): string {
  return sha256(withLf(text));
}

/** Git may convert line ends between a commit and the disk, which is nobody's edit. */
export function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
