import { useState } from 'preact/hooks';
import { truncated } from '../../../base/wording.js';
import type { Switch } from '../../../graph/index.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { Card } from '../ui/card.js';
import { InlineText } from '../ui/text.js';
import { flip, type MapLink, shownOption } from './map-link.js';

const PAGE = 8;

interface Props {
  decisions: readonly Switch[];
  link: MapLink;
  /** False while `decisions` still answers an earlier link. */
  settled: boolean;
  onChange: (select: string[]) => void;
}

const movesMap = (decision: Switch) => decision.options.some((option) => option.operations > 0);
const rank = (decision: Switch) => (movesMap(decision) ? 0 : 2) + (decision.status === 'waiting' ? 0 : 1);

function matches({ id, title, issue, options }: Switch, filter: string): boolean {
  const text = [id, title, issue, ...options.map((option) => option.title)].join(' ').toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export function Switches({ decisions, link, settled, onChange }: Props) {
  const [filter, setFilter] = useState('');
  const [limit, setLimit] = useState(PAGE);
  const found = decisions.filter((decision) => matches(decision, filter)).sort((a, b) => rank(a) - rank(b));
  const shown = found.filter((decision, index) => index < limit || decision.selected !== decision.recorded);
  return (
    <Card title="What if" class="map-switches">
      {(decisions.length > PAGE || filter) && (
        <input
          type="search"
          aria-label="Find a decision"
          placeholder={`Find among ${decisions.length.toLocaleString('en')} decisions`}
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      {found.length === 0 && <p class="muted">No decision matches. Try fewer words.</p>}
      {shown.map((decision) => (
        <DecisionSwitch
          key={decision.id}
          decision={decision}
          chosen={shownOption(link, decision, settled)}
          canUnset={decision.recorded === null && !link.scenario}
          onChoose={(label) => onChange(flip(link, decision, label, decisions))}
        />
      ))}
      {found.length > shown.length && (
        <Button small onClick={() => setLimit(limit + 3 * PAGE)}>
          Show more ({(found.length - shown.length).toLocaleString('en')} left)
        </Button>
      )}
    </Card>
  );
}

interface SwitchProps {
  decision: Switch;
  chosen: string | null;
  canUnset: boolean;
  onChoose: (label: string | null) => void;
}

function DecisionSwitch({ decision, chosen, canUnset, onChoose }: SwitchProps) {
  const { accepted } = decision;
  const unset = {
    label: null,
    title: accepted === undefined ? 'Not decided' : truncated(accepted, 140),
    vetoes: undefined,
  };
  const options = [...(canUnset ? [unset] : []), ...decision.options];
  return (
    <fieldset class="map-switch">
      <legend>
        <InlineText text={decision.title} />{' '}
        {decision.status === 'waiting' && <Badge tone="warn">{decision.issue} waiting</Badge>}
        {decision.status === 'proposed' && <Badge tone="info">proposed</Badge>}
      </legend>
      {options.map(({ label, title, vetoes }) => (
        <label key={label} class={label === chosen && label !== decision.recorded ? 'flipped' : undefined}>
          <input type="radio" name={decision.id} checked={label === chosen} onChange={() => onChoose(label)} />
          <span>
            <InlineText text={title || (label ?? '')} />
            {vetoes && (
              <span class="map-veto">
                Vetoed: <InlineText text={vetoes.join('; ')} />
              </span>
            )}
          </span>
          {label === null && accepted !== undefined && <Badge>accepted</Badge>}
          {label !== null && label === decision.recorded && <Badge>recorded</Badge>}
        </label>
      ))}
    </fieldset>
  );
}
