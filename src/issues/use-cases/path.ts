import type { Project } from '../../project/project.js';
import { findIssueFile } from '../issue-files.js';

/** An issue's file, relative to the root. The file is not read, so a damaged one is found too. */
export async function issuePath(project: Project, { id }: { readonly id: string }): Promise<{ path: string }> {
  return { path: findIssueFile(project, id).path };
}
