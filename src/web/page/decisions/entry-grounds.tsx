// What an entry rests on, and what it governs.

import type { EntryOption } from '../../../decisions/index.js';
import type { EntryDetail } from '../../../inbox/index.js';
import { scoresDiffer } from '../inbox/option-card.js';
import { href } from '../shell/router.js';
import { Badge } from '../ui/badge.js';
import { Facts } from '../ui/controls.js';
import { Message } from '../ui/message.js';
import { Meter } from '../ui/meter.js';
import { Part } from '../ui/part.js';
import { count, InlineText } from '../ui/text.js';
import { formatDay, sentenceCase } from './wording.js';

const TOP_SCORE = 12;
const PATHS_SHOWN = 12;

// A high `risk` score means a safe option.
const criterion = (name: string) => (name === 'risk' ? 'Low risk' : sentenceCase(name));

type Props = { readonly entry: EntryDetail };

export function Options({ entry: { id, options = [], selected, status } }: Props) {
  if (options.length === 0) return null;
  const whatIf = ({ label }: EntryOption) => href('map', undefined, { select: `${id}=${label}` });
  return (
    <Part title="Options">
      {options.map((option) => {
        const { label, title, total, scores, rationale, evidence = [], vetoes = [] } = option;
        const chosen = label === selected;
        const points = Object.entries(scores ?? {}).map(([name, score]) => `${criterion(name)}\u00a0${score}`);
        return (
          <div key={label} class={`entry-option ${chosen ? 'chosen' : ''}`}>
            <div class="row">
              <strong>
                {label}. <InlineText text={title} />
              </strong>
              {chosen && <Badge tone="good">Chosen</Badge>}
              {vetoes.length > 0 && <Badge tone="bad">Against a rule</Badge>}
              {!chosen && status === 'active' && (
                <a class="small" href={whatIf(option)} aria-label={`What if ${title}`}>
                  What if?
                </a>
              )}
            </div>
            {total !== undefined && scoresDiffer(options) && (
              <div class="row small muted">
                <Meter value={total} max={TOP_SCORE} tone={chosen ? 'good' : 'neutral'} />
                {[`${total} of ${TOP_SCORE}`, ...points].join(' · ')}
              </div>
            )}
            {[rationale ?? [], vetoes, evidence].flat().map((text) => (
              <p key={text} class="small muted prose">
                <Message text={text} />
              </p>
            ))}
          </div>
        );
      })}
    </Part>
  );
}

export function Evidence({ entry: { evidence = [], refs = [], reconciliation } }: Props) {
  const rows: NonNullable<EntryDetail['evidence']> = [...evidence, ...(reconciliation?.citations ?? []), ...refs];
  if (rows.length === 0 && !reconciliation) return null;
  return (
    <Part title="Evidence">
      {reconciliation && (
        <p class="prose">
          <strong>{reconciliation.state === 'proven' ? 'Borne out by the work. ' : 'Not yet borne out. '}</strong>
          <InlineText text={[reconciliation.reason, ...reconciliation.deviations].join('\n')} />
        </p>
      )}
      {rows.map(({ quote, path, commit, heading, source, verdict, state }, index) => (
        <figure key={index} class="entry-quote">
          {quote && (
            <blockquote class="prose">
              <InlineText text={quote} />
            </blockquote>
          )}
          <figcaption class="row small muted">
            <span class="mono prose">{path ?? commit?.slice(0, 10) ?? source}</span>
            {heading && <span>{heading}</span>}
            {state === 'unresolved' && <Badge tone="bad">No longer in the file</Badge>}
            {verdict === 'unverified' && <Badge tone="warn">Quote not verified</Badge>}
            {verdict === 'fuzzy' && <Badge>Close match</Badge>}
          </figcaption>
        </figure>
      ))}
    </Part>
  );
}

export function Scope({ entry }: Props) {
  const { check, expires, staleness } = entry;
  const { state, changed, files } = staleness;
  const facts = {
    Files: codes(entry.files ?? entry.paths),
    'When changed': codes(entry.if_changed),
    'Then check': codes(entry.then_check),
    'Checked in': codes(check?.paths),
    Forbids: codes(check?.forbid ?? check?.forbid_code),
    'No import of': codes(check?.forbid_import),
    'No dependency on': codes(check?.forbid_dependency),
    Frozen: check?.frozen && 'Nothing there may change.',
    Requires: codes(check?.require),
    Command: codes(check?.command),
    Expires: expires && formatDay(expires),
    Staleness: (state === 'fresh' || state === 'stale') && (
      <>
        <Badge tone={state === 'stale' ? 'warn' : 'good'}>{sentenceCase(state)}</Badge> {changed.length} of{' '}
        {count(files, 'file')} changed since it was recorded
      </>
    ),
    Changed: codes(changed),
  };
  if (!Object.values(facts).some(Boolean)) return null;
  return (
    <Part title="What it governs">
      <Facts of={facts} />
    </Part>
  );
}

function codes(given: string | readonly string[] = []) {
  const all = [given].flat();
  if (all.length === 0) return null;
  return (
    <span class="row">
      {all.slice(0, PATHS_SHOWN).map((text) => (
        <code key={text}>{text}</code>
      ))}
      {all.length > PATHS_SHOWN && `and ${all.length - PATHS_SHOWN} more`}
    </span>
  );
}
