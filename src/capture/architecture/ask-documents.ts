import { LIMITS } from '../../base/limits.js';
import type { Records } from '../../decisions/index.js';
import { type Passage, splitPassages } from '../../formats/passages.js';
import { hostLabel, type ModelHost } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';
import { askForArchitecture } from './ask-model.js';
import { buildCatalog, type Catalog, newThing } from './catalog.js';
import type { Documents } from './documents.js';
import type { Survey } from './survey.js';
import type { Placed } from './to-records.js';
import { type ExtractedDelta, MINED } from './to-records.js';

export interface ModelRun {
  readonly origin: string;
  readonly findings: Placed[];
  /** The documents that it has read. */
  readonly paths: Set<string>;
  /** By entry id, then by label. */
  readonly deltas: Map<string, Map<string, ExtractedDelta>>;
  isComplete: boolean;
  failure?: string;
  /** Call it once the readings are stored, so that these documents are not paid for again. */
  remember(): void;
}

interface Setting {
  readonly documents: Documents;
  readonly survey: Survey;
  readonly stored: Records;
  readonly catalog: Catalog;
  readonly signal?: AbortSignal;
}

const ABOUT_ARCHITECTURE = /architecture|design|overview/i;

/** Shows a model the documents that are likely to be about the architecture, and that it has not seen as they are. */
export async function askDocuments(project: Project, host: ModelHost, setting: Setting): Promise<ModelRun> {
  const { documents, survey, stored, signal } = setting;
  const origin = `${MINED}:${hostLabel(host, MINED)}`;
  const seen = new Map(project.cache.read<[string, string][]>('architecture-asked', ''));
  const citing = new Set(
    [...stored.entities, ...stored.claims].flatMap((one) => (one.origin === origin && one.evidence) || []),
  );
  const cited = new Set(stored.evidence.filter(({ id }) => citing.has(id)).map(({ path }) => path));
  const telling = new Set(survey.choices.map(({ path }) => path));
  const due = [...documents.stamps].filter(([path, stamp]) => {
    const isSeen = seen.has(path) ? seen.get(path) === `${origin} ${stamp}` : cited.has(path);
    return !isSeen && survey.speaks(path) && (telling.has(path) || ABOUT_ARCHITECTURE.test(path));
  });
  const run: ModelRun = {
    ...{ origin, findings: [], paths: new Set(), deltas: new Map() },
    isComplete: due.length <= LIMITS.architectureDocuments,
    remember: () => project.cache.write('architecture-asked', '', [...seen]),
  };

  let { catalog } = setting;
  for (const [path, stamp] of due.slice(0, LIMITS.architectureDocuments)) {
    const passages = firstPassages(documents.textOf(path) ?? '');
    const options = survey.choices
      .filter((choice) => choice.path === path)
      .flatMap(({ entry, options, selected }) =>
        options.map(({ label, title }) => ({ id: entry.id, label, title, selected })),
      );
    const listed = options.map(({ label, title, selected }, at) => ({
      key: `o${at + 1}`,
      title,
      in_force: label === selected,
    }));
    if (passages.length > 0) {
      const result = await askForArchitecture(
        host,
        { passages, options: listed, catalog },
        { step: MINED, issueId: MINED, signal },
      );
      if (!result.ok) return { ...run, isComplete: false, failure: `${path}: ${result.failure.message}` };
      const { findings, deltas, faults } = result.value;
      if (faults.length > 0)
        project.warn({ path, message: `part of the model's reading is not used: ${faults.slice(0, 3).join('; ')}` });
      run.findings.push(...findings.map((finding) => ({ ...finding, path })));
      for (const [at, { id, label }] of options.entries()) {
        const [own, delta] = [run.deltas.get(id) ?? new Map(), deltas.get(`o${at + 1}`)];
        run.deltas.set(id, delta ? own.set(label, delta) : own);
      }
      // The next document then calls these things by the same names.
      const { things, edges, find } = catalog;
      const fresh = findings.flatMap(({ names }) => names).filter(({ name }) => !find(name));
      const grown = buildCatalog([...things, ...fresh.map(({ name, kind }) => newThing(name, kind))], edges);
      catalog = { ...grown, find: (name) => find(name) ?? grown.find(name) };
    }
    run.paths.add(path);
    seen.set(path, `${origin} ${stamp}`);
  }
  return run;
}

function firstPassages(text: string): Passage[] {
  let characters = 0;
  return listSpokenPassages(text).filter((passage) => {
    characters += passage.text.length;
    return characters <= LIMITS.architectureCharacters;
  });
}

/** The passages in which the author speaks: no code, table, quotation or comment. */
function listSpokenPassages(text: string): Passage[] {
  const comments = [...text.matchAll(/<!--[\s\S]*?(?:-->|$)/g)].map(([comment]) => comment);
  const lines = text.split('\n');
  const isCode = ({ fenced, line }: Passage): boolean =>
    fenced || /^(?: {4}|\t)(?!\s*(?:[-*+]|\d+\.) )/.test(lines[line - 1] ?? '');
  const isHidden = (passage: Passage): boolean =>
    /<!--|-->/.test(passage.text) || comments.some((comment) => comment.includes(passage.text));
  return splitPassages(text, 1).filter(
    (passage) => !isCode(passage) && !/^[|><]/.test(passage.text) && !isHidden(passage),
  );
}
