import { resolve } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';
import type { Health } from '../health/health.js';
import type { QuestionInput } from './input.js';
import type { PathAnswer } from './path.js';
import type { Answer } from './question.js';

export interface WhyInput extends Partial<QuestionInput> {
  /** The folder that relative paths are tried from, before the project root. */
  readonly from?: string;
}

export type WhyResult = Answer | ({ readonly kind: 'path' } & PathAnswer) | ({ readonly kind: 'health' } & Health);

/** Answers a question, says what governs a path, or, given neither, reports on the log's health. */
export async function why(
  project: Project,
  { query = '', targets = [], repos = [], limit, from = project.root }: WhyInput,
): Promise<WhyResult> {
  const located = (path: string): string => existing(path, [from, project.root]) ?? resolve(from, slashed(path));
  const text = query.trim();
  const isAnchored = targets.length > 0 || repos.length > 0;
  if (text !== '' && (isAnchored || !isPath(text, [from, project.root]))) {
    const { whyQuestion } = await import('./question.js');
    return whyQuestion(project, {
      query,
      targets: targets.map(located),
      repos: repos.map((repo) => resolve(from, repo)),
      limit,
    });
  }
  if (repos.length > 0 || targets.length > 1) {
    const remedy = 'Add a question, or ask about one path: tiebreak why PATH.';
    throw new UsageError('other repositories, and several targets, go with a question', { remedy });
  }
  const path = text || targets[0];
  if (path === undefined)
    return { kind: 'health', ...(await (await import('../health/health.js')).decisionHealth(project)) };
  return { kind: 'path', ...(await (await import('./path.js')).whyPath(project, { path: located(path) })) };
}

/** A file that is gone, or is yet to be written, is still a path if it is spelt like one. */
function isPath(text: string, folders: readonly string[]): boolean {
  return (
    existing(text, folders) !== undefined || (!/[\s?]/.test(text) && /[/\\]|\.[a-z][a-z\d]{0,4}(:\d+)*$/i.test(text))
  );
}

function existing(path: string, folders: readonly string[]): string | undefined {
  return folders.map((folder) => resolve(folder, slashed(path))).find((each) => fs.existsSync(each));
}

/** As editors and other systems write a place: `src\cart.js:12`. */
function slashed(path: string): string {
  return path.replaceAll('\\', '/').replace(/(:\d+){1,2}$/, '');
}
