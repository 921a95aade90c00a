// What the checks showed of a piece of work, and what the reviewer made of it.
import type { ComponentChildren } from 'preact';
import { formatActor } from '../decisions/wording.js';
import { useApi } from '../shell/use-api.js';
import type { Tone } from '../ui/badge.js';
import { Icon, type IconName } from '../ui/icon.js';
import { EntryLink, Message } from '../ui/message.js';
import { Part } from '../ui/part.js';
import { count, InlineText } from '../ui/text.js';
import type { ShownWork } from './work-states.js';

type Work = NonNullable<ShownWork['work']>;
type Criterion = Work['criteria'][number];
type Mark = Criterion['verdict'] | 'note';

const FIRST_TESTS = 5;
const MARKS: Readonly<Record<Mark, { icon: IconName; tone: Tone; name: string }>> = {
  met: { icon: 'check', tone: 'good', name: 'Met' },
  unmet: { icon: 'close', tone: 'bad', name: 'Not met' },
  unclear: { icon: 'alert', tone: 'warn', name: 'Unclear' },
  note: { icon: 'decisions', tone: 'neutral', name: 'Note' },
};

export function Proof({ work }: { work: Work | null }) {
  if (!work) {
    return (
      <Part title="Proof">
        <p class="muted">This clone has no record of its checks.</p>
      </Part>
    );
  }
  const { commands, fixed, failing, flaky = [], still_passing, exempt, unchecked } = work.evidence;
  const refusals = work.findings.filter(({ blocks }) => blocks === 'refuse');
  return (
    <Part title="Proof">
      <ul class="plain-list checks">
        {commands.map((command) => (
          <Check key={command} mark="met">
            <code>{command}</code> passed
          </Check>
        ))}
        <Tests
          mark="met"
          names={fixed}
          one="test failed before and passes now"
          many="tests failed before and pass now"
        />
        {still_passing !== undefined && (
          <Check mark="met">{count(still_passing, 'test still passes', 'tests still pass')}</Check>
        )}
        {failing.length > 0 && <Check mark="unmet">{count(failing.length, 'test fails', 'tests fail')}</Check>}
        {failing.length === 0 && refusals.length > 0 && <Check mark="unmet">The checks refused it</Check>}
        <Tests
          mark="unclear"
          names={flaky}
          one="test passed only when run again"
          many="tests passed only when run again"
        />
        {exempt && <Check mark="note">No test has to show the change: {exempt}</Check>}
        {unchecked.map((sentence) => (
          <Check key={sentence} mark="unclear">
            Not checked: <Message text={sentence} />
          </Check>
        ))}
        {work.approved_by && <Check mark="note">Approved by {work.approved_by}</Check>}
      </ul>
    </Part>
  );
}

function Tests({ mark, names, one, many }: { mark: Mark; names: readonly string[]; one: string; many: string }) {
  if (names.length === 0) return null;
  return (
    <Check mark={mark}>
      {count(names.length, one, many)}
      <p class="small muted prose">{names.slice(0, FIRST_TESTS).join('\n')}</p>
      {names.length > FIRST_TESTS && (
        <details class="small muted">
          <summary>{names.length - FIRST_TESTS} more</summary>
          <p class="prose">{names.slice(FIRST_TESTS).join('\n')}</p>
        </details>
      )}
    </Check>
  );
}

export function FailingTests({ tests }: { tests: Work['evidence']['failing'] }) {
  if (tests.length === 0) return null;
  return (
    <Part title="Failing tests">
      {tests.map(({ name, output }, index) => (
        <details key={index} class="review-box" open={index < FIRST_TESTS}>
          <summary class="tone-bad">
            <Icon name="close" /> {name}
          </summary>
          <pre>{output || 'It printed nothing.'}</pre>
        </details>
      ))}
    </Part>
  );
}

export function Criteria({ work: { criteria, reviewed_by } }: { work: Work }) {
  return (
    <Part title="Criteria">
      <Judged criteria={criteria} />
      <p class="small muted">
        {reviewed_by ? `Reviewed by the ${reviewed_by} host.` : 'No model has reviewed it against the issue.'}
      </p>
    </Part>
  );
}

/** The issue's answers as the log has them, and whether the reviewer found each answer and rule followed. */
export function Decisions({ issue, judged }: { issue: string; judged: readonly Criterion[] }) {
  const entries = useApi('/api/entries', { issue, status: ['active'] }).data?.entries ?? [];
  if (entries.length + judged.length === 0) return null;
  const answers = entries.map((entry) => ({
    ...entry,
    review: judged.find(({ text }) => entry.question && text.startsWith(`${entry.question.text} → ${entry.statement}`)),
  }));
  return (
    <Part title="Decisions behind it">
      <ul class="plain-list checks">
        {answers.map(({ id, title, question, decided_by: by, review }) => (
          <Check key={id} mark={review?.verdict ?? 'note'}>
            <EntryLink id={id} name={title} />
            <p class="small muted">
              <InlineText
                text={[question?.text, by && `Decided by ${formatActor(by)}.`, review?.reason]
                  .filter(Boolean)
                  .join(' ')}
              />
            </p>
          </Check>
        ))}
      </ul>
      <Judged criteria={judged.filter((one) => !answers.some(({ review }) => review === one))} />
    </Part>
  );
}

function Judged({ criteria }: { criteria: readonly Criterion[] }) {
  if (criteria.length === 0) return null;
  return (
    <ul class="plain-list checks">
      {criteria.map(({ text, verdict, reason, place }, index) => (
        <Check key={index} mark={verdict}>
          <Message text={text} />
          <p class="small muted">
            <InlineText text={reason} /> {place && <code>{place}</code>}
          </p>
        </Check>
      ))}
    </ul>
  );
}

function Check({ mark, children }: { mark: Mark; children: ComponentChildren }) {
  const { icon, tone, name } = MARKS[mark];
  return (
    <li class={`tone-${tone}`}>
      <span role="img" aria-label={name} title={name}>
        <Icon name={icon} />
      </span>
      <div>{children}</div>
    </li>
  );
}
