import { shellWord } from '../../formats/shell.js';
import type { Project } from '../../project/project.js';
import { launcherLines, projectFolder } from '../launcher.js';

export const HOOK_COMMANDS = '`tiebreak verify --staged && tiebreak audit --staged`';

const OPENING = '# tiebreak: checks what is staged against the decisions log';
const SHELL = /^#!\s*\S*\/(?:env\s+(?:-S\s+)?)?(?:ba|da|k|z|a)?sh(?:\s|$)/;
// Husky 8 runs the whole hook again from this line, so anything above it would run twice.
const PREAMBLE = /^(?:#!.*(?:\n|$))?(?:\s*\. .*\/_\/husky\.sh.*(?:\n|$))?/;

/** Whether a hook runs both checks for this project, through our lines or a person's own. */
export function runsChecks(project: Project, script: Buffer): boolean {
  const text = script.toString().replaceAll('\r\n', '\n');
  if (text.includes(OPENING) && !text.includes(`${opening(project)}\n`)) return false;
  const code = text.split('\n').filter((line) => !line.trimStart().startsWith('#'));
  return ['verify --staged', 'audit --staged'].every((check) =>
    code.some((line) => line.includes('tiebreak') && line.includes(check)),
  );
}

/** False for another language, and for a script that starts as shell only to hand itself to another interpreter. */
export function isShellScript(script: Buffer): boolean {
  const text = script.toString();
  const handsItselfOn = text.split('\n').some((line) => /\bexec\b/.test(line) && /\s"?\$\{?0\}?"?(?:\s|$)/.test(line));
  return !script.includes(0) && !handsItselfOn && (!text.startsWith('#!') || SHELL.test(text));
}

/** Our lines go first: no `exit` or `exec` can skip them there, and the script's own last status stays the hook's. */
export function withChecks(project: Project, script: Buffer): Buffer {
  const preamble = PREAMBLE.exec(script.toString('latin1'))?.[0] ?? '';
  const rest = script.subarray(preamble.length);
  const gap = preamble === '' || preamble.endsWith('\n') ? '' : '\n';
  const lines = `${gap}${checkLines(project).join('\n')}\n${rest.length > 0 ? '\n' : ''}`;
  return Buffer.concat([script.subarray(0, preamble.length), Buffer.from(lines), rest]);
}

/** A hook that runs the one of its own name in the folder that has `suffix` added to the name of its own folder. */
export function chainScript(suffix: string, underHusky: boolean): Buffer {
  const lines = [
    '#!/bin/sh',
    '# The hook that was here before Tiebreak',
    `earlier="$(CDPATH='' cd -P "$(dirname "$0")" && pwd)${suffix}/$(basename "$0")"`,
    underHusky ? 'exec sh -e "$earlier" "$@"' : 'if [ -x "$earlier" ]; then exec "$earlier" "$@"; fi',
  ];
  return Buffer.from(`${lines.join('\n')}\n`);
}

function opening(project: Project): string {
  const folder = projectFolder(project);
  return folder === '.' ? OPENING : `${OPENING} in ${JSON.stringify(folder)}`;
}

function checkLines(project: Project): string[] {
  const folder = projectFolder(project);
  const checks = 'run_tiebreak verify --staged && run_tiebreak audit --staged || exit 1';
  // All branches and worktrees share one hook, and some may not have the project's folder.
  const guarded = [
    `if [ -d ${shellWord(`./${folder}`)} ] || git cat-file -e ${shellWord(`HEAD:${folder}`)} 2>/dev/null; then`,
    `  ${checks}`,
    'fi',
  ];
  const launcher = launcherLines(project).map((line) => line.replace(/;$/, ''));
  return [opening(project), ...launcher, ...(folder === '.' ? [checks] : guarded), '# tiebreak: end'];
}
