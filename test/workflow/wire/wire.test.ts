import { expect, test } from 'vitest';
import { wireIssue } from '../../../src/workflow/steps/refine/wire/wire.js';
import { scriptedModel } from '../../support/scripted-model.js';
import { CODE, issueText, stepFixture, WELL_WRITTEN } from '../../support/step-fixture.js';

test('maps importers, registrations, tests, docs and config', async () => {
  const files = {
    ...CODE,
    'src/index.js': "export * from './cart.js';\n",
    'src/other.js': '// the cart is elsewhere\n',
    'docs/api.md': 'Call `cartTotal`.\n',
    'README.md': 'A cart.\n',
    'package.json': { main: 'src/cart.js' },
  };
  const box = stepFixture(issueText(WELL_WRITTEN), files, { git: true });
  expect((await box.run(['wire-issue', 'BUG-001', '--json'])).json.added).toEqual([
    '## Integration Map',
    '### Files to Modify',
    '- `src/cart.js`',
    '### Dependent Files (Callers/Importers)',
    '- `src/checkout.js:3` — uses `cartTotal`',
    '### Registrations',
    '- `src/index.js:1` — imports `src/cart.js`',
    '### Tests',
    '- `test/cart.test.js:2` — uses `cartTotal`',
    '### Documentation',
    '- `docs/api.md:1` — uses `cartTotal`',
    '### Configuration',
    '- `package.json:2` — names `src/cart.js`',
  ]);
  expect((await box.step(wireIssue, { force: true })).changed).toBe(false);
});

test("adds only what the author's map lacks", async () => {
  const map = '## Integration Map\n\n### Files to Modify\n- `shop/cli.py`\n\n### Tests\n- `tests/test_cli.py`\n';
  const box = stepFixture(issueText(map), {
    'shop/cli.py': 'def main():\n    pass\n',
    'shop/app.py': 'from . import cli\n',
    'tests/test_cli.py': 'import shop.cli\n',
    'pyproject.toml': 'shop = "shop.cli:main"\n',
  });
  const { added } = await box.step(wireIssue);
  expect(added.filter((line) => line.startsWith('- '))).toEqual([
    '- `shop/app.py:1` — imports `shop/cli.py`',
    '- `pyproject.toml:1` — names `shop/cli.py`',
  ]);
  expect(box.text()).toContain(map);
});

test('writes nothing and asks nobody where there is no code', async () => {
  const model = await scriptedModel(() => ({ touchpoints: [] }));
  const box = stepFixture(issueText(WELL_WRITTEN), {});
  expect((await box.step(wireIssue, { model })).changed).toBe(false);
  expect(model.requests).toEqual([]);
});

test('follows active couplings by tier', async () => {
  const coupling = (id, more) => ({
    [`.ll/decisions.d/${id}.json`]: { id, type: 'coupling', if_changed: '*.js', then_check: [`${id}.md`], ...more },
  });
  const log = { ...coupling('old'), ...coupling('new', { supersedes: 'old' }), ...coupling('aside', { tier: 'fyi' }) };
  const box = stepFixture(issueText(WELL_WRITTEN), { ...CODE, ...log, ...coupling('far', { if_changed: 'lib/*' }) });
  expect((await box.step(wireIssue)).fyi).toEqual([expect.stringContaining('aside.md')]);
  expect(box.text().match(/Check `\S+`/g)).toEqual(['Check `new.md`']);
});

test('takes from a model only files that exist, and asks once', async () => {
  const touchpoints = ['docs/money.md', 'docs/none.md'].map((path) => ({ path, role: 'doc', reason: 'Rounding' }));
  const model = await scriptedModel(() => ({ touchpoints }));
  const box = stepFixture(issueText(WELL_WRITTEN), { ...CODE, 'docs/money.md': 'Money\n' });
  await box.step(wireIssue, { model });
  await box.step(wireIssue, { model });
  expect(box.text().match(/docs\/\S+/g)).toEqual(['docs/money.md`']);
  expect(model.requests).toHaveLength(1);
});
