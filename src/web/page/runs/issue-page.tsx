import type { IssueTimeline } from '../../../inbox/index.js';
import { EntryList } from '../decisions/entry-list.js';
import { Figures } from '../decisions/parts.js';
import { sentenceCase } from '../decisions/wording.js';
import { href } from '../shell/router.js';
import { useApi } from '../shell/use-api.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Icon } from '../ui/icon.js';
import { EmptyState, Loaded } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import { Machine } from './machine.js';
import { Timeline } from './timeline.js';
import { duration, spending, toneOf } from './wording.js';

export function IssuePage({ id, text }: { id: string; text: string }) {
  return (
    <div class="stack">
      <a class="back-link" href={href('runs', undefined, { q: text })}>
        <Icon name="back" /> All issues
      </a>
      <Loaded resource={useApi('/api/timeline', { id })}>{(timeline) => <Issue {...timeline} />}</Loaded>
    </div>
  );
}

function Issue({ issue, summary, events, decisions, spent }: IssueTimeline) {
  const { id, title, column, state, reason, priority, path, confidence, outcome } = issue;
  const scores = {
    ...(confidence !== null && { Readiness: confidence }),
    ...(outcome !== null && { Outcome: outcome }),
  };
  return (
    <div class="issue-page">
      <div class="stack">
        <Card class="stack">
          <div class="stack tight">
            <div class="row small muted">
              <span>{id}</span>
              <span>{priority}</span>
              <Badge tone={toneOf(column)}>{sentenceCase(state ?? column)}</Badge>
            </div>
            <h2>
              <InlineText text={title} />
            </h2>
            {[summary, reason].map(
              (words) =>
                words && (
                  <p key={words} class="prose muted">
                    <InlineText text={words} />
                  </p>
                ),
            )}
            <p class="small muted mono prose">{path}</p>
          </div>
          {column === 'waiting' && (
            <div>
              <a class="button primary" href={href('inbox', id)}>
                Open in the inbox
              </a>
            </div>
          )}
          <Figures of={{ ...scores, 'Work time': duration(spent.seconds), ...spending(spent) }} />
        </Card>
        <Machine
          caption={state ? `Now: ${sentenceCase(state).toLowerCase()}` : 'No run holds this issue now.'}
          current={state ? [state] : []}
          path={events.filter(({ run }) => run === issue.run)}
        />
        {decisions.length > 0 && (
          <Card class="issue-decisions" title="Decisions">
            <EntryList entries={decisions} />
          </Card>
        )}
      </div>
      <Card title="Timeline">
        {events.length > 0 ? (
          <Timeline events={events} />
        ) : (
          <EmptyState
            title="No steps recorded"
            icon="runs"
            {...(column === 'open' && { command: `tiebreak run ${id}` })}
          >
            Each step appears here as a run takes it.
          </EmptyState>
        )}
      </Card>
    </div>
  );
}
