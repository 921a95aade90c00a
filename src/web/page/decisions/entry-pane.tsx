import type { EntryDetail } from '../../../inbox/index.js';
import { DraftScope } from '../shell/drafts.js';
import { href } from '../shell/router.js';
import { useApi } from '../shell/use-api.js';
import { Card } from '../ui/card.js';
import { Facts } from '../ui/controls.js';
import { Markdown } from '../ui/markdown.js';
import { Message } from '../ui/message.js';
import { Part } from '../ui/part.js';
import { Loaded, Notice } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import { EntryActions } from './entry-actions.js';
import { EntryBadges } from './entry-badges.js';
import { Evidence, Options, Scope } from './entry-grounds.js';
import { History, Lineage, Links } from './entry-relations.js';
import type { Filters } from './filters.js';
import { formatActor, formatDay, OUTCOMES, shortId } from './wording.js';
import './entry.css';

export function EntryPane({ id, filters }: { id: string; filters: Filters }) {
  return (
    <Card class="entry-pane">
      <Loaded resource={useApi('/api/entry', { id })}>
        {(entry) => (
          <article class="stack">
            <div class="stack tight">
              <div class="row">
                <EntryBadges entry={entry} inFull />
              </div>
              <h2>
                <InlineText text={entry.title || entry.statement || shortId(entry.id)} />
              </h2>
              <Byline entry={entry} />
            </div>
            {entry.superseded_by?.map((successor) => (
              <Notice key={successor} tone="neutral">
                This no longer binds. <a href={href('decisions', successor, filters)}>See what replaced it</a>.
              </Notice>
            ))}
            <DraftScope.Provider value={`entry ${entry.id}`}>
              <EntryActions entry={entry} />
            </DraftScope.Provider>
            <Story entry={entry} />
            <Options entry={entry} />
            <Lineage entry={entry} filters={filters} />
            <Links entry={entry} filters={filters} />
            <Evidence entry={entry} />
            <Scope entry={entry} />
            <History entry={entry} />
            <Record entry={entry} />
          </article>
        )}
      </Loaded>
    </Card>
  );
}

function Byline({ entry: { timestamp, decided_by: by, issue } }: { entry: EntryDetail }) {
  return (
    <p class="small muted">
      {formatDay(timestamp)}
      {by && ` · decided by ${formatActor(by)}`}
      {issue && ' · '}
      {issue && <a href={href('runs', issue)}>{issue}</a>}
    </p>
  );
}

function Story({ entry }: { entry: EntryDetail }) {
  const { outcome, title, statement } = entry;
  const parts = {
    Question: entry.question?.text !== title && entry.question?.text,
    [entry.type === 'rule' ? 'Rule' : 'Choice']: title && title !== statement && statement,
    Context: entry.context,
    Why: entry.rationale,
    Consequences: entry.consequences,
    'Rejected alternatives': !entry.options?.length && entry.alternatives_rejected,
    Outcome:
      outcome &&
      `**${OUTCOMES[outcome.result].name}**, as of ${formatDay(outcome.measured_at)}. ${outcome.notes ?? ''}`,
  };
  return (
    <>
      {Object.entries(parts).map(
        ([name, text]) =>
          text && (
            <Part key={name} title={name}>
              {text.includes('\n') ? (
                <Markdown text={text} />
              ) : (
                <p class="prose">
                  <Message text={text} />
                </p>
              )}
            </Part>
          ),
      )}
    </>
  );
}

function Record({ entry }: { entry: EntryDetail }) {
  const { id, category, labels, source, confirmed_by: confirmer, stored_at: place } = entry;
  const filter = (key: string, value: string) => (
    <a key={value} href={href('decisions', undefined, { [key]: value })}>
      {value}
    </a>
  );
  return (
    <div class="entry-record">
      <Facts
        of={{
          Category: category && filter('category', category),
          Labels: labels.length > 0 && <span class="row">{labels.map((label) => filter('label', label))}</span>,
          Source: source,
          'Confirmed by': confirmer && formatActor(confirmer),
          Id: <span class="mono">{id}</span>,
          'Stored in': <span class="mono">{place.line > 1 ? `${place.path}:${place.line}` : place.path}</span>,
        }}
      />
    </div>
  );
}
