import { expect, test } from 'vitest';
import { jobs, night } from '../../slow/e2e/overnight/night.js';
import { resultsOf } from './backlog.js';

test('a corrupt landing record is named, and holds back only its own issue', async () => {
  const box = night(jobs(2));
  box.write({ '.git/tiebreak/landings/FEAT-001.json': '{"stage":' });
  const report = await box.work();
  expect(resultsOf(report)).toEqual({ 'FEAT-001': 'failed', 'FEAT-002': 'done' });
  expect(report.issues.find(({ id }) => id === 'FEAT-001').reason).toMatch(
    /landings\/FEAT-001.json.*delete this file/s,
  );
  expect(box.calls()).toEqual(['FEAT-002']);
});
