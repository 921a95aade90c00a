import { expect, onTestFinished, test, vi } from 'vitest';
import { progressView } from '../../src/cli/run/progress-view.js';

test('on a terminal, each worker has one live line, which is gone when the run ends', async () => {
  let written = '';
  const terminal = { isTTY: true, columns: 60, rows: 24, on: () => {}, write: (text) => (written += text) };
  const stderr = vi.spyOn(process, 'stderr', 'get').mockReturnValue(terminal);
  vi.stubEnv('TERM', 'xterm');
  vi.useFakeTimers();
  onTestFinished(() => {
    vi.useRealTimers();
    vi.unstubAllEnvs();
    stderr.mockRestore();
  });
  const onScreen = () => written.split('\x1b[G').at(-1);

  const show = progressView();
  show({ type: 'step', id: 'FEAT-001', step: 'implement' });
  show({ type: 'step', id: 'FEAT-002', step: 'verify' });
  show({ type: 'activity', id: 'FEAT-001', activity: `editing\n\x1b[2J${'a'.repeat(99)}` });
  await vi.dynamicImportSettled();
  vi.advanceTimersByTime(65_000);
  expect(onScreen()).toMatch(
    /^ {2}FEAT-001 {2}implement +1m 05s {2}editing \[2Ja{10}\n {2}FEAT-002 {2}verify +1m 05s\n$/,
  );

  show({ type: 'ended' });
  vi.advanceTimersByTime(5000);
  expect(onScreen()).toBe('');
});
