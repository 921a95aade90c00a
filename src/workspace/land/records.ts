import { join } from 'node:path';
import { TiebreakError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { type LandingRecord, landingRecordFormat } from '../../formats/generated/landing-record.js';
import { formatJson, parseJson } from '../../formats/json.js';
import { checked } from '../../formats/schema.js';
import { writeAtomically } from '../../platform/atomic-write.js';
import { listNames, readBytes } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';

export type Landing = Readonly<LandingRecord>;

export function readLanding(project: Project, id: string): Landing | undefined {
  const path = pathOf(project, id);
  try {
    const bytes = readBytes(path, { maxBytes: LIMITS.fragmentBytes });
    return bytes && checked(landingRecordFormat, parseJson(bytes.toString(), path), path);
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    const remedy = `${id} may have landed. If \`git log --all --grep "Tiebreak-Issue: ${id}"\` shows it, merge that and mark the issue done. Then delete this file.`;
    throw new TiebreakError(error.diagnostic.message, { ...error.diagnostic, remedy });
  }
}

/** A record that cannot be read is named and passed over. */
export function listLandings(project: Project): Landing[] {
  return listNames(join(project.state.own, 'landings'))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => {
      try {
        return readLanding(project, name.slice(0, -'.json'.length)) ?? [];
      } catch (error) {
        if (!(error instanceof TiebreakError)) throw error;
        project.warn(error.diagnostic);
        return [];
      }
    });
}

export function saveLanding(project: Project, landing: Landing): Landing {
  writeAtomically(pathOf(project, landing.id), `${formatJson(landing)}\n`);
  return landing;
}

export function dropLanding(project: Project, id: string): void {
  fs.rmSync(pathOf(project, id), { force: true });
}

function pathOf(project: Project, id: string): string {
  return join(project.state.own, 'landings', `${id}.json`);
}
