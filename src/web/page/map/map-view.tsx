import './map.css';
import type { CodeMap, WhatIfResult } from '../../../graph/index.js';
import { useKeys } from '../shell/keys.js';
import { href, navigate, useRoute } from '../shell/router.js';
import { useApi } from '../shell/use-api.js';
import { Button } from '../ui/button.js';
import { Diagnostics } from '../ui/diagnostics.js';
import { PageHeader } from '../ui/page-header.js';
import { Loaded } from '../ui/states.js';
import { count } from '../ui/text.js';
import { CodeCanvas } from './code-canvas.js';
import { CodePanel } from './code-panel.js';
import { EntityPanel } from './entity-panel.js';
import { MapCanvas } from './map-canvas.js';
import type { MapLink } from './map-link.js';
import { Outcome, StandingFaults } from './outcome.js';
import { Switches } from './switches.js';

export function MapView() {
  const { id, query } = useRoute();
  const [select, scenario, compare] = [query.getAll('select'), query.get('scenario') ?? '', query.get('compare') ?? ''];
  const [path, part] = [query.get('path') ?? '', query.get('part') ?? ''];
  const link: MapLink = { entity: id, path, part, select, scenario, compare };
  const linkWith = (change: Partial<MapLink>) => {
    const { entity, ...rest } = { ...link, ...change };
    return href('map', entity, rest);
  };
  const go = (change: Partial<MapLink>) => navigate(linkWith(change));
  useKeys({ Escape: id || part ? () => go({ entity: undefined, part: '' }) : undefined });

  // The last result stays up while the next loads, so that a switch keeps the focus and the map its place.
  const resource = useApi(
    '/api/what-if',
    { select, ...(scenario && { scenario }), ...(compare && { compare }) },
    { keep: true },
  );
  const code = useApi('/api/code', path ? { path } : {});
  const result = resource.data;
  const isSwitched = select.length > 0 || scenario !== '' || compare !== '';
  const settled = !resource.loading;

  return (
    <>
      <PageHeader title="Map" summary={result && describe(result, code.data)}>
        {result && result.scenarios.length > 0 && (
          <>
            <ScenarioPicker
              label="Show"
              names={result.scenarios}
              value={scenario}
              onPick={(name) => go({ scenario: name })}
            />
            <ScenarioPicker
              label="Against"
              names={result.scenarios}
              value={compare}
              onPick={(name) => go({ compare: name })}
            />
          </>
        )}
        {result?.decisions.length || isSwitched ? (
          <Button disabled={!isSwitched} onClick={() => go({ select: [], scenario: '', compare: '' })}>
            Reset switches
          </Button>
        ) : null}
      </PageHeader>
      <Loaded resource={resource}>
        {(shown) => (
          <div class="map" aria-busy={!settled}>
            {shown.decisions.length > 0 && (
              <Switches
                decisions={shown.decisions}
                link={link}
                settled={settled}
                onChange={(next) => go({ select: next })}
              />
            )}
            <div class="stack map-drawings">
              <Diagnostics list={[...shown.diagnostics, ...(code.data?.diagnostics ?? [])]} />
              <StandingFaults result={shown} />
              {code.error && path && <a href={linkWith({ path: '', part: '' })}>Show all of the code</a>}
              <Loaded resource={code}>
                {(map) =>
                  (map.parts.length > 0 || shown.entities.length === 0) && (
                    <CodeCanvas map={map} link={link} linkWith={linkWith} changes={shown.dependencies} />
                  )
                }
              </Loaded>
              <MapCanvas result={shown} entity={id} onSelect={(entity) => go({ entity })} />
              {id && <EntityPanel entity={id} link={link} linkTo={(entity) => linkWith({ entity })} />}
            </div>
            <div class="stack map-details">
              {!part && <Outcome result={shown} />}
              {code.data && <CodePanel map={code.data} selected={part} linkWith={linkWith} />}
              {part && <Outcome result={shown} />}
            </div>
            <p class="sr-only" role="status">
              {shown.switched.length > 0 && tally(shown)}
            </p>
          </div>
        )}
      </Loaded>
    </>
  );
}

const tally = ({ added, removed, changed, impact }: WhatIfResult) =>
  `${added.length} added, ${removed.length} removed, ${changed.length} changed, ${impact.length} affected.`;

function describe({ entities, decisions }: WhatIfResult, code: CodeMap | undefined): string {
  const size = [
    ...Object.entries(code?.languages ?? {}).map(([language, files]) => count(files, `${language} file`)),
    code?.dependencies.length && count(code.dependencies.length, 'dependency', 'dependencies'),
    entities.length && `${count(entities.length, 'entity', 'entities')} on record`,
    code?.violations.length && count(code.violations.length, 'violation'),
  ].filter(Boolean);
  const hint = decisions.length > 0 ? ' Flip a decision to see what would change. Nothing is written.' : '';
  return `${size.join(', ')}${size.length > 0 ? '.' : ''}${hint}`;
}

interface PickerProps {
  label: string;
  names: readonly string[];
  value: string;
  onPick: (name: string) => void;
}

function ScenarioPicker({ label, names, value, onPick }: PickerProps) {
  return (
    <label class="row">
      <span class="muted">{label}</span>
      <select value={value} onChange={(event) => onPick(event.currentTarget.value)}>
        <option value="">Recorded choices</option>
        {names.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
