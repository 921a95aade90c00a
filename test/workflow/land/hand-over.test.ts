import { chmodSync, existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { finishLandings } from '../../../src/workspace/land/finish.js';
import { getLandMode } from '../../../src/workspace/land/land-mode.js';
import { handedOver, isProven } from '../../../src/workspace/land/standing.js';
import { sandbox } from '../../support/sandbox.js';
import { ISSUE } from '../../support/step-fixture.js';
import { landingFixture } from './fixture.js';

test('the branch holds one commit that merges cleanly, and the issue waits for that', async () => {
  const box = await landingFixture({ '.ll/ll-config.json': { parallel: { use_feature_branches: true } } });
  await box.score();
  await box.prove();
  const { path } = box.work();
  await box.expectLanded({ mode: getLandMode(box.project.config) });
  expect([box.subjects(), box.subjects('tiebreak/BUG-001').length, existsSync(path)]).toEqual([['Start'], 2, false]);
  await finishLandings(box.project);
  expect(await handedOver(box.project, 'BUG-001')).toContain('tiebreak/BUG-001');

  box.git('branch', '--move', 'tiebreak/BUG-001', 'aside');
  expect(await handedOver(box.project, 'BUG-001')).toBeUndefined();
  box.git('branch', '--move', 'aside', 'tiebreak/BUG-001');

  box.git('merge', 'tiebreak/BUG-001');
  expect(box.read(ISSUE)).toMatch(/status: done.*confidence_score: 90/s);
  expect(await handedOver(box.project, 'BUG-001')).toBeUndefined();
});

test('one pull request is opened, though the first answer is lost', async () => {
  const box = await landingFixture();
  const outside = sandbox(
    {
      gh: `#!/bin/sh
cd "$(dirname "$0")"
if [ "$2" = list ]; then [ -f created ] && echo '[{"url":"https://example.com/pull/1"}]' || echo '[]'; exit; fi
printf '%s\\n' "$@" >> created; cat > body; echo 'connection reset' >&2; exit 1
`,
    },
    { git: false },
  );
  chmodSync(outside.path('gh'), 0o755);
  box.step.project = await box.open({ env: { PATH: `${outside.root}:${process.env.PATH}` } });
  await box.prove();
  outside.git('init', '--bare', 'remote');
  box.git('remote', 'add', 'origin', outside.path('remote'));

  expect(await box.land({ mode: 'pr' })).toMatchObject({
    type: 'OBSTRUCTED',
    reason: expect.stringContaining('connection reset'),
  });
  expect([isProven(box.project, 'BUG-001'), await handedOver(box.project, 'BUG-001')]).toEqual([true, undefined]);
  await box.expectLanded({ mode: 'pr' });
  await box.expectLanded({ mode: 'pr' });

  expect(outside.read('created')).toBe(
    'pr\ncreate\n--head=tiebreak/BUG-001\n--base=main\n--title=BUG-001: Totals are wrong\n--body-file=-\n',
  );
  expect(outside.read('body')).toContain('`src/cart.js`: changed');
  expect(outside.git('-C', 'remote', 'rev-parse', 'tiebreak/BUG-001')).toBe(box.git('rev-parse', 'tiebreak/BUG-001'));
  expect(await handedOver(box.project, 'BUG-001')).toContain('https://example.com/pull/1');
});
