import { join } from 'node:path';
import { coupledPaths } from '../../decisions/index.js';
import type { Issue } from '../../issues/index.js';
import { BACKGROUND, FILES_TO_CREATE, FILES_TO_MODIFY, pathsIn, plannedFiles, readPlan } from '../../issues/index.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';
import type { Changes } from './changes.js';

const FIRST_OF_ITEM = /^\s*(?:[-*+]|\d+[.)]|\|) +(?:\[[ xX]\] +)?\**(?:`([^`]{1,200})`|([^\s`*:,]{1,200}))/;

/** An issue's plan as a change. Only its author's words count: what `wire` writes closes no gap. */
export async function plannedChanges(project: Project, issue: Issue): Promise<Changes> {
  const plan = readPlan(issue);
  // Research passes over names that do not read like a file's, such as `VERSION`, `docs/` or `docs/*.md`.
  const listed = [FILES_TO_MODIFY, FILES_TO_CREATE].flatMap((heading) => plan.under(heading).flatMap(readItemSubject));
  const existing = listed.filter((name) => !/\.\.|^\/|^[.-]*$/.test(name) && fs.existsSync(join(project.root, name)));
  const paths = [...new Set([...(await plannedFiles(project, issue)).map(({ path }) => path), ...existing])];

  const foreground = new Set(plan.outside(BACKGROUND));
  const mapped = plan.under(/^integration map$/i).filter((line) => foreground.has(line));
  const steps = plan.under(/^implementation (steps|plan)$/i);
  const named = [...paths, ...listed, ...mapped.flatMap(readItemSubject), ...steps.flatMap(pathsIn)];
  return { files: paths.map((path) => ({ path })), touches: (target) => coupledPaths(target, named).length > 0 };
}

/** What a list item or table row is about. */
function readItemSubject(line: string): string[] {
  const [, code, word] = FIRST_OF_ITEM.exec(line) ?? [];
  const name = (code ?? word)?.replace(/^\.\/|[:#].*/g, '');
  return name ? [name] : [];
}
