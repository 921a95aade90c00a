import { expect, onTestFinished, test, vi } from 'vitest';
import { countdown } from '../../../src/workflow/scheduler/caps.js';

const DAY_MS = 86_400_000;

test('a countdown leaves its pauses out, and may be longer than any one timer', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const onEnd = vi.fn();
  const time = countdown((40 * DAY_MS) / 1000, onEnd);
  time.start();
  vi.advanceTimersByTime(DAY_MS);
  expect(time.pause()).toBe(DAY_MS / 1000);
  vi.advanceTimersByTime(100 * DAY_MS);
  time.start();
  vi.advanceTimersByTime(39 * DAY_MS - 1);
  expect(onEnd).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(onEnd).toHaveBeenCalledOnce();
});
