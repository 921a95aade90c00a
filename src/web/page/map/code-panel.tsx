import type { ComponentChildren } from 'preact';
import type { CodeDependency, CodeMap, Part, PartImport, Violation } from '../../../graph/index.js';
import { href } from '../shell/router.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Icon } from '../ui/icon.js';
import { count, InlineText } from '../ui/text.js';
import { FactList } from './fact-list.js';
import type { LinkWith } from './map-link.js';

interface Props {
  map: CodeMap;
  linkWith: LinkWith;
}

/** The facts of the selected part or dependency; with none selected, those of the whole map. */
export function CodePanel({ selected, ...props }: Props & { selected: string }) {
  const part = props.map.parts.find(({ id }) => id === selected);
  const dependency = props.map.dependencies.find(({ id }) => id === selected);
  if (!part && !dependency)
    return props.map.parts.length + props.map.unread.length > 0 ? <Overview {...props} /> : null;
  const close = (
    <a class="button quiet small" href={props.linkWith({ part: '' })} aria-label="Close the details">
      <Icon name="close" />
    </a>
  );
  return (
    <Card title={(part ?? dependency)?.name} actions={close} class="code-panel">
      {part && <PartFacts part={part} {...props} />}
      {dependency && <DependencyFacts dependency={dependency} {...props} />}
    </Card>
  );
}

function Overview(props: Props) {
  const { map } = props;
  const cycles = map.imports.filter(({ kind }) => kind === 'cycle');
  const imported = map.dependencies.filter(({ files }) => files > 0);
  const others = map.dependencies.filter(({ files }) => files === 0);
  return (
    <Card title="At a glance" class="code-panel">
      <Violations list={map.violations} {...props} />
      <FactList
        title="Imports that close a cycle"
        shown={4}
        items={cycles}
        show={(one) => (
          <Row amount={one.files} title={listPlaces(one)}>
            <Name id={one.from} {...props} /> → <Name id={one.to} {...props} />
          </Row>
        )}
      />
      <FactList
        title="Dependencies"
        items={[...imported, ...others]}
        show={({ id, files, importers }) => (
          <Row amount={files || (importers.length > 0 ? 'tests and tools' : 'no import found')}>
            <Name id={id} {...props} />
          </Row>
        )}
      />
      <Entries title="Decisions and rules" ids={map.entries.map(({ id }) => id)} map={map} />
      {map.entries.length === 0 && (
        <p class="muted">
          No decision or rule names this code. <code>tiebreak decisions add --files</code> records one that does.
        </p>
      )}
      <FactList
        title="Not read in full"
        shown={3}
        items={map.unread}
        show={({ path, reason }) => `${path}: ${reason}`}
      />
    </Card>
  );
}

function PartFacts({ part, ...props }: Props & { part: Part }) {
  const { map, linkWith } = props;
  const { id, kind, files, lines, members = [] } = part;
  const listImports = (title: string, near: 'from' | 'to', far: 'from' | 'to') => (
    <FactList
      title={title}
      items={map.imports
        .filter((one) => one[near] === id)
        .sort((a, b) => Number(a.kind === 'aside') - Number(b.kind === 'aside'))}
      show={(one) => (
        <Row amount={one.files} title={listPlaces(one)}>
          <Name id={one[far]} {...props} /> {one.violations > 0 && <Badge tone="bad">forbidden</Badge>}
          {one.kind === 'cycle' && <Badge tone="warn">cycle</Badge>}
          {one.kind === 'cycle' && <div class="muted code-place">{listPlaces(one).split('\n')[0]}</div>}
        </Row>
      )}
    />
  );
  const used = map.dependencies
    .flatMap((one) => one.importers.filter((use) => use.part === id).map((use) => ({ ...use, id: one.id })))
    .sort((a, b) => b.files - a.files);
  return (
    <>
      <p class="row map-toolbar">
        <span class="muted">
          {count(files, 'file')}, {count(lines, 'line')}
        </span>
        {(kind === 'folder' || kind === 'files') && id !== map.path && (
          <a class="button small" href={linkWith({ path: id, part: '' })}>
            Open the folder
          </a>
        )}
      </p>
      <Violations list={map.violations.filter((one) => one.part === id)} {...props} />
      <Entries title="Governed by" ids={part.governed_by} map={map} />
      <FactList title="Holds" items={members} show={(path) => <a href={linkWith({ path, part: '' })}>{path}</a>} />
      {listImports('Imports', 'from', 'to')}
      {listImports('Imported by', 'to', 'from')}
      <FactList
        title="Dependencies"
        items={used}
        show={(use) => (
          <Row amount={use.files}>
            <Name id={use.id} {...props} />
          </Row>
        )}
      />
      <Entries
        title="Rules for all code"
        ids={map.entries.flatMap((one) => (one.everywhere ? one.id : []))}
        map={map}
      />
    </>
  );
}

function DependencyFacts({ dependency, ...props }: Props & { dependency: CodeDependency }) {
  const { id, ecosystem, importers, declared_in, places, governed_by } = dependency;
  return (
    <>
      <p class="row">
        <Badge>{ecosystem}</Badge>
        {importers.length === 0 && <span class="muted">No import of it was found.</span>}
      </p>
      <Violations list={props.map.violations.filter(({ target }) => target === id)} {...props} />
      <Entries title="Governed by" ids={governed_by} map={props.map} />
      <FactList
        title="Imported by"
        items={importers}
        show={({ part, files }) => (
          <Row amount={files}>
            <Name id={part} {...props} />
          </Row>
        )}
      />
      <FactList title="Declared in" items={declared_in} show={(place) => <Place {...place} />} />
      <FactList title="The first imports" items={places} show={(place) => <Place {...place} />} />
    </>
  );
}

function Violations({ list, map }: Props & { list: readonly Violation[] }) {
  return (
    <FactList
      title="Violations"
      shown={4}
      items={list}
      show={(one) => (
        <div class="code-violation">
          <Place {...one} />
          <div>{one.detail}</div>
          <a href={href('decisions', one.rule)}>{map.entries.find(({ id }) => id === one.rule)?.statement}</a>
        </div>
      )}
    />
  );
}

function Entries({ title, ids, map }: { title: string; ids: readonly string[]; map: CodeMap }) {
  return (
    <FactList
      title={title}
      shown={5}
      items={ids.flatMap((id) => map.entries.find((entry) => entry.id === id) ?? [])}
      show={({ id, type, required, statement }) => (
        <a class="code-entry" href={href('decisions', id)} title={statement}>
          <Badge tone={required ? 'accent' : 'neutral'}>{required ? 'required' : type}</Badge>{' '}
          <InlineText text={statement} />
        </a>
      )}
    />
  );
}

function Name({ id, map, linkWith }: Props & { id: string }) {
  const named = [...map.parts, ...map.dependencies].find((one) => one.id === id);
  return <a href={linkWith({ part: id })}>{named?.name ?? id}</a>;
}

/** A number is one of files. */
function Row({ amount, title, children }: { amount: number | string; title?: string; children: ComponentChildren }) {
  return (
    <div class="code-row" title={title}>
      <div>{children}</div>
      <span class="muted">{typeof amount === 'number' ? count(amount, 'file') : amount}</span>
    </div>
  );
}

function Place({ path, line }: { path: string; line: number | null }) {
  return <span class="code-place">{line === null ? path : `${path}:${line}`}</span>;
}

function listPlaces({ places }: PartImport): string {
  return places.map(({ path, line }) => `${path}:${line}`).join('\n');
}
