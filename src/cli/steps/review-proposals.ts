import { isCancel, selectKey } from '@clack/prompts';
import { TiebreakError } from '../../base/errors.js';
import { confirmEntry } from '../../decisions/index.js';
import type { Proposal } from '../../inbox/index.js';
import { runningStep } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { showEntry } from '../../recall/index.js';
import { dismissEntry } from '../../workflow/index.js';
import { EXIT } from '../command.js';
import { noteEffects } from '../decisions/change-command.js';
import { print, warn } from '../output.js';
import { formatProposal } from './proposal-view.js';

// Skipping comes first, so that a stray Enter decides nothing.
const KEYS = [
  { value: 's', label: 'Skip' },
  { value: 'c', label: 'Confirm' },
  { value: 'd', label: 'Dismiss' },
  { value: 'q', label: 'Quit' },
];

/** Shows proposals one by one, and takes one key for each. Every answer is written at once. */
export async function reviewProposals(project: Project, proposals: readonly Proposal[]): Promise<void> {
  if (runningStep(project) !== undefined) return;
  for (const [index, proposal] of proposals.entries()) {
    try {
      // An earlier answer, or another terminal, may have settled it.
      const { id, status, evidence = [] } = await showEntry(project, proposal);
      if (status !== 'proposed') continue;
      print(`\n${formatProposal({ ...proposal, evidence })}`);
      const key = await selectKey({ message: `Proposal ${index + 1} of ${proposals.length}`, options: KEYS });
      if (isCancel(key) || key === 'q') return;
      if (key === 'c') noteEffects(await confirmEntry(project, { id }));
      if (key === 'd') noteEffects(await dismissEntry(project, { id }));
    } catch (error) {
      if (!(error instanceof TiebreakError)) throw error;
      warn(error.diagnostic);
      process.exitCode = EXIT.failed;
    }
  }
}
