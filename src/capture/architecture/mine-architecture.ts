import type { Entry } from '../../decisions/index.js';
import { isExport, readSoundArchitecture, writeRecords } from '../../decisions/index.js';
import { isGenerated } from '../../formats/rationale/comments.js';
import type { Project } from '../../project/project.js';
import type { Extractor } from '../mine/extractor.js';
import { isOwnFile } from '../sources/own-text.js';
import { askDocuments, type ModelRun } from './ask-documents.js';
import { documentsOf, scanDocuments } from './documents.js';
import { minedOptions } from './mined-deltas.js';
import { isMinedRecord, planRecords } from './plan-records.js';
import { standingCatalog } from './standing.js';
import { surveyOf } from './survey.js';

const MARKDOWN = /\.(?:md|mdx|markdown)$/i;
const NOT_THIS_SYSTEM =
  /(?:^|[/_.-])templates?(?:[/_.-]|$)|(?:^|\/)(?:change(?:s|log)|history|news|release[_-]notes)\.\w+$/i;

/** Joins architecture extraction to mining. Without `readsAll`, only ADRs are read. */
export function extractorOf(project: Project, files: ReadonlyMap<string, string>, readsAll: boolean): Extractor {
  const stamps = new Map(
    [...files].filter(([path]) => MARKDOWN.test(path) && isOwnFile(path) && !NOT_THIS_SYSTEM.test(path)),
  );
  let model: ModelRun | undefined;

  async function look(entries: readonly Entry[]) {
    const stored = await readSoundArchitecture(project);
    const adrs = new Set(
      entries.flatMap(({ evidence = [] }) => evidence.flatMap((row) => (row.source === 'adr' && row.path) || [])),
    );
    const wanted = readsAll ? stamps : new Map([...stamps].filter(([path]) => adrs.has(path)));
    const documents = documentsOf(project, wanted, (text) => !isGenerated(text) && !isExport(text));
    const survey = surveyOf(documents, scanDocuments(project, documents), entries);
    const textOf = (path: string): string | undefined => (survey.speaks(path) ? documents.textOf(path) : undefined);
    return { stored, documents, survey, found: { builtin: survey.findings, model, textOf } };
  }

  return {
    async ask(host, entries, { signal }) {
      const { found, ...seen } = await look(entries);
      const catalog = standingCatalog(planRecords(seen.stored, entries, found).after, entries);
      model = await askDocuments(project, host, { ...seen, catalog, signal });
      return model;
    },
    async plan(entries, earlier) {
      const { stored, survey, found } = await look(entries);
      const { wanted, withdrawn, after } = planRecords(stored, earlier, found);
      const options = { remove: withdrawn, mayReplace: isMinedRecord };
      const { added, updated, removed } = await writeRecords(project, wanted, { ...options, dryRun: true });
      const read = [...(model?.deltas.values() ?? [])].flatMap((byLabel) => [...byLabel.values()]);
      const set_aside = read.filter((delta) => delta.extraction_review).length;
      return {
        choices: minedOptions(survey, standingCatalog(after, entries), earlier, model?.deltas),
        report: { added: added.length, updated: updated.length, removed: removed.length, set_aside },
        async write() {
          if (added.length + updated.length + removed.length > 0) await writeRecords(project, wanted, options);
          model?.remember();
        },
      };
    },
  };
}
