import { expect, test } from 'vitest';
import { formatRefusal } from '../../src/cli/enforce/hook-refusal.js';
import { hooked, NO_LOG } from './fixture.js';

test('a broken config gives a warning, and the required rules still come', async () => {
  const { text, warnings } = await hooked([NO_LOG], { '.ll/ll-config.json': '{' }).hook('session-start', {});
  expect(text).toContain(NO_LOG.rule);
  expect(warnings).toMatchObject([{ path: '.ll/ll-config.json' }]);
});

test('in a step of a run, a refusal does not send the agent to a user', async () => {
  const verdict = await hooked([NO_LOG]).writing('src/a.js', 'console.log(1);');
  expect(formatRefusal(verdict, false)).toContain('ask the user');
  expect(formatRefusal(verdict, true)).toContain('stop and say why in your reply');
});
