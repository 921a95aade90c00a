import './diagram.css';
import type { DependencyChange, Element, WhatIfResult } from '../../../graph/index.js';
import { Message } from '../ui/message.js';
import { count } from '../ui/text.js';
import { SIGNS } from './diagram-shapes.js';
import { createNameLookup, inWords } from './drawing.js';
import type { Tone } from './layout.js';

interface Group {
  title: string;
  tone?: Tone;
  lines: string[];
}

const IMPACT = { rewired: ' (rewired)', dangling: ' (left without a replacement)', affected: '' };

function groupsOf(result: WhatIfResult): Group[] {
  const nameOf = createNameLookup(result);
  const describe = (element: Element) =>
    element.type === 'entity' ? element.name : `${nameOf(element.from)} ${inWords(element.kind)} ${nameOf(element.to)}`;
  const list = (elements: readonly Element[]) =>
    [...elements].sort((a, b) => a.type.localeCompare(b.type)).map(describe);
  const messages = (faults: readonly { message: string }[]) => faults.map((fault) => fault.message);
  const changes = result.changed.map((element) => {
    const [before, after] = [describe(element.before), describe(element)];
    return before === after ? after : `${before} → ${after}`;
  });
  const { switched, appeared, vanished } = result;
  const listPackages = (wanted: DependencyChange['change']) =>
    result.dependencies.filter(({ change }) => change === wanted).map(describeDependency);
  const vetoes = switched.flatMap(
    ({ decision, to }) =>
      result.decisions.find(({ id }) => id === decision)?.options.find(({ label }) => label === to)?.vetoes ?? [],
  );
  const groups: Group[] = [
    { title: 'Vetoed', tone: 'affected', lines: vetoes },
    { title: 'Drops a dependency', tone: 'removed', lines: listPackages('dropped') },
    { title: 'Adds a dependency', tone: 'added', lines: listPackages('added') },
    { title: 'Uses a dependency that is there', lines: listPackages('reused') },
    { title: 'Conflicts', tone: 'affected', lines: messages(appeared.conflicts) },
    { title: 'No longer holds', tone: 'affected', lines: messages(appeared.invalid_assumptions) },
    { title: 'Adds', tone: 'added', lines: list(result.added) },
    { title: 'Removes', tone: 'removed', lines: list(result.removed) },
    { title: 'Changes', tone: 'changed', lines: changes },
    { title: 'Affects', tone: 'affected', lines: result.impact.map(({ name, state }) => name + IMPACT[state]) },
    { title: 'Resolves', lines: messages([...vanished.conflicts, ...vanished.invalid_assumptions]) },
    { title: 'Issues', lines: switched.flatMap(({ issues }) => issues.map(({ id, title }) => `${id} ${title}`)) },
    { title: 'Rules', lines: switched.flatMap(({ rules }) => rules.map((rule) => rule.statement)) },
    { title: 'Files', lines: switched.flatMap(({ files }) => files) },
  ];
  return groups.map((group) => ({ ...group, lines: [...new Set(group.lines)] })).filter(({ lines }) => lines.length);
}

function describeDependency({ change, name, importers }: DependencyChange): string {
  if (change === 'added') return `\`${name}\`, new to the project`;
  const parts = importers.map(({ part, files }) => `${count(files, 'file')} in ${part}`);
  return `\`${name}\`, ${parts.length > 0 ? `imported by ${parts.join(', ')}` : 'which nothing imports'}`;
}

function Lines({ lines, tone }: Omit<Group, 'title'>) {
  return (
    <ul data-tone={tone}>
      {lines.map((line) => (
        <li key={line}>
          <span aria-hidden="true">{(tone && SIGNS[tone]) ?? '·'}</span>
          <span>
            <Message text={line} />
          </span>
        </li>
      ))}
    </ul>
  );
}

/** What a choice would do, in words. Each group shows `limit` lines and folds the rest away. `omit` is a group's title. */
export function WhatIfSummary({ result, limit = 4, omit }: { result: WhatIfResult; limit?: number; omit?: string }) {
  const groups = groupsOf(result).filter(({ title }) => title !== omit);
  if (groups.length === 0) return <p class="muted small">Nothing on record depends on this choice.</p>;
  return (
    <dl class="what-if">
      {groups.map(({ title, lines, ...look }) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd>
            <Lines lines={lines.slice(0, limit)} {...look} />
            {lines.length > limit && (
              <details>
                <summary>{lines.length - limit} more</summary>
                <Lines lines={lines.slice(limit)} {...look} />
              </details>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
