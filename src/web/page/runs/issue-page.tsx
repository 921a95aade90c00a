import type { IssueTimeline } from '../../../inbox/index.js';
import { EntryList } from '../decisions/entry-list.js';
import { sentenceCase } from '../decisions/wording.js';
import { href } from '../shell/router.js';
import { useApi } from '../shell/use-api.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Figures } from '../ui/controls.js';
import { Diagnostics } from '../ui/diagnostics.js';
import { Icon } from '../ui/icon.js';
import { FoldedMarkdown } from '../ui/markdown.js';
import { Message } from '../ui/message.js';
import { EmptyState, Loaded } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import { Machine } from './machine.js';
import { Timeline } from './timeline.js';
import { chooseTone, duration, spending } from './wording.js';

export function IssuePage({ id, text }: { id: string; text: string }) {
  const timeline = useApi('/api/timeline', { id });
  return (
    <div class="stack">
      <a class="back-link" href={href('runs', undefined, { q: text })}>
        <Icon name="back" /> All issues
      </a>
      <Diagnostics list={timeline.data?.diagnostics ?? []} />
      {!timeline.data && timeline.error?.message.includes('not found') ? (
        <EmptyState title="Issue not found">The backlog has no {id}.</EmptyState>
      ) : (
        <Loaded resource={timeline}>{(data) => <Issue {...data} />}</Loaded>
      )}
    </div>
  );
}

function Issue({ issue, text, events, decisions, spent }: IssueTimeline) {
  const { id, title, column, state, reason, priority, path, confidence, outcome, has_work } = issue;
  const isWaiting = column === 'waiting' || column === 'held';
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
              <Badge tone={chooseTone(column)}>{sentenceCase(state ?? column)}</Badge>
            </div>
            <h2>
              <InlineText text={title} />
            </h2>
            {reason && (
              <p class="prose">
                <Message text={reason} />
              </p>
            )}
          </div>
          {(isWaiting || has_work) && (
            <div class="row">
              {isWaiting && (
                <a class="button primary" href={href('inbox', id)}>
                  Open in the inbox
                </a>
              )}
              {has_work && (
                <a class="button" href={href('review', id)}>
                  Review the work
                </a>
              )}
            </div>
          )}
          <Figures of={{ ...scores, 'Work time': duration(spent.seconds), ...spending(spent) }} />
        </Card>
        <Card title="The issue">
          <FoldedMarkdown text={text} />
          <p class="small muted mono prose issue-path">{path}</p>
        </Card>
        <Machine
          caption={state ? `Now: ${sentenceCase(state).toLowerCase()}` : 'No run holds this issue now.'}
          current={state ? [state] : []}
          path={events.filter(({ run, kind }) => run === issue.run && kind !== 'person')}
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
