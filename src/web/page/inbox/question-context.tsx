import type { Queries } from '../../api.js';
import { OUTCOMES } from '../decisions/wording.js';
import { href } from '../shell/router.js';
import { type Resource, useApi } from '../shell/use-api.js';
import { Badge } from '../ui/badge.js';
import { FoldedMarkdown } from '../ui/markdown.js';
import { Part } from '../ui/part.js';
import { Loaded } from '../ui/states.js';
import { count, InlineText } from '../ui/text.js';
import type { Question } from './items.js';

type Found = Queries['/api/precedents']['output'];

const FIRST_ENTRIES = 3;
// A mined record's statement is its whole body.
const LONGEST_STATEMENT = 200;

export function Precedents({ resource }: { resource: Resource<Found> }) {
  return (
    <Part title="Precedents">
      <Loaded resource={resource}>
        {({ decisions, rules }) => {
          if (decisions.length + rules.length === 0) return <p class="muted">The log says nothing on this yet.</p>;
          const first = [decisions, rules].flatMap((entries) => entries.slice(0, FIRST_ENTRIES));
          const rest = [decisions, rules].flatMap((entries) => entries.slice(FIRST_ENTRIES));
          return (
            <>
              <Entries entries={first} />
              {rest.length > 0 && (
                <details>
                  <summary class="muted small">{rest.length} more</summary>
                  <Entries entries={rest} />
                </details>
              )}
            </>
          );
        }}
      </Loaded>
    </Part>
  );
}

function Entries({ entries }: { entries: Found['rules'] }) {
  return (
    <ul class="plain-list inbox-entries">
      {entries.map(({ id, type, enforcement, title, statement, outcome }) => (
        <li key={id}>
          <Badge tone={enforcement === 'required' ? 'warn' : 'neutral'}>
            {enforcement === 'required' ? 'required' : type}
          </Badge>
          <span>
            <a class="inbox-entry" href={href('decisions', id)}>
              <InlineText text={statement.length > LONGEST_STATEMENT ? title : statement} />
            </a>{' '}
            {outcome && <Badge tone={OUTCOMES[outcome.result].tone}>{OUTCOMES[outcome.result].name}</Badge>}
          </span>
        </li>
      ))}
    </ul>
  );
}

export function Unblocks({ question: { id, holds_up } }: { question: Question }) {
  return (
    <Part title="Unblocks">
      <p>
        {holds_up.length === 0
          ? `Only ${id}: no other issue waits for it.`
          : `${id}, and ${count(holds_up.length, 'issue that waits', 'issues that wait')} for it:`}
      </p>
      <div class="row">
        {holds_up.map((issue) => (
          <a key={issue} class="button small" href={href('runs', issue)}>
            {issue}
          </a>
        ))}
      </div>
    </Part>
  );
}

export function IssueText({ id }: { id: string }) {
  return (
    <Part title="The issue">
      <Loaded resource={useApi('/api/timeline', { id })}>
        {({ issue, text }) => (
          <>
            <FoldedMarkdown text={text} />
            <p class="muted small mono prose">{issue.path}</p>
          </>
        )}
      </Loaded>
    </Part>
  );
}
