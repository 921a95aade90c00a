import { timestamp } from '../../base/clock.js';
import { requirePerson, runningStep } from '../../project/person.js';
import type { Project } from '../../project/project.js';
import { addEntry, type Draft } from '../add-entry.js';
import type { Actor, Entry } from '../entry.js';
import { findTarget } from '../find-entry.js';
import { readLog } from '../read-log.js';
import { attachRefs } from '../refs/attach-refs.js';
import { getStatus } from '../status.js';
import { afterAdding, type Effects } from './after-change.js';
import { plainFields } from './fields.js';
import { buildCheck, checkedInput, type NewEntry, requireWholeCheck, type VetRule } from './new-entry.js';

/** Adds a rule, decision, exception or coupling to the log, as one new fragment. */
export async function addToLog(project: Project, raw: NewEntry, vet?: VetRule): Promise<Entry & Effects> {
  const input = checkedInput(raw, project.warn);
  const decidedBy = await author(project, input);
  const given = { ...buildDraft(input), ...(await linksFor(project, input)), decided_by: decidedBy };
  const draft = { ...given, ...(input.type === 'rule' && (await vet?.(given))) };
  requireWholeCheck(draft.check);
  const entry = await attachRefs(project, input.ref, (refs) => addEntry(project, { ...draft, refs }));
  const effects = await afterAdding(project, entry);
  await warnIfIdle(project, entry);
  return { ...entry, ...effects };
}

/** An agent may note a decision that it made, which stays provisional. Binding, lifting and retiring need a person. */
async function author(project: Project, { type, supersedes }: NewEntry): Promise<Actor> {
  if (type === 'decision' && !supersedes && runningStep(project) !== undefined) {
    return { kind: 'host', host: project.env.LL_HOST_CLI || 'agent' };
  }
  return requirePerson(
    project,
    type === 'decision' ? 'supersede an entry' : `add ${type === 'exception' ? 'an' : 'a'} ${type}`,
  );
}

async function linksFor(
  project: Project,
  { supersedes, ruleRef }: NewEntry,
): Promise<Pick<Draft, 'links' | 'rule_ref'>> {
  if (!supersedes && !ruleRef) return {};
  const log = await readLog(project);
  const fullId = (typed: string): string => findTarget(log, typed).entry.id;
  return { links: supersedes && { supersedes: supersedes.map(fullId) }, rule_ref: ruleRef && fullId(ruleRef) };
}

function buildDraft(input: NewEntry): Draft {
  const { id, type, paths } = input;
  return {
    ...plainFields(input),
    id,
    type,
    ...(type === 'rule' ? { check: buildCheck(input) } : { paths: paths && [...paths] }),
  };
}

/** Someone who adds an exception expects their commit to pass, so they are told at once when it will not. */
async function warnIfIdle(project: Project, entry: Entry): Promise<void> {
  if (entry.type !== 'exception') return;
  const { id, issue, paths, expires, rule_ref: ruleRef } = entry;
  const warn = (cause: string, flags: string): void =>
    project.warn({
      message: `${cause}, so it covers nothing`,
      remedy: `Use \`tiebreak decisions amend ${id}\` with ${flags}.`,
    });
  if (!issue && !paths) warn('this exception names no issue and no paths', '--issue or --paths');
  if (expires && expires.slice(0, 10) < timestamp(project.clock).slice(0, 10)) {
    warn(`this exception expired on ${expires}`, '--expires');
  }
  const log = await readLog(project);
  const lifted = log.entries.find((other) => other.id === ruleRef);
  const status = lifted && getStatus(log, lifted);
  if (status && status !== 'active') warn(`this exception is to ${ruleRef}, and ${ruleRef} is ${status}`, '--rule-ref');
}
