import { counted, truncated } from '../../base/wording.js';
import type { DependencyChange, Element, GraphResult, Impact, Switched, WhatIfResult } from '../../graph/index.js';
import { styled } from '../output.js';
import { inWords, paragraphs, problemsText, receiptText, section } from './graph-text.js';

const MOST_ROWS = 30;
const STATES = {
  rewired: 'rewired',
  dangling: 'lost a relationship, and gained none of its kind',
  affected: 'affected',
} as const;

function capped(rows: readonly string[][]): string[][] {
  const more = rows.length - MOST_ROWS;
  return more > 0 ? [...rows.slice(0, MOST_ROWS), ['…', `${more} more; --json gives all`]] : [...rows];
}

export function whatIfText(result: WhatIfResult): string {
  const { added, removed, changed, impact, vanished, switched } = result;
  const gone = removed.filter((element) => element.type === 'entity');
  const names = new Map([...result.entities, ...gone].map(({ id, name }) => [id, name]));
  const getName = (id: string): string => names.get(id) ?? id;
  const told = (element: Element): string =>
    element.type === 'entity'
      ? `${element.name} (${element.kind})`
      : `${getName(element.from)} ${inWords(element.kind)} ${getName(element.to)}`;
  const reach = ({ name, state, path }: Impact): string[] => [
    name,
    `through ${path.slice(1).map(getName).join(' → ')}`,
    STATES[state],
  ];
  const differences = [
    ...capped(removed.map((element) => [styled('red', '-'), told(element)])),
    ...capped(added.map((element) => [styled('green', '+'), told(element)])),
    ...capped(changed.map((element) => [styled('cyan', '~'), `${told(element)}, was ${told(element.before)}`])),
  ];
  const titles = new Map(result.decisions.map(({ id, title }) => [id, title]));
  return paragraphs(
    ...switched.map((one) => switchedText(result, one)),
    section('Dependencies', result.dependencies.flatMap(formatDependencyChange)),
    section('Architecture', differences) || (result.dependencies.length > 0 ? '' : unchangedText(result)),
    section('Impact', capped(impact.map(reach))),
    section(
      'Other decisions that it touches',
      capped(result.affected_decisions.map((id) => [id, titles.get(id) ?? ''])),
    ),
    problemsText(result) || (differences.length > 0 ? 'No conflicts and no invalid assumptions.' : ''),
    section(
      'No longer a problem',
      [...vanished.conflicts, ...vanished.invalid_assumptions].map(({ message }) => [message]),
    ),
    receiptText(result),
  );
}

function formatDependencyChange({ change, name, importers, declared_in }: DependencyChange): string[][] {
  if (change === 'added') return [[styled('green', '+'), name, 'new to the project']];
  const sign = change === 'dropped' ? styled('red', '-') : '=';
  const uses = [
    ...importers.map(({ part, files }) => `imported by ${counted(files, 'file')} in ${part}`),
    ...declared_in.map(({ path, line }) => `declared in ${path}:${line}`),
  ];
  return uses.map((use, index) => (index === 0 ? [sign, name, use] : ['', '', use]));
}

function unchangedText({ switched, compared_with, decisions }: WhatIfResult): string {
  if (switched.length === 0) {
    return `Nothing differs: these are the choices of ${compared_with === null ? 'the log' : compared_with}.`;
  }
  const ids = new Set(switched.map(({ decision }) => decision));
  const hasDelta = decisions.some(({ id, options }) => ids.has(id) && options.some(({ operations }) => operations > 0));
  return hasDelta
    ? 'The architecture is the same.'
    : 'No option has a delta, so the effect on the architecture is unknown.';
}

function switchedText(
  { decisions }: GraphResult,
  { decision, title, from, to, accepted, files, issues, rules }: Switched,
): string {
  const { options = [] } = decisions.find(({ id }) => id === decision) ?? {};
  const optionText = (label: string | null, otherwise: string): string => {
    const named = options.find((option) => option.label === label)?.title;
    return named && named !== label ? `${named} (${label})` : (label ?? otherwise);
  };
  return section(`${title} (${decision})`, [
    ['Choice', `${optionText(from, accepted === undefined ? 'undecided' : 'as recorded')} → ${optionText(to, 'none')}`],
    ...(options.find(({ label }) => label === to)?.vetoes ?? []).map((veto) => ['Vetoed', veto]),
    ...capped(files.map((path) => ['File', path])),
    ...capped(issues.map(({ id, title, status }) => ['Issue', `${id} ${title} (${status})`])),
    ...capped(
      rules.map(({ id, type, statement }) => [
        type.replace(/^./, (first) => first.toUpperCase()),
        `${statement} (${id})`,
      ]),
    ),
  ]);
}

/** What can be asked. */
export function switchesText({ decisions, scenarios }: GraphResult): string {
  if (decisions.length === 0) {
    return 'No decision or waiting question has options. `tiebreak what-if ID=other` shows what rests on any decision.';
  }
  return paragraphs(
    ...decisions.map(({ id, title, status, recorded, accepted, options }) =>
      section(`${title}${status === 'active' ? '' : ` (${status})`}`, [
        ...(accepted === undefined ? [] : [['Accepted', truncated(accepted, 200)]]),
        ...options.map(({ label, title, vetoes }) => [
          `${id}=${label}`,
          `${title}${label === recorded ? ' (selected)' : ''}${vetoes ? ' (vetoed)' : ''}`,
        ]),
      ]),
    ),
    section(
      'Scenarios',
      scenarios.map((name) => [name]),
    ),
  );
}
