import type { Entry, EntryOption } from '../../decisions/index.js';
import { type Catalog, nameKey } from './catalog.js';
import type { Change } from './changes.js';
import { type ExtractedDelta, MINED, operationsOf } from './delta.js';
import type { Choice } from './mined-choice.js';
import type { Finding } from './read-document.js';
import type { Survey } from './survey.js';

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

/** The options of each mined decision with their deltas, by entry id. `earlier` is the log as it is. */
export function minedOptions(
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
  const { operations } = operationsOf(changes, setting.catalog);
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
