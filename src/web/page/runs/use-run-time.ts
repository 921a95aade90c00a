import { useEffect, useState } from 'preact/hooks';
import type { RunRow } from '../../../inbox/index.js';
import { duration } from './wording.js';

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
