import './map.css';
import type { WhatIfResult } from '../../../graph/index.js';
import { useKeys } from '../shell/keys.js';
import { href, navigate, useRoute } from '../shell/router.js';
import { useApi } from '../shell/use-api.js';
import { Button } from '../ui/button.js';
import { Diagnostics } from '../ui/diagnostics.js';
import { PageHeader } from '../ui/page-header.js';
import { Loaded } from '../ui/states.js';
import { count } from '../ui/text.js';
import { EntityPanel } from './entity-panel.js';
import { MapCanvas } from './map-canvas.js';
import type { MapLink } from './map-link.js';
import { Outcome, StandingFaults } from './outcome.js';
import { Switches } from './switches.js';

export function MapView() {
  const { id, query } = useRoute();
  const [select, scenario, compare] = [query.getAll('select'), query.get('scenario') ?? '', query.get('compare') ?? ''];
  const link: MapLink = { entity: id, select, scenario, compare };
  const linkWith = (change: Partial<MapLink>) => {
    const { entity, ...rest } = { ...link, ...change };
    return href('map', entity, rest);
  };
  const go = (change: Partial<MapLink>) => navigate(linkWith(change));
  useKeys({ Escape: id ? () => go({ entity: undefined }) : undefined });

  // The last result stays up while the next loads, so that a switch keeps the focus and the map its place.
  const resource = useApi(
    '/api/what-if',
    { select, ...(scenario && { scenario }), ...(compare && { compare }) },
    { keep: true },
  );
  const result = resource.data;
  const settled = !resource.loading;

  return (
    <>
      <PageHeader title="Map" summary={result && describe(result)}>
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
        <Button
          disabled={select.length === 0 && !scenario && !compare}
          onClick={() => go({ select: [], scenario: '', compare: '' })}
        >
          Reset switches
        </Button>
      </PageHeader>
      <Loaded resource={resource}>
        {(shown) => (
          <div class="map" aria-busy={!settled}>
            <Switches
              decisions={shown.decisions}
              link={link}
              settled={settled}
              onChange={(next) => go({ select: next })}
            />
            <div class="stack">
              <Diagnostics list={shown.diagnostics} />
              <StandingFaults result={shown} />
              <MapCanvas result={shown} entity={id} onSelect={(entity) => go({ entity })} />
              {id && <EntityPanel entity={id} link={link} linkTo={(entity) => linkWith({ entity })} />}
              <Outcome result={shown} />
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

function describe({ entities, relationships, decisions }: WhatIfResult): string {
  const size = `${count(entities.length, 'entity', 'entities')}, ${count(relationships.length, 'relationship')}`;
  if (decisions.length === 0) return `${size}.`;
  return `${size}. Flip a decision to see what would change. Nothing is written.`;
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
