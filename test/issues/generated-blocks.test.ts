import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSection, readOutline } from '../../src/formats/markdown.js';
import { authoredText, contentHash } from '../../src/issues/authored-text.js';
import { addSessionLog, appendToSection, writeGeneratedBlock } from '../../src/issues/sections.js';

const clock = { now: () => new Date('2026-03-04T05:06:07Z') };
const ISSUE = '---\nid: BUG-1\n---\n\n# Title\n\n## Summary\n\nText.\n\n---\n\n## Status\n\nOpen\n';
const write = (text, lines) => writeGeneratedBlock(text, { name: 'wire', section: 'Integration Map', lines });

test('a new section goes above the footer and its rule', () => {
  expect(appendToSection(ISSUE, 'Notes', ['New.'])).toBe(ISSUE.replace('Text.\n', 'Text.\n\n## Notes\n\nNew.\n'));
});

test('the Session Log lists the newest step first', () => {
  const text = addSessionLog(addSessionLog(ISSUE, 'refine-issue', clock), 'decide-issue', clock);
  expect(text).toContain(
    '## Session Log\n\n- `/ll:decide-issue` - 2026-03-04T05:06:07 - `tiebreak`\n- `/ll:refine-issue`',
  );
});

test('a generated block is replaced until someone edits it, and then it is kept', () => {
  const second = write(write(ISSUE, ['- first']), ['- second']);
  expect(second).not.toContain('- first');
  expect(authoredText(second)).not.toContain('- second');

  const edited = second.replace('- second', '- second, and mine');
  expect(write(edited, ['- third'])).toMatch(/- second, and mine[\s\S]*- third/);
  expect(contentHash(edited)).not.toBe(contentHash(second));
});

test('a generated block names its version, and one of another version is kept', () => {
  const first = write(ISSUE, ['- first']);
  expect(first).toMatch(/^<!-- tiebreak:wire v1 \w+ -->$/m);
  expect(write(first.replace(' v1 ', ' '), ['- second'])).not.toContain('- first');
  expect(write(first.replace(' v1 ', ' v2 '), ['- second'])).toMatch(/- first[\s\S]*- second/);
});

test('text that a person adds under the Session Log counts as an edit', () => {
  const logged = addSessionLog('# Title\n', 'refine-issue', clock);
  expect(contentHash(`${logged}\nAlso handle time zones.\n`)).not.toBe(contentHash(logged));
});

test('our additions keep every line, the line ends and the content hash, and are found again', () => {
  const line = fc.constantFrom(
    '',
    'Text.',
    '- item',
    '---',
    '```',
    '<!--',
    '-->',
    '    code',
    '> quote',
    '## Summary',
    '## Status',
    '## Session Log',
    '## Integration Map',
    '### Tests',
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 14 }), fc.constantFrom('\n', '\r\n'), (body, lineEnd) => {
      const lines = ['---', 'id: BUG-1', '---', '# Title', ...body];
      const before = lines.join(lineEnd) + lineEnd;
      const after = addSessionLog(write(before, ['### Tests', '', '- one']), 'wire-issue', clock);

      const remaining = [...lines];
      for (const kept of after.split(lineEnd)) if (kept === remaining[0]) remaining.shift();
      expect(remaining).toEqual([]);
      expect(after.replaceAll(lineEnd, '')).not.toMatch(/[\r\n]/);
      expect(findSection(readOutline(after), 'Integration Map')).toBeDefined();
      expect(write(after, ['### Tests', '', '- one'])).toBe(after);
      expect(contentHash(after)).toBe(contentHash(before));
    }),
    { numRuns: 400 },
  );
});
