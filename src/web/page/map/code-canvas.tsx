import './code.css';
import type { CodeMap, DependencyChange, Part } from '../../../graph/index.js';
import { navigate } from '../shell/router.js';
import { EmptyState } from '../ui/states.js';
import { CodeDiagram } from './code-diagram.js';
import type { LinkWith, MapLink } from './map-link.js';

interface Props {
  map: CodeMap;
  link: MapLink;
  linkWith: LinkWith;
  changes: readonly DependencyChange[];
}

/** The drawing, with the way back up above it and the parts that have no layer below it. */
export function CodeCanvas({ map, link, linkWith, changes }: Props) {
  if (map.parts.length === 0) {
    return (
      <div class="card">
        <EmptyState icon="map" title="No source code was found">
          The map reads the JavaScript, TypeScript, Python, Go, Java and Rust files that git does not ignore.
        </EmptyState>
      </div>
    );
  }
  const dropped = new Set(changes.filter(({ change }) => change === 'dropped').map(({ id }) => id));
  const affected = new Set(
    map.dependencies.filter(({ id }) => dropped.has(id)).flatMap(({ importers }) => importers.map(({ part }) => part)),
  );
  const listChips = (label: string, parts: readonly Part[]) =>
    parts.length > 0 && (
      <p class="row code-chips">
        <span class="muted small">{label}</span>
        {parts.map(({ id, name, role, files, violations }) => (
          <a
            key={id}
            class="code-chip"
            data-tone={violations > 0 ? 'violation' : affected.has(id) ? 'affected' : undefined}
            aria-current={id === link.part}
            href={linkWith({ part: id === link.part ? '' : id })}
          >
            {name.replace(/^\((.*)\)$/, '$1')} {role !== 'outside' && <span class="muted">{files}</span>}
            {violations > 0 && ` ✕${violations}`}
          </a>
        ))}
      </p>
    );
  const outside = map.parts.filter(({ role }) => role === 'outside');
  const aside = map.parts.filter(({ role, layer }) => layer === null && role !== 'outside');
  return (
    <section class="card code-canvas">
      <div class="row map-toolbar">
        <Trail map={map} linkWith={linkWith} />
        <Legend map={map} />
      </div>
      {listChips(
        'Imported by',
        outside.filter(({ id }) => map.imports.some(({ from }) => from === id)),
      )}
      <CodeDiagram
        map={map}
        selected={link.part ?? ''}
        affected={affected}
        onSelect={(id) => navigate(linkWith({ part: id === link.part ? '' : id }))}
        onOpen={({ id, kind }) => kind !== 'file' && navigate(linkWith({ path: id, part: '' }))}
      />
      {listChips(
        'Imports',
        outside.filter(({ id }) => map.imports.some(({ to }) => to === id)),
      )}
      {listChips('Not drawn', aside)}
      <p class="muted small code-legend">
        Each box gives its number of files and the packages that it uses most. It imports from the boxes below it. Point
        at one to see <b data-tone="imports">all that it imports</b> and <b data-tone="importer">what imports it</b>,
        and double-click to open it.
      </p>
    </section>
  );
}

function Legend({ map: { parts, imports } }: { map: CodeMap }) {
  const signs = [
    ['governed', '§', 'decisions and rules', parts.some(({ governed_by }) => governed_by.length > 0)],
    ['cycle', '↑', 'imports upwards, in a cycle', imports.some(({ kind }) => kind === 'cycle')],
    ['violation', '✕', 'violations', parts.some(({ violations }) => violations > 0)],
  ] as const;
  return (
    <p class="row code-legend">
      {signs.map(
        ([tone, sign, meaning, isUsed]) =>
          isUsed && (
            <span key={tone}>
              <b data-tone={tone}>{sign}</b> {meaning}
            </span>
          ),
      )}
    </p>
  );
}

function Trail({ map: { path, base }, linkWith }: Pick<Props, 'map' | 'linkWith'>) {
  const names = path.split('/');
  if (path === '')
    return (
      <h2>
        Code
        {base && (
          <>
            {' '}
            in <code>{base}</code>
          </>
        )}
      </h2>
    );
  return (
    <h2>
      <a href={linkWith({ path: '', part: '' })}>Code</a>
      {names.map((name, index) => [
        ' / ',
        index === names.length - 1 ? (
          name
        ) : (
          <a key={index} href={linkWith({ path: names.slice(0, index + 1).join('/'), part: '' })}>
            {name}
          </a>
        ),
      ])}
    </h2>
  );
}
