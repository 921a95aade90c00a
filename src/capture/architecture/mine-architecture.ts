import { type Entry, type EntryOption, isExport, readSoundArchitecture, writeRecords } from '../../decisions/index.js';
import { isGenerated } from '../../formats/rationale/comments.js';
import type { Project } from '../../project/project.js';
import type { Extractor } from '../mine/report.js';
import { isOwnFile } from '../sources/candidates.js';
import { askDocuments, type ModelRun } from './ask-documents.js';
import { type Catalog, nameKey, standingCatalog } from './catalog.js';
import type { Change } from './changes.js';
import { listDocuments, scanDocuments } from './documents.js';
import type { Choice } from './mined-choice.js';
import { isMinedRecord, planRecords } from './plan-records.js';
import type { Finding } from './read-document.js';
import { type Survey, surveyDocuments } from './survey.js';
import { type ExtractedDelta, MINED, toOperations } from './to-records.js';

const MARKDOWN = /\.(?:md|mdx|markdown)$/i;
const NOT_THIS_SYSTEM =
  /(?:^|[/_.-])templates?(?:[/_.-]|$)|(?:^|\/)(?:change(?:s|log)|history|news|release[_-]notes)\.\w+$/i;

interface Setting {
  readonly catalog: Catalog;
  /** What the decision's own document says. */
  readonly findings: readonly Finding[];
  /** Another decision chose the same thing. */
  readonly isShared: boolean;
  /** The options as the log has them. */
  readonly earlier: readonly EntryOption[];
  /** What a model has just read, by label. Undefined when none was asked about this document. */
  readonly fromModel?: ReadonlyMap<string, ExtractedDelta>;
}

type Options = Pick<Entry, 'options' | 'selected'>;

/** Joins architecture extraction to mining. Without `readsAll`, only ADRs are read. */
export function createExtractor(project: Project, files: ReadonlyMap<string, string>, readsAll: boolean): Extractor {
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
    const documents = listDocuments(project, wanted, (text) => !isGenerated(text) && !isExport(text));
    const survey = surveyDocuments(documents, scanDocuments(project, documents), entries);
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

/** The options of each mined decision with their deltas, by entry id. `earlier` is the log as it is. */
function minedOptions(
  { choices, findings }: Survey,
  catalog: Catalog,
  earlier: readonly Entry[],
  fromModel?: ReadonlyMap<string, Setting['fromModel']>,
): Map<string, Options> {
  const before = new Map(earlier.map(({ id, options }) => [id, options]));
  // A passage lists no options, so those of its entry were ours, and go when the text stops naming them.
  const lapsed = earlier.filter(({ source, options }) => source === 'markdown' && options);
  const result = new Map<string, Options>(lapsed.map(({ id }) => [id, { options: undefined, selected: undefined }]));
  const chosen = choices.map(({ names, selected }) => nameKey(names.get(selected ?? '') ?? ''));
  for (const [at, choice] of choices.entries()) {
    const { entry, path, selected } = choice;
    const options = withDeltas(choice, {
      catalog,
      findings: findings.filter((finding) => finding.path === path),
      isShared: chosen.some((name, other) => other !== at && name === chosen[at]),
      earlier: before.get(entry.id) ?? [],
      fromModel: fromModel?.get(entry.id),
    });
    result.set(entry.id, { options, selected });
  }
  return result;
}

/**
 * The options with their deltas. What was chosen is part of the architecture as it stands, so the selected option
 * changes nothing and each other one says how to get there from here. Two records can then never clash by default.
 */
function withDeltas(choice: Choice, setting: Setting): EntryOption[] {
  return choice.options.map(({ delta: _old, ...option }) => {
    const earlier = setting.earlier.find(({ label, title }) => label === option.label && title === option.title)?.delta;
    const lasts = earlier?.origin !== MINED && !setting.fromModel && option.label !== choice.selected;
    const delta =
      setting.fromModel?.get(option.label) ??
      (lasts ? earlier : undefined) ??
      builtinDelta(choice, option.label, setting);
    return delta ? { ...option, delta } : option;
  });
}

function builtinDelta({ names, selected }: Choice, label: string, setting: Setting): ExtractedDelta | undefined {
  const [name, chosen] = [names.get(label), names.get(selected ?? '')];
  // One name among options such as "Do nothing" and "Rewrite it" is more likely a slip than a part of the system.
  if (!name || label === selected || names.size < 2) return undefined;
  const changes = chosen ? inPlaceOf(chosen, name, setting) : [{ op: 'add', name } as const];
  const { operations } = toOperations(changes, setting.catalog);
  return operations.length > 0 ? { operations, origin: MINED } : undefined;
}

/** A thing that others need too stays, and only the relationships that this document states move. */
function inPlaceOf(chosen: string, name: string, { catalog, findings, isShared }: Setting): Change[] {
  const old = catalog.find(chosen);
  const stated = findings
    .flatMap(({ statements }) => statements)
    .filter(({ object }) => old && catalog.find(object) === old);
  const hasOtherUsers = catalog.edges.some(
    ({ from, to }) => to === old?.id && !stated.some(({ subject }) => catalog.find(subject)?.id === from),
  );
  if (old && !isShared && !(hasOtherUsers && stated.length > 0)) return [{ op: 'replace', name: chosen, target: name }];
  return [
    { op: 'add', name },
    ...stated.flatMap(({ subject, predicate }): Change[] => [
      { op: 'unlink', name: subject, predicate, target: chosen },
      { op: 'link', name: subject, predicate, target: name },
    ]),
  ];
}
