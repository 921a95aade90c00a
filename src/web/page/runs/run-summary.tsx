import { useEffect, useState } from 'preact/hooks';
import type { RunRow } from '../../../inbox/index.js';
import { sentenceCase } from '../decisions/wording.js';
import { href } from '../shell/router.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Figures } from '../ui/controls.js';
import { Notice } from '../ui/states.js';
import { InlineText } from '../ui/text.js';
import { chooseTone, duration, formatTime, spending } from './wording.js';

const ADVICE: Partial<Record<RunRow['state'], string>> = {
  interrupted: 'Its process died. The command that started it resumes it.',
  stopped: 'The command that started it resumes it.',
  exhausted: 'It reached a cap. `tiebreak run` starts a new one.',
};

export const runLink = (run: number | null): string => href('runs', undefined, { tab: 'history', run: `${run ?? ''}` });

export function formatHosts({ request: { host, agent } }: Pick<RunRow, 'request'>): string {
  return [...new Set([host, agent])].filter((name) => typeof name === 'string').join(' + ');
}

export function RunSummary({ run }: { run: RunRow | null }) {
  const time = useRunTime(run);
  if (!run) {
    return (
      <Notice tone="info">
        No run yet. Start one with <code>tiebreak run --watch</code>, and its issues move across this board.
      </Notice>
    );
  }
  const issues = Object.values(run.counts).reduce((sum, amount) => sum + amount, 0);
  const advice = ADVICE[run.state];
  return (
    <Card class="run-summary">
      <div>
        <div class="row">
          <h2>
            <a href={runLink(run.run)}>Run {run.run}</a>
          </h2>
          <Badge tone={chooseTone(run.state)}>{sentenceCase(run.state)}</Badge>
        </div>
        <p class="small muted">{[formatTime(run.started_at), formatHosts(run)].filter(Boolean).join(' · ')}</p>
        {advice && (
          <p class="small">
            <InlineText text={advice} />
          </p>
        )}
      </div>
      <Figures of={{ Issues: issues, Time: time, ...spending(run.spent) }} />
    </Card>
  );
}

/** How long a run has been live. A long step changes no file, so the page counts on from the server's last answer. */
export function useRunTime(run: RunRow | null): string {
  const [counted, setCounted] = useState({ run, seconds: 0 });
  useEffect(() => {
    if (run?.state !== 'running') return;
    const received = Date.now();
    const timer = setInterval(() => setCounted({ run, seconds: (Date.now() - received) / 1000 }), 1000);
    return () => clearInterval(timer);
  }, [run]);
  return duration((run?.seconds ?? 0) + (counted.run === run ? counted.seconds : 0));
}
