import { syncRules } from '../../decisions/index.js';
import { type Project, relativePath } from '../../project/project.js';
import { findHook } from '../git-hook/find-hook.js';
import { HOOK_COMMANDS } from '../git-hook/hook-script.js';
import { rulesAreWired, unreadRules } from '../init/plan-rules.js';
import { canLaunch } from '../launcher.js';
import { asWarning, type Examination } from './check.js';

export async function examineHook(project: Project): Promise<Examination> {
  if (!project.git) return { summary: 'no repository', findings: [] };
  const hook = await findHook(project, project.git);
  const path = hook.isOwn ? relativePath(project, hook.path) : hook.path;
  if (!hook.isSetUp) {
    const remedy = hook.isOwn ? 'Run `tiebreak init`.' : `Have it run ${HOOK_COMMANDS}.`;
    const message = 'no pre-commit hook verifies and audits what is staged';
    return { summary: 'not installed', findings: [asWarning({ path, message, remedy })] };
  }
  const findings = hook.caveat ? [asWarning(hook.caveat)] : [];
  if (hook.script?.includes('run_tiebreak') && !(await canLaunch(project))) {
    const message = 'it cannot find Tiebreak, so it refuses every commit';
    findings.push(asWarning({ path, message, remedy: 'Run `tiebreak init`.' }));
  }
  return { summary: `in ${path}`, findings };
}

export async function examineRules(project: Project): Promise<Examination> {
  const { rules, files, changed } = await syncRules(project, { check: true });
  const message = 'its rules are not those of the log';
  const remedy = 'Run `tiebreak decisions sync`.';
  const stale = files.filter((file) => file.changed).map(({ path }) => ({ path, message, remedy }));
  const reach =
    rules.length === 0 || rulesAreWired(project) ? '' : '; `tiebreak init --wire-rules` shows them to agents';
  return {
    summary: `${rules.length} required, ${changed ? 'out of sync' : 'in sync'}${reach}`,
    findings: [...stale, ...unreadRules(project)].map(asWarning),
  };
}
