import { useState } from 'preact/hooks';
import type { NightReport } from '../../../workflow/index.js';
import { sentenceCase } from '../decisions/wording.js';
import { href } from '../shell/router.js';
import { useApi } from '../shell/use-api.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { Card } from '../ui/card.js';
import { Table } from '../ui/controls.js';
import { Part } from '../ui/part.js';
import { Loaded, Notice } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import { chooseTone, cost, duration, tokens } from './wording.js';

const ROWS = 50;

export function RunReport({ run }: { run: number }) {
  return (
    <Card title={`What run ${run} did`}>
      <Loaded resource={useApi('/api/report', { run })}>
        {({ stopped, issues, decisions }) => (
          <div class="stack">
            {stopped && (
              <Notice>
                <InlineText text={stopped} />
              </Notice>
            )}
            {issues.length > 0 ? <Issues issues={issues} /> : <p class="muted">It took up no issue.</p>}
            {decisions.length > 0 && <Decided decisions={decisions} />}
          </div>
        )}
      </Loaded>
    </Card>
  );
}

function Issues({ issues }: Pick<NightReport, 'issues'>) {
  const [shown, setShown] = useState(ROWS);
  const dearestFirst = issues.toSorted((one, other) => other.spent.cost_usd - one.spent.cost_usd);
  return (
    <div>
      <Table label="Issues of the run" columns={['Issue', 'Title', 'Result', 'Time', 'Tokens', 'Cost']}>
        {dearestFirst.slice(0, shown).map(({ id, title, state, headline, spent }) => (
          <tr key={id} class="unbroken">
            <th scope="row">
              <a href={href('runs', id)}>{id}</a>
            </th>
            <td class="report-title">
              <InlineText text={title} />
              <p class="small muted">
                <InlineText text={headline} />
              </p>
            </td>
            <td>
              <Badge tone={chooseTone(state)}>{sentenceCase(state)}</Badge>
            </td>
            <td>{duration(spent.seconds)}</td>
            <td>{tokens(spent)}</td>
            <td>{cost(spent)}</td>
          </tr>
        ))}
      </Table>
      {issues.length > shown && (
        <Button small onClick={() => setShown(shown + ROWS)}>
          Show {Math.min(ROWS, issues.length - shown)} more
        </Button>
      )}
    </div>
  );
}

function Decided({ decisions }: Pick<NightReport, 'decisions'>) {
  return (
    <Part title="Decided">
      <ul class="plain-list stack tight">
        {decisions.map(({ id, entry, question, choice, by }) => (
          <li key={entry}>
            <a href={href('decisions', entry)}>
              <InlineText text={choice} />
            </a>
            <p class="small muted">
              {id} · <InlineText text={question} /> · {by}
            </p>
          </li>
        ))}
      </ul>
    </Part>
  );
}
