import type { WhatIfResult } from '../../../graph/index.js';
import { Card } from '../ui/card.js';
import { Notice } from '../ui/states.js';
import { count, InlineText } from '../ui/text.js';
import { WhatIfSummary } from './what-if-summary.js';

/** The what-if in words, beside the drawing of it. */
export function Outcome({ result }: { result: WhatIfResult }) {
  if (result.switched.length === 0) return null;
  const titleOf = (id: string, label: string | null, accepted?: string) => {
    const options = result.decisions.find((decision) => decision.id === id)?.options;
    return (
      options?.find((option) => option.label === label)?.title ||
      (label ?? (accepted === undefined ? 'Not decided' : 'As accepted'))
    );
  };
  const receipt = (
    <span class="muted small" title={result.receipt}>
      Receipt <code>{result.receipt.replace(/^sha256:/, '').slice(0, 12)}</code>
    </span>
  );
  return (
    <Card title="What would change" actions={receipt} class="map-outcome">
      <ul class="plain-list map-switched">
        {result.switched.map(({ decision, from, to, accepted }) => (
          <li key={decision}>
            <span class="muted">
              <InlineText text={titleOf(decision, from, accepted)} /> →
            </span>{' '}
            <InlineText text={titleOf(decision, to)} />
          </li>
        ))}
      </ul>
      <WhatIfSummary result={result} limit={6} />
    </Card>
  );
}

/** Conflicts and broken assumptions that no switch has caused. */
export function StandingFaults({ result }: { result: WhatIfResult }) {
  const messagesOf = (side: WhatIfResult['appeared']) =>
    [...side.conflicts, ...side.invalid_assumptions].map(({ message }) => message);
  const told = new Set(result.switched.length > 0 ? messagesOf(result.appeared) : []);
  const standing = [...new Set(messagesOf(result))].filter((message) => !told.has(message));
  if (standing.length === 0) return null;
  return (
    <Notice>
      <details open={standing.length <= 2}>
        <summary>{count(standing.length, 'problem')} in the graph</summary>
        <ul>
          {standing.map((message) => (
            <li key={message}>
              <InlineText text={message} />
            </li>
          ))}
        </ul>
      </details>
    </Notice>
  );
}
