import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../../src/base/hash.js';
import { importDecisions } from '../../src/capture/import/import.js';
import { planImport } from '../../src/capture/import/plan.js';
import { listLinks } from '../../src/decisions/links.js';
import { conflictFlaws } from '../../src/decisions/succession.js';
import { confirmEntry } from '../../src/decisions/use-cases/lifecycle.js';
import { passageHash } from '../../src/formats/passages.js';
import { dismissEntry } from '../../src/workflow/dismiss.js';
import { sandbox } from '../support/sandbox.js';

const project = (files) => sandbox({ '.ll/ll-config.json': {}, ...files }, { git: false });
const run = async (box, input) => importDecisions(await box.open(), input);
const statuses = (entries) => Object.fromEntries(entries.map(({ id, status }) => [id, status]));

const MONTH = '.knowledges/decisions/2025-03.md';
const dec = (day) => `DEC-2025030${day}-091500`;
function block(day, more = '', after = '') {
  const text = `<!-- decision:start -->\n## Choice ${day}\n\n- ID: \`${dec(day)}\`\n- Decided at: \`2025-03-0${day}T09:15:00+01:00\`\n- Tags: \`a, b\`, \`c\`\n${more}- Integrity SHA256: \`\`\n\n### Decision\n\nDo thing ${day}.\n\n${after}<!-- decision:end -->\n`;
  return text.replace('Integrity SHA256: ``', `Integrity SHA256: \`${sha256(text)}\``);
}
const yamlKeys = (day) => `id: "${dec(day)}"\ndecided_at: "2025-03-0${day}T09:15:00Z"\nintegrity_sha256: ""\n`;
const hashed = (text) => text.replace('sha256: ""', `sha256: "${sha256(text)}"`);

function ad(id, changes = {}) {
  const keys = {
    ...{ id, title: `Title of ${id}`, status: 'proven', tags: '[x]', source_slug: 'feat', source_adr: 'null' },
    ...{ promoted_at: '2025-03-04', supersedes: '[]', superseded_by: 'null', evidence: 'diff 1', ...changes },
  };
  const front = Object.entries(keys).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${value}\n`));
  const body = `## Decision\n\nDo ${keys.title}.\n\n## Reconciliation\n\nAs planned.\n`;
  return { [`.compozy/decisions/${id}.md`]: `---\n${front.join('')}---\n\n${body}` };
}

describe('decision-history', () => {
  const files = {
    [MONTH]: [
      block(3, `- Supersedes: \`${dec(1)}\`\n- Related: \`${dec(2)}\`\n`),
      hashed(
        `<!-- decision:start -->\n## Two\n\n\`\`\`yaml\n${yamlKeys(2)}\`\`\`\n\n### Decision\n\nB.\n\n<!-- decision:end -->\n`,
      ),
    ].join('\n'),
    [`.knowledges/decisions/2025-03/${dec(1)}.md`]: hashed(`---\n${yamlKeys(1)}---\n# One\n\n## Decision\n\nA.\n`),
  };

  test('reads all three forms, and writes the same files from a copy with a mark and CRLF', async () => {
    const box = project(files);
    const { added, skipped } = await run(box);
    expect(skipped).toEqual([]);
    expect(statuses(added)).toEqual({ [dec(1)]: 'superseded', [dec(2)]: 'active', [dec(3)]: 'active' });
    expect(added[2]).toMatchObject({ labels: ['a, b', 'c'], rule: 'Do thing 3.', links: { relates_to: [dec(2)] } });
    const other = project({ ...files, [MONTH]: `\ufeff${files[MONTH].replaceAll('\n', '\r\n')}` });
    await run(other);
    const log = (one) => Object.entries(one.snapshot()).filter(([path]) => path.startsWith('.ll/decisions'));
    expect(log(box)).toHaveLength(3);
    expect(log(other)).toEqual(log(box));
    expect(await run(box)).toMatchObject({ added: [], updated: [], unchanged: [dec(1), dec(2), dec(3)] });
  });

  test.each([
    ['shows an end marker', '```\n<!-- decision:end -->\n```'],
    ['shows a whole block', '~~~md\n<!-- decision:start -->\n```\n<!-- decision:end -->\n~~~'],
    ['is left open', '```\ncode'],
  ])('a fence that %s stays in its record', async (_, fence) => {
    const text = [block(1, '', `${fence}\n`), block(2, '', '```\nx\n```\n'), block(3, '', `${fence}\n`)].join('\n');
    const { added, skipped } = await run(project({ [MONTH]: text }));
    expect(skipped).toEqual([]);
    expect(added.map(({ id }) => id)).toEqual([dec(1), dec(2), dec(3)]);
    expect(added[0].rule).toBe(`Do thing 1.\n\n${fence}`);
  });

  test('an edited block is skipped, and what it replaced does not bind', async () => {
    const box = project({ ...files, [MONTH]: files[MONTH].replace('thing 3', 'other') });
    const { added, skipped } = await run(box);
    expect(skipped).toMatchObject([{ id: dec(3), path: MONTH, line: 1, message: expect.stringMatching(/hash/) }]);
    expect(statuses(added)).toEqual({ [dec(1)]: 'proposed', [dec(2)]: 'active' });
    box.write(files);
    expect(statuses((await run(box)).updated)).toEqual({ [dec(1)]: 'superseded' });
  });

  test('references are checked and kept as snapshots', async () => {
    const cites = (path, text) => `- References: \`${path}\`\n- Reference SHA256: \`${path}=${sha256(text)}\`\n`;
    const blocks = [cites('ref/a.md', 'Notes\n'), cites('ref/a.md', 'Other\n'), cites('ref/../2025-03.md', '')];
    const box = project({
      [MONTH]: blocks.map((more, index) => block(index + 1, more)).join('\n'),
      '.knowledges/decisions/ref/a.md': 'Notes\n',
    });
    const { added, skipped } = await run(box);
    expect(box.read(added[0].refs[0].path)).toBe('Notes\n');
    expect(skipped.map(({ message }) => message).join()).toMatch(/does not match its hash.*not a Markdown file under/);
  });
});

describe('compozy', () => {
  test.each([
    [{ status: 'accepted' }, /status is "accepted"/],
    [{ evidence: '""' }, /evidence is empty/],
    [{ source_slug: undefined }, /lacks source_slug/],
    [{ status: 'superseded' }, /superseded_by is empty/],
    [{ promoted_at: '2025-02-31' }, /not a date/],
    [{ id: 'AD-009' }, /file's name/],
  ])('skips a record with %o', async (changes, cause) => {
    const { added, skipped } = await run(project({ ...ad('AD-001'), ...ad('AD-002', changes) }));
    expect(added.map(({ id }) => id)).toEqual(['AD-001']);
    expect(skipped).toMatchObject([{ id: 'AD-002', message: expect.stringMatching(cause) }]);
  });

  test("follows the source, but not over a person's word", async () => {
    const candidate = { status: 'candidate' };
    const box = project({
      ...{ ...ad('AD-001'), ...ad('AD-002', candidate), ...ad('AD-003', candidate), ...ad('AD-004', candidate) },
      '.compozy/DECISIONS.md': 'AD-001 | Title of AD-001 | proven | [x] | it is cheap | feat\n',
    });
    expect((await run(box)).added[0].rationale).toBe('it is cheap');
    await dismissEntry(await box.open(), { id: 'AD-003', reason: 'No.' });
    await confirmEntry(await box.open(), { id: 'AD-004' });
    box.write({
      ...ad('AD-001', { status: 'superseded', superseded_by: 'AD-002' }),
      ...{ ...ad('AD-002', { supersedes: '[AD-001]' }), ...ad('AD-003'), '.compozy/DECISIONS.md': '' },
    });
    const { updated, kept } = await run(box);
    expect(updated).toMatchObject([{ id: 'AD-002', status: 'active', supersedes: 'AD-001' }]);
    expect(updated[0].history).toMatchObject([{ action: 'import', old: { status: 'proposed' } }]);
    expect(kept).toEqual(['AD-003', 'AD-004'].map((id) => ({ id, keys: ['status'] })));
  });

  test('another log with the same ids needs a prefix', async () => {
    const box = project(ad('AD-001'));
    const path = project(ad('AD-001', { title: 'Something else' })).root;
    await run(box);
    expect((await run(box, { path })).skipped[0].remedy).toMatch(/--prefix/);
    expect((await run(box, { path, prefix: 'web-' })).added[0].id).toBe('web-AD-001');
  });
});

test('Switchplinth keeps options, deltas and evidence, and refuses edited evidence', async () => {
  const quote = 'We picked SQLite because nobody has to run a server.';
  const delta = {
    operations: [
      { op: 'add_entity', entity: { id: 'db', kind: 'datastore', name: 'SQLite' }, expect: { exists: false } },
    ],
  };
  const record = (type, id, rest) => ({
    [`.decision/${type === 'decision' ? 'decisions' : type}/${id}.yaml`]: {
      ...{ schema_version: 'decision/v1', record_type: type, id, ...rest },
    },
  });
  const location = { heading_path: ['Storage'], normalized_passage_sha256: passageHash(quote) };
  const decision = (evidence) => ({ title: 'S', selected_option: 'a', options: [{ id: 'a', evidence, delta }] });
  const { added, skipped } = await run(
    project({
      ...record('evidence', 'good', { text: quote, source: { path: 'db.md' }, location }),
      ...record('evidence', 'bad', { text: 'Edited', source: { path: 'db.md' }, location }),
      ...{ ...record('decision', 'one', decision(['good'])), ...record('decision', 'two', decision(['bad'])) },
    }),
  );
  expect(added).toMatchObject([
    { id: 'one', status: 'active', selected: 'a', options: [{ delta }], evidence: [{ path: 'db.md', quote }] },
  ]);
  expect(skipped.map(({ id }) => id)).toEqual(['bad', 'two']);
});

test('repowise keeps ids as typed, follows aliases, and refuses a later version', async () => {
  const path = '.repowise/decisions.yaml';
  const box = project({
    [path]: `version: 1\ndecisions:\n- {id: 0012e345, decision: Old., superseded_by: gone}\n- {id: b, decision: New., aliases: [gone], scope: [src/a.ts]}\n- {id: c, decision: Odd., currency: unheard}\n- {id: d}\n`,
  });
  const { added, skipped } = await run(box);
  expect(statuses(added)).toEqual({ '0012e345': 'superseded', b: 'active', c: 'proposed' });
  expect(added[1].files).toEqual(['src/a.ts']);
  expect(skipped).toMatchObject([{ id: 'd', line: 6 }]);
  box.write({ [path]: 'version: 2\ndecisions: []\n' });
  expect((await run(box)).skipped[0].message).toMatch(/version is 2/);
});

test('whatever the links, each entry points only at earlier ones, and a rerun changes nothing', () => {
  const id = fc.constantFrom(...'abcdef');
  const record = fc.record({
    id,
    status: fc.constantFrom('active', 'proposed', 'superseded'),
    supersedes: fc.array(id, { maxLength: 2 }),
    related: fc.array(id, { maxLength: 2 }),
    supersededBy: fc.option(id, { nil: undefined }),
  });
  const check = (given) => {
    const records = given.map((one) => ({ ...one, place: { path: 'x' }, fields: { rule: one.id } }));
    const plan = (entries) =>
      planImport(entries, { records, skipped: [], warnings: [] }, { format: 'compozy', prefix: '' });
    const { added } = plan([]);
    const ids = added.map((entry) => entry.id);
    expect(ids).toHaveLength(given.length);
    for (const [index, entry] of added.entries()) {
      for (const { target } of listLinks(entry)) expect(ids.slice(0, index)).toContain(target);
    }
    expect(conflictFlaws({ entries: added })).toEqual([]);
    expect(plan(added)).toMatchObject({ added: [], updated: [] });
  };
  fc.assert(fc.property(fc.uniqueArray(record, { selector: (one) => one.id }), check), { seed: 1, numRuns: 150 });
});

test('the command writes nothing in a dry run, exits 1 on a skip, and leaves a log that verifies', async () => {
  const box = sandbox({ ...ad('AD-001'), ...ad('AD-002', { status: 'odd' }) });
  const before = box.snapshot();
  expect((await box.run(['decisions', 'import', '--dry-run'])).stdout).toMatch(/^\+ AD-001 {2}active/);
  expect(box.snapshot()).toEqual(before);
  const { code, stderr } = await box.run(['decisions', 'import']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('skipped AD-002')]);
  expect((await box.run(['verify'])).code).toBe(0);
});

describe('hand-edited logs', () => {
  const YAML = '.repowise/decisions.yaml';
  const repowise = (...rows) => ({ [YAML]: `version: 1\ndecisions:\n${rows.map((row) => `- {${row}}\n`).join('')}` });

  test('two branches that follow the same changes write the same bytes', async () => {
    const follow = async () => {
      const box = project(repowise('id: a, title: A', 'id: b, title: B'));
      await run(box);
      writeFileSync(join((await box.open()).root, YAML), repowise('id: a, title: A2', 'id: b, title: B2')[YAML]);
      const { updated } = await run(box);
      expect(updated).toMatchObject([
        { title: 'A2', history: [{ at: '', action: 'import', old: { title: 'A' } }] },
        { title: 'B2' },
      ]);
      return Object.entries(box.snapshot()).filter(([path]) => path.startsWith('.ll/decisions'));
    };
    expect(await follow()).toEqual(await follow());
  });

  test('leaves out paths outside the repository, and names the key of a bad time', async () => {
    const box = project(
      repowise(
        `id: a, title: A, scope: [../x, /etc/y, 'src\\b.ts']`,
        'id: b, title: B, accepted_at: 2025-03-04T25:99:00Z',
      ),
    );
    const { added, warnings, skipped } = await run(box);
    expect(added).toMatchObject([{ id: 'a', files: ['src/b.ts'] }]);
    expect(warnings).toHaveLength(2);
    expect(skipped).toMatchObject([{ id: 'b', message: expect.stringContaining('accepted_at is') }]);
  });

  test('keeps a section that has no key of ours', async () => {
    const [[path, text]] = Object.entries(ad('AD-001'));
    const box = project({
      [path]: `${text}\n## Risks\n\nSlow.\n`,
      [MONTH]: hashed(`---\n${yamlKeys(1)}---\n# One\n\n## Decision\n\nA.\n\n## Notes\n\nSee B.\n`),
    });
    const { added } = await run(box);
    expect(added.map(({ imported }) => imported.sections)).toEqual([{ Notes: 'See B.' }, { Risks: 'Slow.' }]);
  });

  test('names a one-sided compozy link, and a missing index once', async () => {
    const { warnings } = await run(project({ ...ad('AD-001'), ...ad('AD-002', { supersedes: '[AD-001]' }) }));
    expect(warnings.map(({ message }) => message)).toEqual([
      'AD-002 links to AD-001, which does not link back',
      'the index is missing, so the records arrive without a rationale',
    ]);
  });
});
