import type { Entry, EntryOption } from '../../decisions/index.js';
import { nameKey } from './catalog.js';
import { nameInTitle, takenUpIn } from './changes.js';
import { properIn } from './names.js';
import { sentencesIn, spokenPassages } from './prose.js';
import { alternativesIn, type Finding, isAsItIs } from './read-document.js';

/** A mined decision as a choice between things. */
export interface Choice {
  readonly entry: Entry;
  readonly path: string;
  readonly options: readonly EntryOption[];
  readonly selected: Entry['selected'];
  /** The thing that each option stands for, by label. */
  readonly names: ReadonlyMap<string, string>;
  /** Where the text names the chosen thing. */
  readonly finding?: Finding;
}

/** The document that a decision was mined from. */
export function documentOf({ source, evidence = [] }: Entry): string | undefined {
  if (source !== 'adr' && source !== 'markdown') return undefined;
  return evidence.find((row) => row.source === source && row.key !== undefined)?.path;
}

/** `isAlone` says that the document holds no other decision, so that its alternatives are this one's. */
export function choiceOf(entry: Entry, path: string, text: string, isAlone: boolean): Choice | undefined {
  const listed = entry.source === 'adr' && entry.options?.length ? entry : optionsInProse(entry, text, isAlone);
  if (!listed?.options) return undefined;
  const { options, selected } = listed;
  const isProper = properIn(text);
  const names = new Map(
    options.flatMap(({ label, title }) => {
      const name = listed === entry ? nameInTitle(title, isProper) : title;
      return name ? [[label, name] as const] : [];
    }),
  );
  const name = names.get(selected ?? '');
  const passage = name && spokenPassages(text).find((one) => isAsItIs(one) && one.text.includes(name));
  const finding = passage ? { passage, names: [{ name }], statements: [] } : undefined;
  return { entry, path, options, selected, names, finding };
}

/** For a record that lists none: what "we chose X" names, and what the text sets against it. */
function optionsInProse(entry: Entry, text: string, isAlone: boolean): Pick<Entry, 'options' | 'selected'> | undefined {
  const taken = takenUpIn(sentencesIn(entry.rule ?? '')[0] ?? '');
  if (!taken) return undefined;
  const titles = [taken.name, ...(taken.over ? [taken.over] : []), ...(isAlone ? alternativesIn(text) : [])];
  const distinct = titles.filter((title, at) => titles.findIndex((other) => nameKey(other) === nameKey(title)) === at);
  if (distinct.length < 2) return undefined;
  return { options: distinct.map((title, at) => ({ label: String(at + 1), title })), selected: '1' };
}
