import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Command } from 'commander';
import { errorMessage, TiebreakError } from '../base/errors.js';
import { listInbox } from '../inbox/index.js';
import type { Project } from '../project/project.js';
import { addExamples, loadProject, report, wholeNumber } from './command.js';
import { note, warn } from './output.js';
import { interruptible } from './run/interrupt.js';

const OPENERS: Partial<Record<NodeJS.Platform, readonly [string, ...string[]]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

export function define(command: Command): void {
  command
    .option(
      '--port <n>',
      'listen on this port of 127.0.0.1 (default: the same one for a project, if it is free)',
      wholeNumber(0, 65_535),
    )
    .option('--no-open', 'print the link, and start no browser');
  command.action(async (options: { port?: number; open: boolean }) => {
    const project = await loadProject(command);
    const { root } = project;
    await fillCaches(project);
    const { startServer } = await import('../web/server/server.js');
    await interruptible(async (signal) => {
      const stopped = once(signal, 'abort');
      const onError = (error: unknown): void => note(`A request failed: ${errorMessage(error)}`);
      const { url, onceUrl, port, token, close } = await startServer({ root, port: options.port, onError });
      report(command, { url, port, token }, () => url);
      note('Whoever has this link can answer in your name. Ctrl-C stops the server.');
      if (options.open && process.stdout.isTTY) openBrowser(onceUrl, () => note('No browser started: open the link.'));
      await stopped;
      await close();
    });
  });
  addExamples(command, 'tiebreak ui', 'tiebreak ui --port 4310 --no-open');
}

/** A large backlog takes a second or two to read for the first time. Better here than in front of an empty page. */
async function fillCaches(project: Project): Promise<void> {
  try {
    await listInbox(project);
  } catch (error) {
    if (!(error instanceof TiebreakError)) throw error;
    warn(error.diagnostic);
  }
}

/** Hands a link to the desktop. The browser outlives this process, so it is not run as a child that we end. */
function openBrowser(url: string, onFailure: () => void): void {
  const [program, ...words] = OPENERS[process.platform] ?? ['xdg-open'];
  spawn(program, [...words, url], { stdio: 'ignore', detached: true })
    .on('error', onFailure)
    .on('exit', (code) => code !== 0 && onFailure())
    .unref();
}
