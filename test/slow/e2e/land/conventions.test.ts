import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { checkLanding } from '../../../../src/workspace/land/check-landing.js';
import { sandbox } from '../../../support/sandbox.js';
import { ISSUE } from '../../../support/step-fixture.js';
import { landingFixture } from '../../../workflow/land/fixture.js';

const DECIDED = `---
id: BUG-001
status: open
---

# BUG-001: Round the total once.

## Summary

Each line is rounded by itself, so a long cart is a cent or two out. Support hears of it weekly, as
in #12.

More detail that stays in the issue.

## Proposed Solution

Where is it rounded?

### Option A: At the end

> **Selected:** Option A

### Option B: On each line
`;
const BODY = `Problem: Each line is rounded by itself, so a long cart is a cent or two
out. Support hears of it weekly, as in #12.

Decision: Where is it rounded? At the end

Tiebreak-Issue: BUG-001`;

const message = (box) => box.git('log', '-1', '--format=%B', 'main').trim();

async function landed(files, prepare = () => {}) {
  const box = await landingFixture({ [ISSUE]: DECIDED, ...files });
  prepare(box);
  await box.prove();
  await box.expectLanded();
  return box;
}

function installHook(box, path, script) {
  box.write({ [path]: `#!/bin/sh\n${script}\n` });
  chmodSync(box.path(path), 0o755);
}

describe('the message', () => {
  test('gives the problem and the decision', async () => {
    expect(message(await landed())).toBe(`BUG-001: Round the total once.\n\n${BODY}`);
  });

  test('is a Conventional Commit where the history has them', async () => {
    const box = await landed({}, (box) => ['feat(cart): add', 'chore!: drop'].map(box.commit));
    expect(message(box)).toBe(`fix: round the total once (BUG-001)\n\n${BODY}`);
  });

  test('follows the template, whose unknown field stops a run before it starts', async () => {
    const withTemplate = (commit_message) => ({ '.ll/ll-config.json': { workflow: { commit_message } } });
    expect(message(await landed(withTemplate('[{id}] {summary}')))).toBe(`[BUG-001] round the total once\n\n${BODY}`);
    expect(message(await landed(withTemplate('{title}\n\nRefs {id}')))).toBe(
      'Round the total once.\n\nRefs BUG-001\n\nTiebreak-Issue: BUG-001',
    );
    await expect(checkLanding((await landingFixture(withTemplate('{name}'))).step)).rejects.toThrow('field, {name}');
  });
});

describe('signing', () => {
  const signWith = (key) => (box) => {
    for (const pair of Object.entries({ 'commit.gpgSign': 'true', 'gpg.program': key })) box.git('config', ...pair);
  };

  test('the commit is signed when git is set to sign', async () => {
    const tools = sandbox({}, { git: false });
    const signature = '-----BEGIN PGP SIGNATURE-----\\n\\nsigned\\n-----END PGP SIGNATURE-----\\n';
    installHook(tools, 'gpg', `cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '${signature}'`);
    const box = await landed({}, signWith(tools.path('gpg')));
    expect(box.git('cat-file', 'commit', 'main')).toContain('gpgsig -----BEGIN PGP SIGNATURE');
  });

  test('a signer that fails stops a run before it starts, and nothing lands unsigned', async () => {
    const box = await landingFixture();
    signWith('false')(box);
    await expect(checkLanding(box.step)).rejects.toThrow('no work could land. Git is set to sign commits');
    await box.prove();
    expect(await box.land()).toMatchObject({ type: 'OBSTRUCTED', reason: expect.stringContaining('signing failed') });
    expect(box.subjects()).toEqual(['Start']);
  });
});

describe('hooks', () => {
  const NO_DEBUGGER = '! git diff --cached | grep "^+.*debugger"';
  const LAYOUTS = {
    '.git/hooks': (box) => installHook(box, '.git/hooks/pre-commit', NO_DEBUGGER),
    'a tracked core.hooksPath, as the base has it': (box) => {
      installHook(box, 'tools/hooks/pre-commit', NO_DEBUGGER);
      box.commit();
      box.git('config', 'core.hooksPath', 'tools/hooks');
      installHook(box, 'tools/hooks/pre-commit', 'exit 0');
    },
    'husky 9': (box) => {
      box.write({ '.husky/pre-commit': NO_DEBUGGER });
      box.commit();
      box.git('config', 'core.hooksPath', '.husky/_');
    },
    'husky 8, not yet installed': (box) => {
      installHook(box, '.husky/pre-commit', `. "$(dirname -- "$0")/_/husky.sh"\n${NO_DEBUGGER}`);
      box.commit();
    },
  };

  test.each(Object.keys(LAYOUTS))('a refusal asks for a repair, and mended work lands: %s', async (layout) => {
    const box = await landingFixture();
    LAYOUTS[layout](box);
    await box.prove({ 'src/cart.js': 'debugger;\n' });
    const finding = { kind: 'hook', blocks: 'refuse', repair: expect.stringContaining('    +debugger;') };
    expect(await box.land()).toMatchObject({ type: 'REJECTED', proof: { findings: [finding] } });
    await box.prove();
    await box.expectLanded();
  });

  test.each([
    ['stages its fix', 'git add src'],
    ['refuses and leaves its fix', 'git diff --quiet'],
  ])('a formatter that %s needs no agent', async (_name, ending) => {
    const box = await landingFixture({
      '.ll/ll-config.json': { workflow: { proof: 'commands' }, project: { test_cmd: 'true' } },
    });
    installHook(box, '.git/hooks/pre-commit', `tr -s ' ' < src/cart.js > tidy && mv tidy src/cart.js && ${ending}`);
    await box.prove({ 'src/cart.js': 'export  const cartTotal = () =>  5;\n' });
    await box.expectLanded();
    expect([box.committed('src/cart.js'), box.status()]).toEqual(['export const cartTotal = () => 5;\n', '']);
  });

  test.each([
    ['pre-commit', 'no-such-linter', /could not run in a clean checkout \(.*no-such-linter/],
    ['pre-commit', '! git diff --cached --name-only | grep issues', /refuses the issue's own file/],
    ['commit-msg', 'echo Name a ticket; exit 1', /\(Name a ticket\)\. Set workflow.commit_message/],
  ])('what no agent can mend waits for a person: %s with `%s`', async (name, script, reason) => {
    const box = await landingFixture();
    installHook(box, `.git/hooks/${name}`, script);
    await box.prove();
    expect(await box.land()).toMatchObject({ type: 'OBSTRUCTED', reason: expect.stringMatching(reason) });
    expect(box.subjects()).toEqual(['Start']);
  });

  test("commit-msg may choose the other style and add to it, and reads the repository's settings", async () => {
    const box = await landed({}, (box) => {
      box.git('config', 'team.name', 'Carts');
      installHook(
        box,
        '.git/hooks/commit-msg',
        'grep -q "^fix: " "$1" && echo "Team: $(git config team.name)" >> "$1"',
      );
    });
    expect(message(box)).toBe(`fix: round the total once (BUG-001)\n\n${BODY}\nTeam: Carts`);
  });
});

test('a branch named tiebreak is named, with the remedy', async () => {
  const box = await landingFixture();
  box.git('branch', 'tiebreak');
  await expect(checkLanding(box.step)).rejects.toThrow('git branch -m tiebreak');
});
