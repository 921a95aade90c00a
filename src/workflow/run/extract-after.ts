import { errorMessage } from '../../base/errors.js';
import type { Host } from '../../hosts/index.js';
import { readIssue } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import type { Progress } from '../scheduler/outcome.js';

interface Background {
  /** The ids of the rules added so far. */
  readonly added: readonly string[];
  /** Starts on each issue that this process has landed. A resumed run also reports those of its earlier parts. */
  hear(progress: Progress): void;
  start(id: string): void;
  /** Waits for what was started. It never rejects. */
  finish(): Promise<void>;
}

/** Extracts rules beside the run, on its host and under its caps. It never fails the run. */
export function extractionAfterLanding(project: Project, host: Host, signal: AbortSignal): Background {
  const added: string[] = [];
  const landing = new Set<string>();
  let queue = Promise.resolve();

  const extract = async (id: string): Promise<string | null> => {
    // Work that was handed over as a branch or a pull request may yet be turned down.
    if ((await readIssue(project, id)).status !== 'done') return null;
    const { extractFromCompleted } = await import('../../capture/index.js');
    // The answers to its own questions name the issue already.
    const report = await extractFromCompleted(project, { issue: id, force: true, host, signal });
    added.push(...report.added.map((entry) => entry.id));
    return report.stopped;
  };
  const start = (id: string): void => {
    if (!project.config.decisions.extract_on_completion) return;
    queue = queue.then(async () => {
      const cause = await extract(id).catch(errorMessage);
      if (cause === null) return;
      project.warn({
        message: `no rules were extracted from ${id}: ${cause}`,
        remedy: `Run \`tiebreak decisions extract-from-completed --force --issue ${id}\`.`,
      });
    });
  };
  return {
    added,
    start,
    hear(progress) {
      if (progress.type === 'step' && progress.step === 'land') landing.add(progress.id);
      if (progress.type !== 'result' || progress.outcome.result !== 'done') return;
      if (landing.delete(progress.outcome.id)) start(progress.outcome.id);
    },
    finish: () => queue,
  };
}
