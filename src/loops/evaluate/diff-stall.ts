import { TiebreakError } from '../../base/errors.js';
import { isRecord } from '../../base/records.js';
import { inLoopFolder } from '../../project/project.js';
import { interpolate } from '../template/interpolate.js';
import { type Evaluation, type EvaluationInput, type Spec, Unjudgeable, yesOrNo } from './evaluation.js';
import { treeFingerprint } from './tree-fingerprint.js';

// What a run writes about itself is no progress.
const OWN_FOLDERS = ['runs', 'tmp', '.running', '.history'];

export async function diffStall(spec: Spec<'diff_stall'>, input: EvaluationInput): Promise<Evaluation> {
  const { project, scope, memory, signal } = input;
  const { max_stall = 1 } = spec;
  if (!project.git) throw new Unjudgeable('diff_stall needs a git repository');
  const paths = (spec.scope ?? []).map((path) => interpolate(path, scope) || '.');
  const own = OWN_FOLDERS.map((name) => inLoopFolder(project, name)).filter((path) => !path.startsWith('../'));
  const pathspecs = paths.length > 0 ? paths : ['.', ...own.map((path) => `:(exclude)${path}`)];
  const fingerprint = await treeFingerprint(project.root, pathspecs, signal).catch((error: unknown) => {
    throw error instanceof TiebreakError ? new Unjudgeable(error.message) : error;
  });
  const stall_count = isRecord(memory) && memory.fingerprint === fingerprint ? Number(memory.stall_count) + 1 : 0;
  return {
    verdict: yesOrNo(stall_count === 0 || stall_count < max_stall),
    details: { diff_changed: stall_count === 0, stall_count, max_stall },
    memory: { fingerprint, stall_count },
  };
}
