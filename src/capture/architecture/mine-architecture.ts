import { type Entry, isExport, readSoundArchitecture, writeRecords } from '../../decisions/index.js';
import { isGenerated } from '../../formats/rationale/comments.js';
import type { Project } from '../../project/project.js';
import type { Extractor } from '../mine/report.js';
import { isOwnFile } from '../sources/candidates.js';
import { askDocuments, type ModelRun } from './ask-documents.js';
import { standingCatalog } from './catalog.js';
import { listDocuments } from './documents.js';
import { isMinedRecord, planRecords } from './plan-records.js';
import { type Survey, surveyDocuments } from './survey.js';

const MARKDOWN = /\.(?:md|mdx|markdown)$/i;
const NOT_THIS_SYSTEM =
  /(?:^|[/_.-])templates?(?:[/_.-]|$)|(?:^|\/)(?:change(?:s|log)|history|news|release[_-]notes)\.\w+$/i;

type Options = Pick<Entry, 'options' | 'selected'>;

/** Joins a model's reading of the architecture to mining, and withdraws records whose text is gone. Without `readsAll`, only ADRs are read. */
export function createExtractor(project: Project, files: ReadonlyMap<string, string>, readsAll: boolean): Extractor {
  const stamps = new Map(
    [...files].filter(([path]) => MARKDOWN.test(path) && isOwnFile(path) && !NOT_THIS_SYSTEM.test(path)),
  );
  let model: ModelRun | undefined;

  async function look(entries: readonly Entry[], earlier = entries) {
    const stored = await readSoundArchitecture(project);
    const adrs = new Set(
      entries.flatMap(({ evidence = [] }) => evidence.flatMap((row) => (row.source === 'adr' && row.path) || [])),
    );
    const wanted = readsAll ? stamps : new Map([...stamps].filter(([path]) => adrs.has(path)));
    const documents = listDocuments(project, wanted, (text) => !isGenerated(text) && !isExport(text));
    const survey = surveyDocuments(documents, entries, earlier);
    const textOf = (path: string): string | undefined => (survey.speaks(path) ? documents.textOf(path) : undefined);
    return { stored, documents, survey, found: { model, textOf } };
  }

  return {
    async ask(host, entries, { signal }) {
      const { found, ...seen } = await look(entries);
      const catalog = standingCatalog(planRecords(seen.stored, entries, found).after, entries);
      model = await askDocuments(project, host, { ...seen, catalog, signal });
      return model;
    },
    async plan(entries, earlier) {
      const { stored, survey, found } = await look(entries, earlier);
      const { wanted, withdrawn } = planRecords(stored, earlier, found);
      const options = { remove: withdrawn, mayReplace: isMinedRecord };
      const { added, updated, removed } = await writeRecords(project, wanted, { ...options, dryRun: true });
      const read = [...(model?.deltas.values() ?? [])].flatMap((byLabel) => [...byLabel.values()]);
      const set_aside = read.filter((delta) => delta.extraction_review).length;
      return {
        choices: listMinedOptions(survey, earlier, model?.deltas),
        report: { added: added.length, updated: updated.length, removed: removed.length, set_aside },
        async write() {
          if (added.length + updated.length + removed.length > 0) await writeRecords(project, wanted, options);
          model?.remember();
        },
      };
    },
  };
}

/**
 * The options of each mined decision with their deltas, by entry id. `earlier` is the log as it is. What was chosen
 * is part of the architecture as it stands, so the selected option has no delta.
 */
function listMinedOptions(
  { choices }: Survey,
  earlier: readonly Entry[],
  read?: ModelRun['deltas'],
): Map<string, Options> {
  const before = new Map(earlier.map(({ id, options }) => [id, options]));
  // A passage lists no options, so those of its entry go when the text stops naming them.
  const lapsed = earlier.filter(({ source, options }) => source === 'markdown' && options);
  const result = new Map<string, Options>(lapsed.map(({ id }) => [id, { options: undefined, selected: undefined }]));
  for (const { entry, options, selected } of choices.filter((choice) => choice.options.length > 0)) {
    const fresh = read?.get(entry.id);
    const withDeltas = options.map(({ delta: _old, ...option }) => {
      const kept = before.get(entry.id)?.find(({ label, title }) => label === option.label && title === option.title);
      const delta = fresh ? fresh.get(option.label) : kept?.delta;
      return delta && option.label !== selected ? { ...option, delta } : option;
    });
    result.set(entry.id, { options: withDeltas, selected });
  }
  return result;
}
