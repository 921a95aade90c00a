import type { Entry } from '../../decisions/index.js';
import { isDelta, readArchitecture } from '../../decisions/index.js';
import type { ModelHost } from '../../hosts/index.js';
import type { Question } from '../../issues/index.js';
import type { Project } from '../../project/project.js';
import { askForArchitecture } from './ask-model.js';
import { standingCatalog } from './catalog.js';
import { type Change, type ExtractedDelta, toOperations } from './to-records.js';

const STEP = 'decide';
const REPLACES =
  /^(?:replace (?:the )?(.+?) (?:with|by)|(?:switch|migrate|move) from (?:the )?(.+?) to) (?:the |an? )?([^,;:(]+?)\.?$/i;
const REMOVES = /^(?:remove|drop|retire|stop using) (?:the )?(.+?)\.?$/i;

interface Setting {
  readonly issueId: string;
  /** The log, without earlier answers to this question. */
  readonly entries: readonly Entry[];
  readonly host?: ModelHost;
  readonly signal?: AbortSignal;
}

/** What each option of a question would change, by label. A model is asked only where there is an architecture. */
export async function questionDeltas(
  project: Project,
  question: Question,
  setting: Setting,
): Promise<Map<string, ExtractedDelta>> {
  const { host, issueId, signal } = setting;
  const stated = question.options.map(({ label, title }) => ({ label, changes: readChanges(title) }));
  const deltas = new Map<string, ExtractedDelta>();
  if (!host && stated.every(({ changes }) => changes.length === 0)) return deltas;
  const catalog = standingCatalog(await readArchitecture(project), setting.entries);
  for (const { label, changes } of stated) {
    const { operations, faults } = toOperations(changes, catalog);
    if (operations.length > 0 && faults.length === 0) deltas.set(label, { operations, origin: STEP });
  }
  if (!host || catalog.things.length === 0) return deltas;

  const passages = question.options.map(({ label, text }) => ({
    text,
    headings: [question.text, label],
    line: 1,
    fenced: false,
  }));
  const options = question.options.map(({ label, title }) => ({ key: label, title }));
  const result = await askForArchitecture(
    host,
    { passages, options, catalog, optionsOnly: true },
    { step: STEP, issueId, signal },
  );
  if (result.ok) {
    const [fault] = result.value.faults;
    if (fault) project.warn({ message: `${issueId}: part of the model's deltas is not used: ${fault}` });
    return new Map([...deltas, ...result.value.deltas]);
  }
  // The scores are paid for, and a choice does not rest on its deltas.
  project.warn({ message: `${issueId}: the options' deltas were read without the model: ${result.failure.message}` });
  return deltas;
}

/** A title that replaces or removes something. It has an effect only if that is an entity on record. */
function readChanges(title: string): Change[] {
  const plain = title.replace(/[`*]/g, '').trim();
  const [, replaced, left, target] = REPLACES.exec(plain) ?? [];
  if (target) return [{ op: 'replace', name: replaced ?? left ?? '', target }];
  const [, name] = REMOVES.exec(plain) ?? [];
  return name ? [{ op: 'remove', name }] : [];
}

/** Options whose deltas leave out what has come about since they were scored, so that an answer adds no conflict. */
export async function withCurrentDeltas<T extends { readonly delta?: Record<string, unknown> }>(
  project: Project,
  options: T[],
  entries: readonly Entry[],
): Promise<T[]> {
  const { things, edges } = standingCatalog(await readArchitecture(project), entries);
  const present = new Set([...things, ...edges].map(({ id }) => id));
  return options.map((option) => {
    const { delta } = option;
    if (!isDelta(delta)) return option;
    const operations = delta.operations.filter(
      ({ op, id, entity, relationship }) =>
        present.has((entity ?? relationship)?.id ?? id ?? '') !== op.startsWith('add_'),
    );
    return { ...option, delta: { ...delta, operations } };
  });
}
