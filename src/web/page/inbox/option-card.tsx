import type { ComponentChildren } from 'preact';
import { WhatIfSummary } from '../map/what-if-summary.js';
import { href } from '../shell/router.js';
import { useApi } from '../shell/use-api.js';
import { Badge } from '../ui/badge.js';
import { FoldedMarkdown, Markdown } from '../ui/markdown.js';
import { Message } from '../ui/message.js';
import { Meter } from '../ui/meter.js';
import { Loaded } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import type { Question } from './items.js';

type Option = Pick<Question['options'][number], 'label'> & Partial<Question['options'][number]>;

// A high `risk` score means a safe option, so its bar is named for that.
const CRITERIA = [
  ['consistency', 'Consistency'],
  ['simplicity', 'Simplicity'],
  ['testability', 'Testability'],
  ['risk', 'Low risk'],
] as const;
const BEST_SCORE = 3;

interface Props {
  readonly option: Option;
  readonly showScores: boolean;
  readonly description?: string;
  /** Marks it out from the others, with this word. */
  readonly mark?: string | undefined;
  readonly action?: ComponentChildren;
  readonly whatIf?: ComponentChildren;
}

/** Its five parts are rows of the surrounding grid, so that they line up from one option to the next. */
export function OptionCard({ option, showScores, description, mark, action, whatIf }: Props) {
  const { label, title = '', evidence = [], vetoes = [] } = option;
  return (
    <li class={mark ? 'option marked' : 'option'}>
      <div class="stack tight">
        <div class="option-head">
          <h3>
            <span class="option-label">{label}</span> <Markdown inline text={title} />
          </h3>
          {mark && <Badge tone="accent">{mark}</Badge>}
        </div>
        {description && (
          <div class="muted small">
            <FoldedMarkdown text={description} />
          </div>
        )}
        {vetoes.map((veto) => (
          <p class="notice tone-bad small" key={veto}>
            <strong>Vetoed:</strong> <Message text={veto} />
          </p>
        ))}
      </div>
      <div>{showScores && <Scores option={option} marked={mark !== undefined} />}</div>
      <div class="option-action">{action}</div>
      <div>{whatIf}</div>
      <div>
        {evidence.length > 0 && (
          <>
            <h4 class="eyebrow">Evidence</h4>
            <ul class="option-evidence">
              {evidence.map((line, index) => (
                <li key={index}>
                  <Message text={line} />
                </li>
              ))}
            </ul>
          </>
        )}
      </div>
    </li>
  );
}

/** Scores that are the same for every option help nobody to choose. */
export function scoresDiffer(options: readonly Pick<Option, 'scores'>[]): boolean {
  return CRITERIA.some(([criterion]) => new Set(options.map(({ scores }) => scores?.[criterion])).size > 1);
}

function Scores({ option: { scores, total }, marked }: { option: Option; marked: boolean }) {
  if (!scores) return null;
  return (
    <dl class="option-scores">
      {CRITERIA.map(([criterion, name]) => (
        <div key={criterion}>
          <dt>{name}</dt>
          <dd>
            <Meter value={scores[criterion]} max={BEST_SCORE} tone={marked ? 'accent' : 'info'} />
            {scores[criterion]}
          </dd>
        </div>
      ))}
      <div class="option-total">
        <dt>Total</dt>
        <dd>
          <span>
            {total} <span class="muted">of {CRITERIA.length * BEST_SCORE}</span>
          </span>
        </dd>
      </div>
    </dl>
  );
}

/** What choosing one option would do to the architecture, and what depends on it. */
export function OptionWhatIf({ decision, label }: { decision: string; label: string }) {
  const select = [`${decision}=${label}`];
  const whatIf = useApi('/api/what-if', { select });
  return (
    <div class="option-what-if">
      <div class="option-head">
        <h4 class="eyebrow">What if</h4>
        <a class="small" href={href('map', undefined, { select })}>
          On the map<span class="sr-only">: option {label}</span>
        </a>
      </div>
      {whatIf.error ? (
        <p class="muted small">
          <InlineText text={whatIf.error.message} />
        </p>
      ) : (
        <Loaded resource={whatIf}>{(result) => <WhatIfSummary result={result} limit={3} omit="Vetoed" />}</Loaded>
      )}
    </div>
  );
}
