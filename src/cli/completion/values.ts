import type { Argument, Command, Option } from 'commander';
import { openProject, type Project } from '../../project/project.js';
import { wordsOf } from '../command.js';

export interface Candidate {
  readonly value: string;
  readonly about?: string;
}

/** The values that an argument or option of a command may take: its fixed choices, or names from the project. */
export async function valuesOf(command: Command, slot: Argument | Option, cwd?: string): Promise<Candidate[]> {
  if (slot.argChoices) return slot.argChoices.map((value) => ({ value }));
  const name = slot.name();
  if (name === 'host') return (await import('../../hosts/index.js')).HOST_NAMES.map((value) => ({ value }));
  const list = listerFor(wordsOf(command)[1], name);
  return list ? list(await openProject({ cwd })) : [];
}

function listerFor(group: string | undefined, name: string): ((project: Project) => Promise<Candidate[]>) | undefined {
  if (name === 'loop') return loops;
  if (name === 'issue' || name === 'ids') return issues;
  if (name !== 'id' || group === 'architecture') return undefined;
  return group === 'decisions' ? entries : issues;
}

async function issues(project: Project): Promise<Candidate[]> {
  const { selectIssues } = await import('../../issues/index.js');
  return (await selectIssues(project, { status: ['all'] })).map(({ id, title }) => ({ value: id, about: title }));
}

async function entries(project: Project): Promise<Candidate[]> {
  const { listEntries } = await import('../../recall/index.js');
  return (await listEntries(project)).map(({ id, title, rule }) => ({ value: id, about: title ?? rule }));
}

async function loops(project: Project): Promise<Candidate[]> {
  const { selectLoops } = await import('../../loops/index.js');
  return selectLoops(project).map(({ name }) => ({ value: name }));
}
