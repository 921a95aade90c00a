// How an entry stands to others, and to its earlier self.

import type { EntryDetail } from '../../../inbox/index.js';
import { href } from '../shell/router.js';
import { useApi } from '../shell/use-api.js';
import { Part } from '../ui/part.js';
import { InlineText } from '../ui/text.js';
import type { Filters } from './filters.js';
import { formatActor, formatDay, STATUS_TONES, sentenceCase, shortId } from './wording.js';

interface Props {
  readonly entry: EntryDetail;
  readonly filters: Filters;
}

const INCOMING: Readonly<Record<string, string>> = { refines: 'Refined by', rule_ref: 'Lifted by' };

export function Lineage({ entry, filters }: Props) {
  if (entry.lineage.length < 2) return null;
  return (
    <Part title="Lineage">
      <ol class="steps">
        {entry.lineage.map(({ id, title, statement, status, timestamp }) => {
          const text = <InlineText text={title || statement || shortId(id)} />;
          return (
            <li key={id} class={`tone-${STATUS_TONES[status]}`}>
              {id === entry.id ? <strong>{text}</strong> : <a href={href('decisions', id, filters)}>{text}</a>}
              <p class="small muted">
                {formatDay(timestamp)} · {status}
                {id === entry.id && ' · this entry'}
              </p>
            </li>
          );
        })}
      </ol>
    </Part>
  );
}

export function Links({ entry: { links = {}, rule_ref: lifted, linked_from: incoming }, filters }: Props) {
  const outgoing = (['refines', 'relates_to', 'conflicts_with'] as const).flatMap((kind) =>
    (links[kind] ?? []).map((id) => ({ id, kind: sentenceCase(kind) })),
  );
  if (lifted) outgoing.unshift({ id: lifted, kind: 'Exception to' });
  if (outgoing.length + incoming.length === 0) return null;
  const row = (kind: string, id: string, statement?: string) => (
    <li key={`${kind} ${id}`}>
      <span class="muted">{kind} </span>
      <a href={href('decisions', id, filters)}>{statement ? <InlineText text={statement} /> : <Statement id={id} />}</a>
    </li>
  );
  return (
    <Part title="Related">
      <ul class="plain-list stack tight">
        {outgoing.map(({ kind, id }) => row(kind, id))}
        {incoming.map(({ link, id, title, statement }) =>
          row(INCOMING[link] ?? sentenceCase(link), id, title || statement),
        )}
      </ul>
    </Part>
  );
}

function Statement({ id }: { id: string }) {
  const { data } = useApi('/api/entry', { id });
  return <InlineText text={data?.title || data?.statement || shortId(id)} />;
}

export function History({ entry: { history = [] } }: Pick<Props, 'entry'>) {
  if (history.length === 0) return null;
  return (
    <Part title="History">
      <ol class="steps">
        {history.map(({ at, by, action, note, old }, index) => {
          const earlier = Object.entries(old).filter(([, value]) => value !== null);
          return (
            <li key={index}>
              <strong>{sentenceCase(action)}</strong>{' '}
              <span class="small muted">
                {formatDay(at)} · {formatActor(by)}
              </span>
              {note && <p class="prose">{note}</p>}
              {earlier.length > 0 && (
                <details class="small muted">
                  <summary>Earlier values</summary>
                  <pre>{earlier.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join('\n')}</pre>
                </details>
              )}
            </li>
          );
        })}
      </ol>
    </Part>
  );
}
