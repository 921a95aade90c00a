// What a piece of work changes, read from git alone.
import type { Project } from '../project/project.js';
import type { Diffstat } from './attempt.js';
import { checkoutGit } from './work-git.js';

interface Range {
  readonly base: string;
  readonly commit: string;
}

// Plumbing, so that no setting of the user's changes the result.
const DIFF = ['diff-tree', '-r', '--find-renames'];

export async function countChanges(project: Project, { base, commit }: Range): Promise<Diffstat> {
  const rows = (await checkoutGit(project).run([...DIFF, '--numstat', base, commit])).split('\n').filter(Boolean);
  // A binary file has a dash in both columns.
  const sum = (column: number): number =>
    rows.reduce((total, row) => total + (Number(row.split('\t')[column]) || 0), 0);
  return { files: rows.length, added: sum(0), removed: sum(1) };
}
