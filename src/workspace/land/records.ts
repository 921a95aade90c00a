import { type LandingRecord, landingRecordFormat } from '../../formats/generated/landing-record.js';
import type { Project } from '../../project/project.js';
import { listRecords, type RecordKind, readRecord, removeRecord, writeRecord } from '../../project/record-store.js';
import { landingRecordsFolder } from '../folders.js';

/** It lets a landing be finished after a kill, and remembers a hand-over. The machine never reads it. */
export type Landing = Readonly<LandingRecord>;

const LANDINGS: RecordKind<LandingRecord> = {
  format: landingRecordFormat,
  folder: landingRecordsFolder,
  remedy: (id) =>
    `${id} may have landed. If \`git log --all --grep "Tiebreak-Issue: ${id}"\` shows it, merge that and mark the issue done. Then delete this file.`,
};

export function readLanding(project: Project, id: string): Landing | undefined {
  return readRecord(project, LANDINGS, id);
}

/** A record that cannot be read is named and passed over. */
export function listLandings(project: Project): Landing[] {
  return listRecords(project, LANDINGS);
}

export function saveLanding(project: Project, landing: Landing): Landing {
  writeRecord(project, LANDINGS, landing.id, landing);
  return landing;
}

export function dropLanding(project: Project, id: string): void {
  removeRecord(project, LANDINGS, id);
}
