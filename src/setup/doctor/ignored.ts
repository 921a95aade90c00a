import { logPaths } from '../../decisions/index.js';
import { listCategories } from '../../issues/index.js';
import { CONFIG_PATH } from '../../project/config.js';
import type { Project } from '../../project/project.js';
import { ignoreRuleFor, isTracked, PRIVATE_PATHS } from '../ignore-rules.js';
import { asWarning, type Examination, type Finding } from './check.js';

/** Personal files should stay out of git, and the config, the issues and the log should be able to get in. */
export async function examineIgnoreRules(project: Project): Promise<Examination> {
  const [category] = listCategories(project);
  const samples = {
    'the config': CONFIG_PATH,
    'new issues': `${category?.folder}/P2-${category?.prefix}-001-title.md`,
    'new decisions': `${logPaths(project).fragments}/entry.json`,
  };
  const findings: Finding[] = [];
  for (const path of PRIVATE_PATHS) findings.push(...(await exposure(project, path)));
  for (const [what, path] of Object.entries(samples)) {
    const rule = await ignoreRuleFor(project, path);
    if (!rule?.ignores) continue;
    const message = `this rule keeps ${what} out of git`;
    findings.push(asWarning({ path: rule.source, line: rule.line, message, remedy: 'Narrow it or remove it.' }));
  }
  return { summary: findings.length === 0 ? 'personal files stay out of git' : 'rules to look at', findings };
}

async function exposure(project: Project, path: string): Promise<Finding[]> {
  if (await isTracked(project, path)) {
    const remedy = `If it is personal, run \`git rm --cached ${path}\` and replace any key in it.`;
    return [asWarning({ path, message: 'git tracks it', remedy })];
  }
  if ((await ignoreRuleFor(project, path))?.ignores) return [];
  return [
    asWarning({ path, message: 'git would not ignore it', remedy: 'Run `tiebreak init`, or add it to .gitignore.' }),
  ];
}
