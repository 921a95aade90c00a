import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.js';

const CACHE = '.git/tiebreak/cache';
const edit = JSON.stringify({ tool_name: 'Write', tool_input: { file_path: 'src/a.js', content: 'alpha omega\n' } });
const COMMANDS = [
  'decisions list',
  'verify --staged',
  'issues list',
  'inbox',
  'context',
  'why src/a.js',
  'why where is alpha kept',
  'graph',
  'hook pre-tool-use',
  'decisions mine',
];

/** Two words of one length give files of the same sizes, so only their content tells them apart. */
const filesWith = (word) => ({
  '.ll/ll.local.md': `---\nproject:\n  name: ${word}\n---\n`,
  '.ll/decisions.yaml': `- id: R-1\n  rule: Never say ${word}\n  enforcement: required\n  check:\n    paths: [src/*.js]\n    forbid: ${word}\n`,
  '.ll/decisions.d/D-1.json': { id: 'D-1', type: 'decision', rule: `Keep ${word} in files`, files: ['src/a.js'] },
  '.ll/architecture/entities/shop.json': {
    ...{ schema_version: 1, record_type: 'entity' },
    ...{ id: 'shop', kind: 'service', name: `Shop ${word}` },
  },
  '.issues/bugs/P2-BUG-001-slow.md': `---\nstatus: open\ndecision_needed: true\n---\n# BUG-001: Slow ${word}\n\n## Proposed Solution\n\n### Option A: Keep ${word}\n\nOne.\n\n### Option B: Drop it\n\nTwo.\n`,
  'src/a.js': `// DECISION: Use a queue for job ${word.toUpperCase()} because polling loses writes under load.\n`,
  'docs/design.md': `# Design\n\nThe ${word} service stores orders in Postgres.\n`,
});

async function answersOf(box) {
  const answer = async (line) => {
    const { code, stdout, stderr } = await box.run([...line.split(' '), '--json'], { input: edit });
    // Mining says how much it had to read, which is what a cache is meant to change.
    const warnings = stderr.replace(/^Reading \w+ \(\d+\)\n/gm, '');
    return [line, { code, warnings, result: { ...JSON.parse(stdout), read: undefined } }];
  };
  const answers = [];
  for (const line of COMMANDS) answers.push(await answer(line));
  // What was mined is taken back, so that each round starts from the same files.
  box.git('clean', '--force', '-d');
  return Object.fromEntries(answers);
}

test('a warm, stale, damaged or unwritable cache changes no answer', async () => {
  const box = sandbox(filesWith('alpha'));
  const cached = () => readdirSync(box.path(CACHE)).map((name) => join(box.path(CACHE), name));
  // A file that has only just changed is not cached.
  await setTimeout(60);
  const earlier = await answersOf(box);
  expect(readdirSync(box.path(CACHE)).map((name) => name.replace('.cache', ''))).toEqual(
    expect.arrayContaining([
      ...[
        'architecture-entity',
        'code-map',
        'code-violations',
        'context',
        'history',
        'inbox',
        'issues',
        'local-settings',
      ],
      ...['log-flat', 'log-for-edits', 'log-fragments', 'mine-commits', 'mine-files', 'mine-result', 'search-index'],
    ]),
  );

  box.write(filesWith('omega'));
  box.git('commit', '--quiet', '--all', '--amend', '--message', 'Start\n\nWe chose Redis because files lose writes.');
  await setTimeout(60);
  const stale = await answersOf(box);
  const warm = await answersOf(box);
  // The damage leaves valid JSON, so only the checksum can tell.
  for (const file of cached()) writeFileSync(file, readFileSync(file, 'utf8').replaceAll(/omega/gi, 'gamma'));
  const damaged = await answersOf(box);
  // A file in the folder's place stops every read and write, even for root.
  rmSync(box.path(CACHE), { recursive: true });
  box.write({ [CACHE]: '' });
  const uncached = await answersOf(box);

  expect({ stale, warm, damaged }).toEqual({ stale: uncached, warm: uncached, damaged: uncached });
  for (const line of COMMANDS.filter((line) => line !== 'verify --staged')) {
    expect(uncached[line], line).not.toEqual(earlier[line]);
  }
});
