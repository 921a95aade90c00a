import { join } from 'node:path';
import { timestamp } from '../../base/clock.js';
import { shortHash } from '../../base/hash.js';
import { type RunStore, streamJournal, withDurableRun } from '../../engine/index.js';
import { fileError } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { pathToChange } from '../../project/links.js';
import type { Project } from '../../project/project.js';
import { inLoopFolder } from '../../project/project.js';
import type { Loop } from '../loop.js';
import type { Services } from '../steps.js';
import { interpolate } from '../template/interpolate.js';
import { alreadyRunning, claimScope } from './claim-scope.js';
import { conduct, type Watch } from './conduct.js';
import { type Fold, foldJournal } from './fold.js';
import { requireModel, subLoopLoader } from './preflight.js';
import type { Start } from './progress.js';
import { runToResume } from './resume.js';
import type { LoopRequest, LoopResult } from './run-types.js';
import { givenContext, loopHash, startingContext, typedContext } from './start.js';
import { fileName, loopRunName, loopStore } from './stores.js';

/**
 * Runs a loop, or goes on with its latest run. However the run ends, that is the result. It throws only for what is
 * refused before the first step: a missing input or model, a lock that is held, or nothing to resume.
 */
export async function runLoop(
  project: Project,
  loop: Loop,
  request: LoopRequest,
  services: Services,
  watch: Watch = {},
): Promise<LoopResult> {
  const { resume = false, queue = false, delay, options = {} } = request;
  const subLoops = subLoopLoader(project, services);
  requireModel(loop, services, subLoops);
  const changes = resume && request.context ? typedContext(loop, request.context) : undefined;
  const claim = async (context: unknown) => {
    const scope = loop.scope.map((path) => interpolate(path, { context, env: project.env, loop: { name: loop.name } }));
    return claimScope(project, { loop: loop.name, scope, queue, signal: watch.signal });
  };
  const store = loopStore(project, loop.name);
  const saved = () => foldJournal(store.journal(store.latest())).frames[0]?.progress;
  const hasReferences = loop.scope.some((path) => path.includes('${'));
  const planned = resume
    ? hasReferences
      ? saved()
      : undefined
    : startOf(project, loop, request, newInstance(project, loop.name));
  const isLocked = (!request.noLock || loop.singleton) && (planned !== undefined || !hasReferences);
  const lock = isLocked ? await claim({ ...planned?.context, ...changes }) : undefined;
  try {
    // Named only now, as the wait for the lock may have been long.
    const fresh = newInstance(project, loop.name);
    const asked = shortHash(JSON.stringify([givenContext(loop, request), request.maxSteps, request.maxIterations]));
    let past: Fold | undefined;
    const plan = {
      name: loopRunName(loop.name),
      definition: loopHash(loop),
      request: { loop: loop.name, path: loop.path, instance: fresh, asked, delay, options },
      busy: (pid: number | undefined) => alreadyRunning(loop.name, pid),
      resumes() {
        past = runToResume(project, store, { loop, resume, asked, subLoops });
        if (!past) dropUnusedFolder(project, store, fresh);
        makeRunFolder(project, past?.heading?.instance ?? fresh);
        return past !== undefined;
      },
    };
    return await withDurableRun(project, plan, (live) => {
      const instance = past?.heading?.instance ?? fresh;
      const start = past?.frames[0]?.progress ?? startOf(project, loop, request, instance);
      const run = { project, loop, services, subLoops, instance, start, past, changes };
      return conduct({ ...run, runDir: runDir(project, instance), delay: delay ?? past?.heading?.delay }, live, watch);
    });
  } finally {
    lock?.release();
  }
}

/** Refuses what `runLoop` would before it takes a lock, and gives the context that it would start with. */
export function planLoop(project: Project, loop: Loop, request: LoopRequest, services: Services): Start['context'] {
  requireModel(loop, services, subLoopLoader(project, services));
  return startOf(project, loop, request, newInstance(project, loop.name)).context;
}

function startOf(project: Project, loop: Loop, request: LoopRequest, instance: string): Start {
  const maxSteps = request.maxSteps ?? loop.max_steps;
  const sources = { runDir: runDir(project, instance), maxSteps, given: givenContext(loop, request) };
  return {
    name: loop.name,
    definition: loopHash(loop),
    state: loop.initial,
    context: startingContext(project, loop, sources),
    inherited: {},
    started_at: timestamp(project.clock),
    max_steps: maxSteps,
    max_iterations: request.maxIterations ?? loop.max_iterations,
    timeout_ms: loop.timeout ? loop.timeout * 1000 : undefined,
  };
}

// `${context.run_dir}`: one folder for each run, named after its instance id.
function runDir(project: Project, instance: string): string {
  return inLoopFolder(project, `runs/${instance}/`);
}

function newInstance(project: Project, loop: string): string {
  const stem = `${fileName(loop)}-${timestamp(project.clock).replace(/[-:Z]/g, '')}`;
  const isTaken = (instance: string): boolean => fs.existsSync(join(project.root, runDir(project, instance)));
  let instance = stem;
  for (let count = 2; isTaken(instance); count++) instance = `${stem}-${count}`;
  return instance;
}

function makeRunFolder(project: Project, instance: string): void {
  const folder = runDir(project, instance);
  try {
    fs.mkdirSync(pathToChange(project, folder), { recursive: true });
    const ignoreFile = join(project.root, folder, '..', '.gitignore');
    if (!fs.existsSync(ignoreFile)) fs.writeFileSync(ignoreFile, '*\n');
  } catch (error) {
    throw fileError(error, 'write', folder);
  }
}

/** Removes the folder of the run that `fresh` replaces, if that wrote nothing. What a run wrote may be its result. */
function dropUnusedFolder(project: Project, store: RunStore, fresh: string): void {
  try {
    const [first] = streamJournal(store.journal(store.latest()));
    const last = first?.type === 'start' ? first.request.instance : undefined;
    // Within one second, only the folders keep ids apart.
    if (typeof last !== 'string' || stemOf(last) === stemOf(fresh)) return;
    fs.rmdirSync(join(project.root, runDir(project, last)));
  } catch {
    // It holds files or is gone, or the journal is damaged. None of that concerns the new run.
  }
}

function stemOf(instance: string): string {
  return instance.replace(/-\d+$/, '');
}
