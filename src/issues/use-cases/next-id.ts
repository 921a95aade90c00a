import type { Project } from '../../project/project.js';
import { highestNumber, paddedNumber } from '../numbering.js';

/** The next free numbers. It reserves none: only `create` is safe against a race. */
export async function nextIds(project: Project, { count = 1 }: { readonly count?: number }): Promise<string[]> {
  const highest = highestNumber(project);
  return Array.from({ length: count }, (_, index) => paddedNumber(highest + index + 1));
}
