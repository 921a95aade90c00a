import { useState } from 'preact/hooks';
import type { Health, OutcomeRow } from '../../../recall/index.js';
import { useApi } from '../shell/use-api.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { Card } from '../ui/card.js';
import { Figures, Table } from '../ui/controls.js';
import { EntryLink, Message } from '../ui/message.js';
import { EmptyState, Loaded, Notice } from '../ui/states.js';
import { count, InlineText } from '../ui/text.js';
import { type Concern, listConcerns } from './concerns.js';
import { OUTCOMES, RESULTS } from './wording.js';
import './health.css';

const FIRST_ROWS = 4;
const MORE_ROWS = 25;

export function LogHealth() {
  return (
    <Loaded resource={useApi('/api/health', {})}>
      {(health) => {
        const { unreadable } = health.counts;
        const concerns = listConcerns(health);
        return (
          <div class="stack">
            {unreadable > 0 && (
              <Notice tone="bad">
                {count(unreadable, 'part')} of the log cannot be read. <code>tiebreak verify</code> says where and why.
              </Notice>
            )}
            {health.history.note && <Notice tone="info">{health.history.note}</Notice>}
            <Counts counts={health.counts} />
            {concerns.length === 0 && unreadable === 0 && (
              <EmptyState title="Nothing needs attention" icon="check">
                Conflicts, stale entries and outcomes that are due appear here.
              </EmptyState>
            )}
            <div class="health-cards">
              {concerns.map((concern) => (
                <ConcernCard key={concern.title} concern={concern} />
              ))}
            </div>
            <div class="health-cards wide">
              <Outcomes by="Category" rows={health.outcomes.by_category} />
              <Outcomes by="Decider" rows={health.outcomes.by_decider} />
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

/** Each card's figures add up to the number in its title. */
function Counts({ counts }: Pick<Health, 'counts'>) {
  const { total, active, proposed, superseded, deprecated, dismissed, fresh, stale, unscoped, unknown } = counts;
  return (
    <div class="health-cards wide">
      <Card title={count(total, 'entry', 'entries')}>
        <Figures
          of={{
            Active: active,
            Proposed: proposed,
            Superseded: superseded,
            Deprecated: deprecated,
            Dismissed: dismissed,
          }}
        />
      </Card>
      <Card title={`${count(active, 'active entry', 'active entries')}, by their files`}>
        <Figures of={{ Fresh: fresh, Stale: stale, 'No files named': unscoped, 'Not known': unknown }} />
      </Card>
    </div>
  );
}

function ConcernCard({ concern: { title, tone, advice, rows } }: { concern: Concern }) {
  const [shown, setShown] = useState(FIRST_ROWS);
  return (
    <Card title={title} actions={<Badge tone={tone}>{rows.length.toLocaleString('en')}</Badge>}>
      <p class="small muted">
        <InlineText text={advice} />
      </p>
      <ul class="plain-list health-rows">
        {rows.slice(0, shown).map(({ entry, text, detail }, index) => (
          <li key={index}>
            {entry ? (
              <span class="log-title">
                <EntryLink id={entry} name={text} />
              </span>
            ) : (
              <span class="mono prose">{text}</span>
            )}
            {detail && (
              <p class="small muted prose">
                <Message text={detail} />
              </p>
            )}
          </li>
        ))}
      </ul>
      {rows.length > shown && (
        <Button small onClick={() => setShown(shown + MORE_ROWS)}>
          Show {Math.min(MORE_ROWS, rows.length - shown)} more
        </Button>
      )}
    </Card>
  );
}

function Outcomes({ by, rows }: { by: string; rows: readonly OutcomeRow[] }) {
  if (rows.length === 0) return null;
  const title = `Outcomes by ${by.toLowerCase()}`;
  return (
    <Card title={title}>
      <Table label={title} columns={[by, ...RESULTS.map((result) => OUTCOMES[result].name), 'None yet']}>
        {rows.map((row) => (
          <tr key={row.name}>
            <th scope="row">{row.name}</th>
            {RESULTS.map((result) => (
              <td key={result} class="muted">
                {row[result] > 0 ? <Badge tone={OUTCOMES[result].tone}>{row[result]}</Badge> : 0}
              </td>
            ))}
            <td class="muted">{row.pending}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
