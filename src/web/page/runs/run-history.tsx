import type { RunList, RunRow } from '../../../inbox/index.js';
import { sentenceCase } from '../decisions/wording.js';
import { useApi } from '../shell/use-api.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Figures, Table } from '../ui/controls.js';
import { Diagnostics } from '../ui/diagnostics.js';
import { EmptyState, Loaded } from '../ui/states.js';
import { RunReport } from './run-report.js';
import { formatHosts, runLink, useRunTime } from './run-summary.js';
import { chooseTone, cost, duration, formatTime, spending, tokens } from './wording.js';

export function RunHistory({ chosen }: { chosen: string | null }) {
  return (
    <Loaded resource={useApi('/api/runs', {})}>
      {({ runs, spent, loops, diagnostics }) => {
        const shown = Number(chosen) || runs[0]?.run;
        return (
          <div class="stack">
            <Diagnostics list={diagnostics} />
            {runs.length === 0 ? (
              <EmptyState title="No run yet" icon="runs" command="tiebreak run">
                What each run did and cost appears here.
              </EmptyState>
            ) : (
              <Card class="stack">
                <Figures of={{ 'Runs kept': runs.length, 'Work time': duration(spent.seconds), ...spending(spent) }} />
                <Table label="Runs" columns={['Run', 'State', 'Started', 'Host', 'Issues', 'Time', 'Tokens', 'Cost']}>
                  {runs.map((run) => (
                    <Row key={run.run} run={run} isShown={run.run === shown} />
                  ))}
                </Table>
              </Card>
            )}
            {loops.length > 0 && <Loops loops={loops} />}
            {shown && <RunReport key={shown} run={shown} />}
          </div>
        );
      }}
    </Loaded>
  );
}

function Row({ run, isShown }: { run: RunRow; isShown: boolean }) {
  const time = useRunTime(run);
  const counts = Object.entries(run.counts).map(([state, amount]) => `${amount} ${sentenceCase(state).toLowerCase()}`);
  return (
    <tr class="unbroken">
      <th scope="row">
        <a class="run-link" href={runLink(run.run)} aria-current={isShown ? 'true' : undefined}>
          Run {run.run}
        </a>
      </th>
      <td>
        <Badge tone={chooseTone(run.state)}>{sentenceCase(run.state)}</Badge>
      </td>
      <td>{formatTime(run.started_at)}</td>
      <td>{formatHosts(run)}</td>
      <td>{counts.join(', ') || 'None'}</td>
      <td>{time}</td>
      <td>{tokens(run.spent)}</td>
      <td>{cost(run.spent)}</td>
    </tr>
  );
}

function Loops({ loops }: Pick<RunList, 'loops'>) {
  return (
    <Card title="Loops under way">
      <Table label="Loops under way" columns={['Loop', 'State', 'Status']}>
        {loops.map(({ loop, status, current_state: state }) => (
          <tr key={loop}>
            <th scope="row">{loop}</th>
            <td>{state}</td>
            <td>
              <Badge tone={chooseTone(status)}>{sentenceCase(status)}</Badge>
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
