import { expect, test } from 'vitest';
import { listForReview } from '../../src/rules/audit-work.js';
import { exception, repository, rule } from './audit/fixtures.js';

test('the reviewer gets the required rules in scope that no check has settled', async () => {
  const box = repository({
    ...rule('everywhere'),
    ...rule('here', undefined, { files: ['src/api'] }),
    ...rule('elsewhere', undefined, { files: ['docs'] }),
    ...rule('advisory', undefined, { enforcement: 'advisory' }),
    ...rule('lifted'),
    ...exception('E', 'lifted', { issue: 'FEAT-1' }),
    ...rule('checked', { forbid: 'debug' }),
    ...rule('run', { command: 'true' }),
    ...rule('unparsed', { forbid_import: ['redis'] }),
    ...rule('later', { forbid_cycles: true }),
  });
  box.write({ 'src/api/a.js': 'f();\n', 'src/b.js': 'function ( {\n' });
  box.commit();
  const { rules } = await listForReview(await box.open(), { issue: 'FEAT-1', base: 'HEAD~', commit: 'HEAD' });
  expect(Object.fromEntries(rules.map(({ id, paths }) => [id, paths.join()]))).toEqual({
    everywhere: 'src/api/a.js,src/b.js',
    later: 'src/api/a.js,src/b.js',
    here: 'src/api/a.js',
    unparsed: 'src/b.js',
  });
});
