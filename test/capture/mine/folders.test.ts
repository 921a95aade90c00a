import { expect, test } from 'vitest';
import { mineDecisions } from '../../../src/capture/mine/mine.js';
import { sandbox } from '../../support/sandbox.js';

test.each([
  ['.adr-dir', '\ufeffnotes/choices/\r\n'],
  ['.log4brains.yml', 'project:\n  packages:\n    - name: shop\n      adrFolder: "./notes/choices" # here\n'],
])('%s names a folder of records, also after a first run', async (name, text) => {
  const record = '# Use Kafka\n\nEvents go through Kafka.\n';
  const files = { '.ll/ll-config.json': {}, 'notes/choices/0001-kafka.md': record, 'notes/0002-lunch.md': '# Lunch\n' };
  const box = sandbox(files, { git: false });
  expect((await mineDecisions(await box.open(), {})).added).toEqual([]);
  box.write({ [name]: text });
  expect((await mineDecisions(await box.open(), {})).added).toMatchObject([{ source: 'adr', title: 'Use Kafka' }]);
});
