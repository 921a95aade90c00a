import { expect, test } from 'vitest';
import { applyReading, structureCandidates } from '../../../src/capture/structure.js';
import { selectHost } from '../../../src/hosts/select-host.js';
import { gated } from '../../support/candidates.js';
import { sandbox } from '../../support/sandbox.js';
import { httpReply, scriptedModel } from '../../support/scripted-model.js';

const SQLITE = gated('We picked SQLite instead of Oracle', { rationale: 'nobody has to run a server' });
const READING = { quote: 'We picked SQLite', title: '', decision: '', rationale: '', alternatives: '' };
const numbered = (count) => Array.from({ length: count }, (_, at) => gated(`Use a queue for service${at}`));

function honest({ material }) {
  const excerpts = material.match(/^\{"excerpt".*/gm).map((line) => JSON.parse(line));
  return { decisions: excerpts.map(({ excerpt, text }) => ({ ...READING, excerpt, quote: text })) };
}

async function withModel(script) {
  const model = await scriptedModel(script);
  const project = await sandbox({ '.ll/ll-config.json': {} }, { git: false }).open({ env: model.env });
  const host = await selectHost(project);
  return { model, structure: (candidates) => structureCandidates(project, host, candidates) };
}

test('backed fields are taken, and for the rest the source has the word', () => {
  const reading = {
    title: 'Picked Oracle',
    decision: 'We picked SQLite',
    rationale: 'It is web scale',
    alternatives: 'Oracle',
  };
  expect(applyReading(SQLITE, { ...READING, ...reading })).toEqual({
    ...SQLITE,
    decision: 'We picked SQLite',
    alternatives: 'Oracle',
  });
});

test.each(['We picked SQLite for its speed', 'SQLite', ''])('the quote %j stores nothing', (quote) => {
  expect(applyReading(SQLITE, { ...READING, decision: 'We picked SQLite', quote })).toBe('invented_quote');
});

test("another excerpt's quote is no evidence, an ADR is not sent, and a rerun asks nothing", async () => {
  const { model, structure } = await withModel([{ decisions: [1, 2].map((excerpt) => ({ ...READING, excerpt })) }]);
  const adr = gated('Log in JSON', { source: 'adr' });
  const candidates = [adr, SQLITE, ...numbered(2)];
  const first = await structure(candidates);
  expect(first.kept).toEqual([adr, SQLITE]);
  expect(first.dropped.map(({ reason }) => reason)).toEqual(['invented_quote', 'no_decision']);
  expect(await structure(candidates)).toEqual({ ...first, asked: 0 });
  expect(model.requests).toHaveLength(1);
  expect(model.requests[0].material).not.toContain('Log in JSON');
});

test('it asks in batches up to the cap, and sends no secret', async () => {
  const { model, structure } = await withModel(honest);
  const { kept, waiting } = await structure([gated(`Sign with ${model.key}`), ...numbered(62)]);
  expect([model.requests.length, kept.length, waiting.length]).toEqual([6, 59, 3]);
  expect(model.requests[0].material).not.toContain(model.key);
});

test('a failure keeps what was read, and the next run asks only for the rest', async () => {
  const refusal = httpReply(400, { error: { message: 'No' } });
  let failing = true;
  const { structure } = await withModel((request) => (failing && request.index > 0 ? refusal : honest(request)));
  const first = await structure(numbered(25));
  expect([first.kept.length, first.waiting.length, first.failure?.message]).toEqual([
    10,
    15,
    expect.stringContaining('No'),
  ]);
  failing = false;
  expect(await structure(numbered(25))).toMatchObject({ asked: 15, waiting: [] });
});
