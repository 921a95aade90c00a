import { knownEntities, mootTest, readArchitecture, readLog, standing } from '../decisions/index.js';
import type { Project } from '../project/project.js';
import { describer, type ListedClaim } from './review/describe.js';
import { suggestedLinks } from './review/suggestions.js';

export type { ListedClaim };

/** The claims, aliases and same-entity links that nobody has judged, the surest first. */
export async function listClaimsToReview(project: Project): Promise<ListedClaim[]> {
  return (await listClaims(project)).filter(({ state }) => state === 'inferred');
}

/** The last word on every statement, rejections included. */
export async function listClaims(project: Project): Promise<ListedClaim[]> {
  const records = await readArchitecture(project);
  const statements = [...standing(records.claims), ...standing(records.aliases), ...suggestedLinks(records)];
  if (statements.length === 0) return [];
  const describe = describer(records, knownEntities(records, (await readLog(project)).entries));
  const isMoot = mootTest(records);
  return statements
    .filter((record) => !isMoot(record))
    .map(describe)
    .sort((a, b) => (b.confidence ?? 0) - (a.confidence ?? 0) || (a.text < b.text ? -1 : 1));
}
