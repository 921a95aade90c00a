import { useState } from 'preact/hooks';
import type { Board, Card as IssueCard } from '../../../inbox/index.js';
import { sentenceCase } from '../decisions/wording.js';
import { href, navigate } from '../shell/router.js';
import { useApi } from '../shell/use-api.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { SearchField } from '../ui/controls.js';
import { Diagnostics } from '../ui/diagnostics.js';
import { EmptyState, Loaded } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import { Machine } from './machine.js';
import { RunSummary } from './run-summary.js';
import { chooseTone, cost, formatTime } from './wording.js';

const FIRST_CARDS = 20;
const MORE_CARDS = 50;
// These keep their place when empty, so that the board does not jump as an issue passes through.
const STANDING: Readonly<Record<string, string>> = {
  working: 'Nothing is under way.',
  waiting: 'No question waits for you.',
  done: 'Nothing has landed yet.',
};

export function Backlog({ text }: { text: string }) {
  const [limit, setLimit] = useState(FIRST_CARDS);
  const board = useApi('/api/board', { limit, text }, { keep: true });
  const search = (q: string) => navigate(href('runs', undefined, { q }), { replace: true });
  const { run, states = {}, columns = [] } = board.data ?? {};
  const working = columns.find(({ name }) => name === 'working')?.cards ?? [];
  const isEmpty = columns.every(({ total }) => total === 0);
  if (board.data?.diagnostics.length === 0 && !board.loading && isEmpty && !text && !run) {
    return (
      <EmptyState
        title="The backlog is empty"
        icon="runs"
        command={'tiebreak issues create --type FEAT --title "What to do"'}
      >
        Write a first issue, then start a run.
      </EmptyState>
    );
  }
  return (
    <div class="stack">
      <Diagnostics list={board.data?.diagnostics ?? []} />
      {board.data && <RunSummary run={run ?? null} />}
      <SearchField label="Find an issue" value={text} onSearch={search} />
      <Loaded resource={board}>
        {() =>
          isEmpty ? (
            <EmptyState title="No issue matches">Search by id, title or label, with fewer words.</EmptyState>
          ) : (
            <>
              <Columns columns={columns} text={text} more={() => setLimit(limit + MORE_CARDS)} />
              <Machine
                caption="Issues in each state. A step under way is lit."
                counts={states}
                current={working.flatMap(({ state }) => state ?? [])}
              />
            </>
          )
        }
      </Loaded>
    </div>
  );
}

function Columns({ columns, text, more }: { columns: Board['columns']; text: string; more: () => void }) {
  return (
    <div class="board">
      {columns
        .filter(({ name, total }) => total > 0 || (!text && STANDING[name]))
        .map(({ name, total, cards }) => (
          <section key={name} class={`board-column tone-${chooseTone(name)}`} aria-label={sentenceCase(name)}>
            <h2>
              {sentenceCase(name)} <span class="muted">{total.toLocaleString('en')}</span>
            </h2>
            <ul class="plain-list">
              {cards.map((card) => (
                <li key={card.path}>
                  <Issue card={card} text={text} />
                </li>
              ))}
              {total === 0 && <li class="small muted board-note">{STANDING[name]}</li>}
              {total > cards.length && (
                <li>
                  <Button small variant="quiet" onClick={more}>
                    Show {Math.min(MORE_CARDS, total - cards.length)} more
                  </Button>
                </li>
              )}
            </ul>
          </section>
        ))}
    </div>
  );
}

function Issue({ card, text }: { card: IssueCard; text: string }) {
  const { id, title, priority, column, state, spent } = card;
  const reason = card.wake_at ? `Rate limited until ${formatTime(card.wake_at)}.` : card.reason;
  return (
    <a class="board-card" href={href('runs', id, { q: text })}>
      <span class="row small muted">
        <span class="board-id">{id}</span>
        <span>{priority}</span>
        {spent && spent.cost_usd > 0 && <span>{cost(spent)}</span>}
        {column === 'working' && state && <Badge tone="accent">{sentenceCase(state)}</Badge>}
      </span>
      <span class="board-title">
        <InlineText text={title} />
      </span>
      {reason && (
        <span class="small muted board-reason">
          <InlineText text={reason} />
        </span>
      )}
    </a>
  );
}
