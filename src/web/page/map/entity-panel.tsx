import type { EntityResult } from '../../../graph/index.js';
import { href } from '../shell/router.js';
import { useApi } from '../shell/use-api.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Icon } from '../ui/icon.js';
import { Loaded } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import { inWords } from './drawing.js';
import { FactList } from './fact-list.js';
import type { MapLink } from './map-link.js';

type LinkTo = (entity: string | undefined) => string;

export function EntityPanel({ entity, link, linkTo }: { entity: string; link: MapLink; linkTo: LinkTo }) {
  const { select, scenario } = link;
  const resource = useApi('/api/entity', { entity, select, ...(scenario && { scenario }) });
  const close = (
    <a class="button quiet small" href={linkTo(undefined)} aria-label="Close the entity">
      <Icon name="close" />
    </a>
  );
  return (
    <Card title={resource.data?.entity.name ?? 'Entity'} actions={close} class="map-entity">
      <Loaded resource={resource}>{(data) => <Facts result={data} linkTo={linkTo} />}</Loaded>
    </Card>
  );
}

function Facts({ result, linkTo }: { result: EntityResult; linkTo: LinkTo }) {
  const { entity } = result;
  const to = (id: string, name: string) => <a href={linkTo(id)}>{name}</a>;
  return (
    <div class="stack">
      <p class="row">
        <Badge>{inWords(entity.kind)}</Badge>
        {entity.state && <Badge tone={entity.state === 'inferred' ? 'info' : 'good'}>{entity.state}</Badge>}
        {!result.present && <Badge tone="bad">absent under these choices</Badge>}
        {entity.description && <InlineText text={entity.description} />}
      </p>
      <div class="map-facts">
        <FactList title="Also called" items={result.aliases} show={(alias) => alias} />
        <FactList
          title="Relies on"
          items={result.outgoing}
          show={(edge) => [`${inWords(edge.kind)} `, to(edge.to, edge.name)]}
        />
        <FactList
          title="Relied on by"
          items={result.incoming}
          show={(edge) => [to(edge.from, edge.name), ` ${inWords(edge.kind)} it`]}
        />
        <FactList
          title="Indirectly relied on by"
          items={result.dependants.filter(({ depth }) => depth > 1)}
          show={({ id, name }) => to(id, name)}
        />
        <FactList
          title="Decisions"
          items={result.decisions}
          show={({ id, title, option, selected }) => (
            <>
              <a href={decisionLink(id)}>{title}</a> <Badge tone={selected ? 'accent' : 'neutral'}>{option}</Badge>
            </>
          )}
        />
        <FactList
          title="Evidence"
          items={result.evidence}
          show={({ path, quote }) => (
            <>
              <q>
                <InlineText text={quote} />
              </q>{' '}
              <code>{path}</code>
            </>
          )}
        />
      </div>
    </div>
  );
}

/** A waiting question, `FEAT-001:q1`, has no entry yet. */
const decisionLink = (id: string) => (/:q\d+$/.test(id) ? href('inbox', id) : href('decisions', id));
