import type { Check } from '../../decisions/index.js';
import { reachIn, toEntry } from '../../decisions/index.js';
import { readLog, splitMessage } from '../../platform/git/log.js';
import { resolveCommit, shallowEnds } from '../../platform/git/revisions.js';
import type { Project } from '../../project/project.js';
import type { Changes } from '../audit/changes.js';
import { hasStaticCheck, judge } from '../audit/judge.js';
import { readChanges, readWholeTree } from '../audit/read-changes.js';
import { createIdleGlobFinder } from '../audit/scope.js';

interface Hit {
  readonly path: string | null;
  readonly line: number | null;
  readonly detail: string;
}

/** What a check would find, for a person to see whether it means what they mean. */
export interface Preview {
  /** In the working tree. Having been there first, they block nothing. */
  readonly hits: readonly Hit[];
  /** How many of the latest commits were tried. */
  readonly commits: number;
  /** Those that it would have stopped. */
  readonly stopped: readonly { readonly commit: string; readonly subject: string; readonly hits: readonly Hit[] }[];
  /** Why it checks less than it says, such as a glob that matches no file. */
  readonly idle: string | null;
}

const RECENT_COMMITS = 20;

/** Undefined outside git, and for a command, which is not run before a commit vouches for it. */
export async function previewCheck(
  project: Project,
  { command: _command, ...check }: Check,
): Promise<Preview | undefined> {
  const rule = toEntry({ id: 'preview', type: 'rule', enforcement: 'required', check });
  if (!project.git || !hasStaticCheck(rule)) return undefined;
  const findHits = async (changes: Changes): Promise<Hit[]> => {
    const given = { changes, exceptions: [], reach: reachIn(project), issue: undefined, now: project.clock.now() };
    const problems = (await judge([rule], given)).flatMap((verdict) => verdict.problems);
    return problems
      .filter(({ isDoubt }) => !isDoubt)
      .map(({ path = null, line = null, detail }) => ({ path, line, detail }));
  };
  const whole = await readWholeTree(project);
  const hits = await findHits(whole);
  const hasCommits = (await resolveCommit(project.git.top, 'HEAD')) !== undefined;
  const logged = hasCommits
    ? await readLog(project.root, ['--no-merges', `-${RECENT_COMMITS}`, 'HEAD', '--', '.'])
    : [];
  // Where a shallow clone ends, every file seems to be added.
  const cutOff = shallowEnds(project.git);
  const recent = logged.filter(({ id }) => !cutOff.includes(id));
  const stopped = [];
  for (const { id, parents, message } of recent) {
    const found = await findHits(await readChanges(project, parents[0], { commit: id }));
    if (found.length > 0) stopped.push({ commit: id, subject: splitMessage(message).subject, hits: found });
  }
  const idle = createIdleGlobFinder(whole.files.map(({ path }) => path))(rule) ?? null;
  return { hits, commits: recent.length, stopped, idle };
}
